package cluster

import (
	"fmt"

	"parlor/cmd/parlor/internal/app"
)

// settingsOf has the flags that players would notice at a change of leader.
func settingsOf(o app.Options) map[string]string {
	values := map[string]any{
		"admin-token":      o.AdminToken,
		"base-url":         o.BaseURL,
		"clean-usernames":  o.CleanUsernames,
		"contact":          o.Contact,
		"day-ends":         o.Calendar.DayEnds,
		"democracy":        o.Democracy,
		"discord-client-*": o.SignIn.Discord,
		"hosting-token":    o.HostingToken,
		"max-*-mib":        o.Bounds,
		"max-open-matches": o.MaxOpenMatches,
		"oidc-*":           []any{o.SignIn.OIDC, o.SignIn.Issuer, o.SignIn.Title, o.SignIn.Claims},
		"private-results":  !o.PublicResults,
		"retention-days":   o.RetentionDays,
		"twitch-client-*":  o.SignIn.Twitch,
		"webhook-allow":    o.WebhookAllow,
		"weekdays":         o.Weekdays,
		"weekend":          o.Calendar.Weekend,
		"zone":             o.Zone.String(),
	}
	settings := map[string]string{}
	for name, value := range values {
		settings[name] = fmt.Sprint(value)
	}
	return settings
}
