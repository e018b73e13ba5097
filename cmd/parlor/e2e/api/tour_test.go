package api_test

import (
	"net/netip"
	"testing"
	"time"

	"parlor/cmd/internal/tour"
	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/demo"
	"parlor/http/config"
)

// newTourServer has every route that a server can have, but those of Twitch and Discord, which share the OpenID provider's handlers.
func newTourServer(t *testing.T, changes ...func(*app.Options)) (*apptest.Server, *tour.Outside) {
	t.Helper()
	var outside *tour.Outside
	reachOut := func(o *app.Options) {
		var err error
		outside, err = tour.NewOutside(o.Now)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(outside.Close)
		o.SignIn = config.SignIn{Issuer: outside.URL, OIDC: config.OAuthClient{ID: tour.ClientID, Secret: "any"}}
		o.WebhookAllow = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	}
	return apptest.NewServer(t, append(changes, apptest.TrustLoopback, reachOut)...), outside
}

func TestEveryRouteHasACaseInTheBenchmark(t *testing.T) {
	t.Parallel()
	s, _ := newTourServer(t)
	timed := map[string]bool{}
	named := map[string]bool{}
	for _, c := range tour.Cases {
		if named[c.Name()] {
			t.Errorf("two cases are named %s", c.Name())
		}
		named[c.Name()] = true
		timed[c.Pattern()] = true
	}
	for _, route := range s.App.Site.Routes() {
		if pattern := route.Method + " " + route.Path; !timed[pattern] {
			t.Errorf("%s has no case in cmd/internal/tour", pattern)
		}
	}
}

func TestNoCaseOfTheBenchmarkIsRefused(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it hashes a dozen passwords")
	s, outside := newTourServer(t, func(o *app.Options) {
		if err := demo.Fill(t.Context(), o.Data, demo.Options{Days: 2, Players: 10, Seed: 1, Now: o.Now()}); err != nil {
			t.Fatal(err)
		}
	})
	site := tour.Site{
		URL:        s.URL,
		AdminToken: apptest.AdminToken,
		Outside:    outside,
		CPU:        func() time.Duration { return 0 },
		Restart: func() error {
			s.Restart()
			return nil
		},
	}
	_, failures := tour.Run(t.Context(), site, tour.Options{Players: tour.MinPlayers, Seed: 1, Reads: 1})
	for _, failure := range failures {
		t.Error(failure)
	}
}
