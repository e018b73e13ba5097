package signin_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/zitadel/oidc/v3/example/server/exampleop"
	"github.com/zitadel/oidc/v3/example/server/storage"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/http/config"
)

// newRealSite is a server whose provider is zitadel/oidc's example. That one has another
// host name, so that the callback comes from another site, and it keeps the system's time.
func newRealSite(t *testing.T, changes ...func(*app.Options)) *apptest.Server {
	provider := httptest.NewUnstartedServer(http.NotFoundHandler())
	issuer := "http://" + strings.Replace(provider.Listener.Addr().String(), "127.0.0.1", "localhost", 1) + "/"
	s := apptest.NewServer(t, append(changes, func(o *app.Options) {
		o.Now = time.Now
		o.SignIn.Issuer = issuer
		o.SignIn.Title = "Example"
		o.SignIn.OIDC = config.OAuthClient{ID: clientID, Secret: clientSecret}
	})...)
	clients := map[string]*storage.Client{clientID: storage.WebClient(clientID, clientSecret, s.URL+"/auth/oidc/callback")}
	store := storage.NewStorageWithClients(storage.NewUserStore(issuer), clients)
	provider.Config.Handler = exampleop.SetupServer(issuer, store, slog.New(slog.DiscardHandler), false)
	provider.Start()
	t.Cleanup(provider.Close)
	return s
}

// logInAtProvider fills in the example's form, as its user Test User2.
func logInAtProvider(b *browser.Tab) *browser.Tab {
	return b.Wait(`location.hostname === "localhost"`).Fill("#username", "test-user2").Fill("#password", "verysecure").Click("button")
}
