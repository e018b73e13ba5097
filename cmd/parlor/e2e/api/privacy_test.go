package api_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestThePrivacyPageFollowsTheSettings(t *testing.T) {
	t.Parallel()
	usual := []string{"sets no time limit", "until an hour after it ends", "Only Democracy has accounts", "has given no contact", "on leaderboards", "keyed hash of your IP"}
	chosen := []string{
		"erased 30 days after", "also after it ends", "offers no accounts", "for up to 2 days", "sign in here with <bdi>Twitch</bdi>",
		`<a href="mailto:games@example.org">Games &lt;games@example.org&gt;</a>`,
	}
	s := apptest.NewServer(t)
	s.Get("/", "").OK(`href="/privacy"`)
	s.Get("/privacy", "").OK(usual...).Lacks("get each finished game’s link").Lacks(chosen...).Lacks("This server makes backups", "sign in here")

	s = apptest.NewServer(t, func(o *app.Options) {
		o.RetentionDays = 30
		o.PublicResults = true
		o.Democracy = "off"
		o.Contact = "Games <games@example.org>"
		o.HostingToken = apptest.AdminToken + "-hosts"
		o.Backups = app.Backups{Dir: t.TempDir(), Every: 6 * time.Hour, Keep: 5}
		o.SignIn.Twitch.ID = "id"
		o.SignIn.Twitch.Secret = "secret"
	})
	s.Get("/privacy", "").OK(chosen...).Lacks(usual...)
}
