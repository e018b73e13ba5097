package cluster_test

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	natsd "github.com/nats-io/nats-server/v2/server"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/app/cluster"
	"parlor/cmd/parlor/internal/apptest"
)

func TestEdgesStayCurrentWhileNATSIsAway(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"server", "origin's link", "edge's link"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			b := newBroker(t)
			up, down := newNATSProxy(t, b.addr), newNATSProxy(t, b.addr)
			s := apptest.NewServer(t, viaNATS(up.addr))
			e := newEdge(s, viaNATS(down.addr)).awaitRelay(1)
			m := e.NewMatch(obj{"name": "Friday"})
			watching := newOrderedStream(e.Client, m.API("/stream"))
			e.awaitFrameByNATS(m)

			fail, mend := b.stop, b.start
			if broken := map[string]*natsProxy{"origin's link": up, "edge's link": down}[fault]; broken != nil {
				fail, mend = func() { broken.setDead(true) }, func() { broken.setDead(false) }
			}
			fail()
			e.Join(m, "Ada") // This frame is lost before anyone has noticed.
			watching.until(`"players":1`)
			e.awaitRelay(0)
			late := newOrderedStream(e.Client, m.API("/stream"))
			e.Join(m, "Bob")
			watching.until(`"players":2`)
			late.until(`"players":2`)

			mend()
			e.awaitRelay(1).awaitFrameByNATS(m)
			e.Join(m, "Cy")
			watching.until(`"players":3`)
		})
	}
}

func TestBothStartWithoutNATS(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	b.stop()
	s := apptest.NewServer(t, viaNATS(b.addr))
	e := newEdge(s)
	m := e.NewMatch(obj{"name": "Friday"})
	watching := newOrderedStream(e.Client, m.API("/stream"))
	e.Join(m, "Ada")
	watching.until(`"players":1`)
	b.start()
	e.awaitFrameByNATS(m)

	// The warning at the start must not silence the next.
	apptest.Eventually(t, "the log to say that NATS works", func() bool { return strings.Contains(e.logs.String(), "connected to NATS") })
	b.stop()
	apptest.Eventually(t, "a second warning", func() bool { return strings.Count(e.logs.String(), "cannot use NATS") == 2 })
}

func TestAUserWithoutPermissionIsNeverLoggedAsConnected(t *testing.T) {
	t.Parallel()
	b := newBroker(t, func(o *natsd.Options) {
		o.Users = []*natsd.User{{Username: "origin", Password: "secret", Permissions: &natsd.Permissions{Subscribe: &natsd.SubjectPermission{Deny: []string{">"}}}}}
	})
	e := newEdge(apptest.NewServer(t), viaNATS("nats://origin:secret@"+b.addr))
	apptest.Eventually(t, "three attempts", func() bool {
		state, err := b.Varz(nil)
		return err == nil && state.TotalConnections >= 3
	})
	if logs := e.logs.String(); strings.Count(logs, "permissions violation") != 1 || strings.Contains(logs, "connected to NATS") {
		t.Errorf("want one warning with the cause, and no word of success:\n%s", logs)
	}
}

func TestSubscriptionsFollowClientsAndFramesAreSentOnce(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	s := apptest.NewServer(t, viaNATS(b.addr))
	watched, other := s.NewMatch(obj{"name": "Watched"}), s.NewMatch(obj{"name": "Other"})
	edges := []*edgeNode{newEdge(s).awaitRelay(1), newEdge(s).awaitRelay(1)}
	var streams []*apptest.Stream
	for i := range 40 {
		streams = append(streams, edges[i%2].Stream(watched.API("/stream")))
	}
	for _, wildcard := range []string{"*", "%3E", "a.*"} {
		edges[0].Get("/api/matches/"+wildcard+"/stream", "").Is(http.StatusNotFound)
	}
	edges[0].Get(other.API("/poll"), "").OK()
	apptest.Eventually(t, "one subscription for each edge", func() bool { return b.subscribers(watched.ID) == 2 })
	apptest.Eventually(t, "the origin to forget idle games", func() bool { return metric(s, "parlor_relay_topics") == 0 })
	if n := b.subscribers(other.ID); n != 0 {
		t.Errorf("%d subscriptions to a match that nobody streams", n)
	}

	before := metric(s, "parlor_relay_published_total")
	s.Join(watched, "Ada")
	for _, stream := range streams {
		stream.Until(`"players":1`)
		stream.Close()
	}
	apptest.Eventually(t, "the subscriptions to end", func() bool { return b.subscribers(watched.ID) == 0 })
	if sent, held := metric(s, "parlor_relay_published_total")-before, metric(s, "parlor_streams"); sent != 1 || held != 0 {
		t.Errorf("for one change the origin published %.0f frames and held %.0f streams", sent, held)
	}
}

