package browser_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestAHostAndTheOperatorSetUpAndTestAWebhook(t *testing.T) {
	t.Parallel()
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) }))
	t.Cleanup(receiver.Close)
	s := apptest.NewServer(t, func(o *app.Options) { o.WebhookAllow = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")} })
	page := browser.NewPhone(t)
	setUp := func(name string) {
		page.Click("#webhooks > summary").Fill("#webhooks [name=url]", receiver.URL).Click("#add-webhook-0 button")
		page.Click("#webhooks [action$=test] button").See("#webhooks .list", "Accepted.").Inspect(name)
	}
	page.Open(s.NewMatch(obj{"name": "Friday draw"}).Control)
	setUp("control-webhooks")
	page.Open(s.URL+"/democracy/admin").Fill("[name=token]", apptest.AdminToken).Click("form:has([name=token]) button").See("h1", "Run Democracy")
	setUp("democracy-webhooks")
}
