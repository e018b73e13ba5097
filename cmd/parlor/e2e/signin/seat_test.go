package signin_test

import (
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	natsd "github.com/nats-io/nats-server/v2/server"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/app/cluster"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func newSignInMatch(c *apptest.Client) apptest.Match {
	c.T.Helper()
	m := c.NewMatch(obj{"name": "Friday"})
	c.Post(m.API("/entry"), m.Token, obj{"mode": "signIn"}).OK()
	return m
}

func (v *visitor) join(m apptest.Match) apptest.Seat {
	v.T.Helper()
	return apptest.Decode[apptest.Seat](v.Post("/join/"+m.Code, "", obj{}))
}

func TestEachIdentityHasOneSeat(t *testing.T) {
	t.Parallel()
	const subject = "the-subject-of-ada"
	s := newSite(t)
	m := newSignInMatch(s.Client)
	s.Post(m.JoinAll, "", obj{"name": "Eve"}).Is(http.StatusUnauthorized)
	players := map[string]bool{}
	for _, p := range providers {
		var racing sync.WaitGroup
		var seats [2]apptest.Seat
		for i := range seats {
			v := s.visitor(subject, "Ada of "+p).signIn(p)
			racing.Go(func() { seats[i] = v.join(m) })
		}
		racing.Wait()
		if seats[0].PlayerID != seats[1].PlayerID || seats[0].Name != "Ada of "+p || players[seats[0].PlayerID] {
			t.Errorf("%s gives the seats %+v", p, seats)
		}
		players[seats[0].PlayerID] = true
	}

	v := s.visitor("2", "Bob").signIn("oidc")
	s.mock.down.Store(true)
	v.HTTP.CloseIdleConnections()
	s.Restart()
	bob := v.join(m)
	s.Advance(time.Hour)
	v.Post(m.JoinAll, "", obj{"name": "Bob"}).Is(http.StatusUnauthorized)
	s.Get(m.API(""), bob.Token).OK(bob.PlayerID)
	s.Post(m.API("/cancel"), m.Token, nil).OK()
	s.RequireErasure(func() { s.Post(m.API("/erase"), m.Token, obj{}).OK() }, subject, openIDIssuer, "Ada of twitch")
	s.Verify()
}

// newSiteWithEdges also returns a function that starts an edge, and gives its URL.
func newSiteWithEdges(t *testing.T) (site, func() string) {
	broker, err := natsd.NewServer(&natsd.Options{Host: "127.0.0.1", Port: natsd.RANDOM_PORT, NoLog: true, NoSigs: true})
	if err != nil {
		t.Fatal(err)
	}
	broker.Start()
	t.Cleanup(func() {
		broker.Shutdown()
		broker.WaitForShutdown()
	})
	apptest.Eventually(t, "NATS", func() bool { return broker.ReadyForConnections(time.Second) })
	relay := cluster.NATS{URL: broker.ClientURL()}
	s := newSite(t, apptest.TrustLoopback, func(o *app.Options) { o.Relay = relay })
	origin, _ := url.Parse(s.URL)
	return s, func() string {
		edge, err := cluster.StartEdge(t.Context(), app.Options{Addr: "127.0.0.1:0", Origin: origin, Now: s.Clock.Now}, relay, slog.New(slog.DiscardHandler))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = edge.Stop() })
		return edge.URL
	}
}

func TestErasingSomeoneWhoSignedInIsSeenThroughAnEdge(t *testing.T) {
	t.Parallel()
	const subject = "the-subject-of-zebedee"
	s, newEdge := newSiteWithEdges(t)
	edge := apptest.NewClient(t, newEdge())
	m := s.NewJudgedUndercover()
	edge.Post(m.API("/entry"), m.Token, obj{"mode": "signIn"}).OK()
	arrive := func(subject, name string) apptest.Seat {
		v := s.visitor(subject, name)
		v.URL = edge.URL
		return v.signIn("oidc").join(m)
	}
	zebedee := arrive(subject, "Zebedee")
	bob := arrive("2", "Bob")
	stream := edge.Stream(m.API("/stream"))
	stream.Until("Zebedee")

	s.RequireErasure(func() { edge.Post(m.API("/erase"), m.Token, obj{"playerId": zebedee.PlayerID}).OK() }, subject, "Zebedee")
	stream.Until("Player 1")
	for _, path := range []string{m.API(""), m.API("/poll"), "/play/" + m.ID} {
		edge.Get(path, bob.Token).OK("Bob").Lacks("Zebedee")
	}
	edge.Get(m.API("/players"), m.Token).OK("Bob").Lacks("Zebedee", subject)
	if again := arrive(subject, "Zed"); again.PlayerID == zebedee.PlayerID {
		t.Error("the erased identity still leads to its seat")
	}
	s.Verify()
}

func TestASignInMayBeginAtOneEdgeAndEndAtAnother(t *testing.T) {
	t.Parallel()
	s, newEdge := newSiteWithEdges(t)
	first := newEdge()
	second := newEdge()
	m := newSignInMatch(s.Client)
	v := s.visitor("1", "Ada")

	v.URL = first
	callback := v.approve("oidc", "/rules", nil)
	if !strings.HasPrefix(callback, first+"/auth/oidc/callback?") {
		t.Fatalf("the callback %s is not at the edge", callback)
	}
	v.arrives(callback, "/rules")

	s.Options.BaseURL, _ = url.Parse(second)
	s.Restart()
	v.signIn("twitch")
	if seat := v.join(m); seat.Name != "Ada" {
		t.Errorf("the seat is %+v", seat)
	}
}

func TestTakingASeatThroughARealProvider(t *testing.T) {
	t.Parallel()
	s := newRealSite(t)
	m := newSignInMatch(s.Client)
	const seated = `location.pathname.startsWith("/play/")`
	phone := browser.NewPhone(t).Open(m.JoinAll).Inspect("signin-join").Click("#sign-in-oidc")
	logInAtProvider(phone).Wait(`document.querySelector("[name=name]")?.value === "Test User2"`).Inspect("signin-named")
	phone.Click("button.primary").Wait(seated).See("main", "Test User2")

	laptop := browser.NewPhone(t).Open(m.JoinAll).Click("#sign-in-oidc")
	logInAtProvider(laptop).See("#moves", "Test User2").Click("button.primary").Wait(seated).See("main", "Test User2")
}

func TestSomeoneWhoSignedInAndWasRemovedDuringPlayCanBeRestored(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	m := newSignInMatch(s.Client)
	ada := s.visitor("1", "Ada").signIn("oidc").join(m)
	s.visitor("2", "Bo").signIn("oidc").join(m)
	s.visitor("3", "Cy").signIn("oidc").join(m)
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Post(m.API("/remove"), m.Token, obj{"playerId": ada.PlayerID}).OK()
	elsewhere := s.visitor("1", "Ada").signIn("oidc")
	elsewhere.Post(m.JoinAll, "", obj{}).Is(http.StatusForbidden, "removed")

	s.Post(m.API("/restore"), m.Token, obj{"playerId": ada.PlayerID}).OK()
	s.Get(m.API(""), ada.Token).OK(`"players":3`, `"status":"ghost"`)
	if moved := elsewhere.join(m); moved.PlayerID != ada.PlayerID {
		t.Errorf("Ada has the seats %+v and %+v", ada, moved)
	}
	s.Verify()
}