func TestTwoSitesShareOneNATS(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	busy := apptest.NewServer(t, viaNATS(b.addr))
	quiet := apptest.NewServer(t, func(o *app.Options) { o.Relay = cluster.NATS{URL: b.addr, Prefix: "sites.quiet"} })
	busyEdge, quietEdge := newEdge(busy).awaitRelay(1), newEdge(quiet).awaitRelay(1)
	watching := newOrderedStream(quietEdge.Client, "/api/democracy/stream")
	other := busyEdge.Stream("/api/democracy/stream")
	for day := range 3 {
		busy.Post("/api/democracy/close-day", apptest.AdminToken, obj{"day": day + 1}).OK()
	}
	other.Until(`"day":4`)
	quiet.Post("/api/democracy/close-day", apptest.AdminToken, obj{"day": 1}).OK()
	watching.until(`"day":2`)
	quietEdge.Get("/api/democracy/poll", "").OK(fmt.Sprintf(`"version":%d,`, watching.version))
}

// playWithSecrets takes all three games to a point where much is still hidden,
// and returns what is. Settle is called whenever a game has got there.
func playWithSecrets(c *apptest.Client, settle func(path string)) []string {
	c.T.Helper()
	m := c.NewMatch(obj{"name": "Friday", "prizes": obj{"1": obj{"name": "Laptop", "link": "https://example.com/secret-prize"}}})
	secrets := []string{apptest.AdminToken, "secret-prize", m.Code, `"you"`, `"choice"`}
	keep := func(tokensOrLinks ...string) {
		for _, text := range tokensOrLinks {
			secrets = append(secrets, text[strings.LastIndexAny(text, "./=")+1:])
		}
	}
	keep(m.Token, m.JoinAll, m.Screen)
	seats := c.Join(m, "Ada", "Bob")
	for _, s := range seats {
		keep(s.Token, s.RecoveryCode)
	}
	for _, link := range []string{m.Control, m.Screen, "/signin?token=" + apptest.AdminToken} {
		c.Get(link, "").Is(http.StatusSeeOther)
	}
	c.Post(m.API("/start"), m.Token, nil).OK()
	c.PlayRound(m, 1, seats, "paper")
	settle(m.API(""))
	c.PlayRound(m, 1, seats, "", "rock")
	keep(apptest.Decode[struct{ Code string }](c.Post(m.API("/claim"), seats[0].Token, nil)).Code)
	settle(m.API(""))

	room := c.NewMatch(obj{"name": "Words", "game": "undercover", "words": obj{"normal": "marmalade", "undercover": "chutney"}})
	keep("marmalade", "chutney", room.Token, room.JoinAll, room.Code)
	seats = c.Join(room, "Ada", "Bob", "Cy")
	c.Post(room.API("/start"), room.Token, nil).OK()
	for _, s := range seats {
		keep(s.Token)
		c.Get(room.API(""), s.Token).OK(`"word":"`)
	}
	secrets = append(secrets, `"role":"`)
	settle(room.API(""))

	voter := c.RegisterVoters("Ann")[0]
	c.Post("/api/democracy/vote", voter, obj{"shape": "rock"}).OK()
	c.Post("/api/login", "", obj{"username": "Ann", "password": "a mistyped password"}).Is(http.StatusUnauthorized)
	keep(voter, apptest.VoterPassword, "a mistyped password")
	settle("/api/democracy")
	return secrets
}

