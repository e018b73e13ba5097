package browser_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestAnOfficeInvitesRestsAndRemoves(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) { o.Democracy, o.Weekdays = "members", true })
	admin := browser.NewPhone(t).Open(s.URL + "/signin?token=" + apptest.AdminToken).Open(s.URL + "/democracy/admin").Click("#to-members")
	link := admin.Click("#invite button").Text("#invites .copy code")

	// The invitation outlasts a look around.
	ann := browser.NewPhone(t).Open(s.URL+"/democracy/signup").See("#invitation", "for members").Inspect("democracy-uninvited")
	ann.Open(link).Open(s.URL+"/democracy").Click("[value=paper]").Click("#cast").Click("#to-signup").See("h1", "Register")
	ann.SubmitLogin("Rude", apptest.VoterPassword).See("#voted", "Your vote is in")
	s.Advance(24 * time.Hour)
	ann.See("#weekend", "Monday").Inspect("democracy-weekend")
	s.Advance(48 * time.Hour)
	ann.See("[data-ballot]", "1-day streak")

	admin.Reload().Click("#invite button").Click("#members summary").Fill("[name=to]", "{x} Ann").Click("[action$=rename] button")
	admin.See("#members summary", "Ann").Inspect("democracy-members").Click("[action$=remove] button").See(".done", "{x} Ann is removed").See("h2", "0 members")
}
