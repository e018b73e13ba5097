package browser_test

import (
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestTheFooterLeadsToThePrivacyPage(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) {
		o.RetentionDays, o.Contact = 1, "https://games.example.org/a/long/address/of/the/page/that/says/who/we/are"
	})
	browser.NewPhone(t).Open(s.URL+"/player").Click(`footer a[href="/privacy"]`).See("main", "erased 1 day after").Inspect("privacy")
}