func requireAbsent(t testing.TB, where, text string, secrets []string) {
	t.Helper()
	for _, secret := range secrets {
		if at := strings.Index(text, secret); at >= 0 {
			t.Errorf("%q is in %s: %.300s", secret, where, text[max(0, at-150):])
		}
	}
}

func TestNoSecretCrossesNATS(t *testing.T) {
	t.Parallel()
	wire := newNATSProxy(t, newBroker(t).addr)
	s := apptest.NewServer(t, viaNATS(wire.addr))
	e := newEdge(s).awaitRelay(1)
	secrets := playWithSecrets(e.Client, func(path string) {
		// The frame is, byte for byte, what a stranger can get anyway.
		public := strings.TrimSpace(s.Get(path, "").OK().Body)
		apptest.Eventually(t, "the public view of "+path+" to cross NATS", func() bool { return strings.Contains(wire.sent.String(), "\r\n"+public+"\r\n") })
	})
	requireAbsent(t, "what NATS was sent", wire.sent.String(), secrets)
}

func TestNATSCredentialsAndTLS(t *testing.T) {
	t.Parallel()
	cert, stranger := apptest.NewCertificate(t), apptest.NewCertificate(t)
	const password = "p@ss/w0rd-for-nats"
	b := newBroker(t, func(o *natsd.Options) {
		o.Username, o.Password, o.TLS, o.TLSVerify, o.TLSTimeout, o.AuthTimeout = "parlor", password, true, true, apptest.Patience.Seconds(), apptest.Patience.Seconds()
		o.TLSConfig = &tls.Config{Certificates: []tls.Certificate{cert.Pair}, ClientCAs: cert.Pool, ClientAuth: tls.RequireAndVerifyClientCert}
	})
	urlWith := func(password string) string {
		return (&url.URL{Scheme: "tls", User: url.UserPassword("parlor", password), Host: b.addr}).String()
	}
	right := cluster.NATS{URL: urlWith(password), CAFile: cert.CertFile, CertFile: cert.CertFile, KeyFile: cert.KeyFile}
	wrongPassword, wrongAuthority := right, right
	wrongPassword.URL, wrongAuthority.CAFile = urlWith("wrong-w0rd-for-nats"), stranger.CertFile
	s := apptest.NewServer(t, func(o *app.Options) { o.Relay = right })
	e, m := newEdge(s), s.NewMatch(obj{"name": "Friday"})
	e.Stream(m.API("/stream"))
	e.awaitFrameByNATS(m)

	logs := s.Logs.String() + e.logs.String()
	for cause, nats := range map[string]cluster.NATS{"Authorization Violation": wrongPassword, "unknown authority": wrongAuthority} {
		refused := newEdge(s, func(o *app.Options) { o.Relay = nats })
		apptest.Eventually(t, "the log to say "+cause, func() bool { return strings.Contains(refused.logs.String(), cause) })
		refused.awaitRelay(0).Get(m.API("/poll"), "").OK()
		logs += refused.logs.String()
	}
	requireAbsent(t, "the logs", logs, []string{"w0rd-for-nats"})
}

func TestMistakesInTheNATSFlagsStopTheStart(t *testing.T) {
	t.Parallel()
	missing, b := filepath.Join(t.TempDir(), "missing"), newBroker(t)
	for want, flags := range map[string][]string{
		"percent-encoded": {"--nats", "nats://parlor:pass/w0rd@" + b.addr},
		"must look like":  {"--nats", "http://parlor:w0rd@" + b.addr},
		"prefix":          {"--nats", b.addr, "--nats-prefix", "site.>"},
		"go together":     {"--nats", b.addr, "--nats-cert", missing},
		"rootCA":          {"--nats", b.addr, "--nats-ca", missing},
		missing:           {"--nats", b.addr, "--nats-creds", missing},
	} {
		for _, args := range [][]string{{"serve", "--data", t.TempDir()}, {"edge", "--origin", "http://" + b.addr}} {
			status, out := apptest.RunBinary(t, append(append(args, "--addr", "127.0.0.1:0"), flags...)...)
			if status != 1 || !strings.Contains(out, want) || strings.Contains(out, "w0rd") {
				t.Errorf("%v %v: want status 1, %q and no password; got %d and %s", args, flags, want, status, out)
			}
		}
	}
}
