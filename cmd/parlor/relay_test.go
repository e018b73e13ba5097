package main

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	natsd "github.com/nats-io/nats-server/v2/server"

	"parlor/projections/relay"
)

func TestEdgesStayCurrentWhileNATSIsAway(t *testing.T) {
	t.Parallel()
	for _, fault := range []string{"server", "origin's link", "edge's link"} {
		t.Run(fault, func(t *testing.T) {
			t.Parallel()
			b := newBroker(t)
			up, down := newCable(t, b.addr), newCable(t, b.addr)
			s := newServer(t, viaNATS(up.addr))
			e := s.newEdge(viaNATS(down.addr)).awaitRelay(1)
			m := e.newMatch(obj{"name": "Friday"})
			watching := e.rising(m.api("/stream"))
			e.awaitFrameByNATS(m)

			fail, mend := b.stop, b.start
			if broken := map[string]*cable{"origin's link": up, "edge's link": down}[fault]; broken != nil {
				fail, mend = func() { broken.setDead(true) }, func() { broken.setDead(false) }
			}
			fail()
			e.join(m, "Ada") // This frame is lost before anyone has noticed.
			watching.until(`"players":1`)
			e.awaitRelay(0)
			late := e.rising(m.api("/stream"))
			e.join(m, "Bob")
			watching.until(`"players":2`)
			late.until(`"players":2`)

			mend()
			e.awaitRelay(1).awaitFrameByNATS(m)
			e.join(m, "Cy")
			watching.until(`"players":3`)
		})
	}
}

func TestBothStartWithoutNATS(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	b.stop()
	s := newServer(t, viaNATS(b.addr))
	e := s.newEdge()
	m := e.newMatch(obj{"name": "Friday"})
	watching := e.rising(m.api("/stream"))
	e.join(m, "Ada")
	watching.until(`"players":1`)
	b.start()
	e.awaitFrameByNATS(m)

	// The warning at the start must not silence the next.
	eventually(t, "the log to say that NATS works", func() bool { return strings.Contains(e.logs.String(), "connected to NATS") })
	b.stop()
	eventually(t, "a second warning", func() bool { return strings.Count(e.logs.String(), "cannot use NATS") == 2 })
}

func TestAUserWithoutPermissionIsNeverLoggedAsConnected(t *testing.T) {
	t.Parallel()
	b := newBroker(t, func(o *natsd.Options) {
		o.Users = []*natsd.User{{Username: "origin", Password: "secret", Permissions: &natsd.Permissions{Subscribe: &natsd.SubjectPermission{Deny: []string{">"}}}}}
	})
	e := newServer(t).newEdge(viaNATS("nats://origin:secret@" + b.addr))
	eventually(t, "three attempts", func() bool {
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
	s := newServer(t, viaNATS(b.addr))
	watched, other := s.newMatch(obj{"name": "Watched"}), s.newMatch(obj{"name": "Other"})
	edges := []*edgeNode{s.newEdge().awaitRelay(1), s.newEdge().awaitRelay(1)}
	var streams []*frames
	for i := range 40 {
		streams = append(streams, edges[i%2].stream(watched.api("/stream")))
	}
	for _, wildcard := range []string{"*", "%3E", "a.*"} {
		edges[0].get("/api/matches/"+wildcard+"/stream", "").is(http.StatusNotFound)
	}
	edges[0].get(other.api("/poll"), "").ok()
	eventually(t, "one subscription for each edge", func() bool { return b.subscribers(watched.ID) == 2 })
	eventually(t, "the origin to forget idle games", func() bool { return s.metric("parlor_relay_topics") == 0 })
	if n := b.subscribers(other.ID); n != 0 {
		t.Errorf("%d subscriptions to a match that nobody streams", n)
	}

	before := s.metric("parlor_relay_published_total")
	s.join(watched, "Ada")
	for _, stream := range streams {
		stream.until(`"players":1`)
		stream.close()
	}
	eventually(t, "the subscriptions to end", func() bool { return b.subscribers(watched.ID) == 0 })
	if sent, held := s.metric("parlor_relay_published_total")-before, s.metric("parlor_streams"); sent != 1 || held != 0 {
		t.Errorf("for one change the origin published %.0f frames and held %.0f streams", sent, held)
	}
}

func TestTwoSitesShareOneNATS(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	busy := newServer(t, viaNATS(b.addr))
	quiet := newServer(t, viaNATS(b.addr), func(o *options) { o.nats.Prefix = "sites.quiet" })
	busyEdge, quietEdge := busy.newEdge().awaitRelay(1), quiet.newEdge().awaitRelay(1)
	watching := quietEdge.rising("/api/democracy/stream")
	other := busyEdge.stream("/api/democracy/stream")
	for day := range 3 {
		busy.post("/api/democracy/close-day", adminToken, obj{"day": day + 1}).ok()
	}
	other.until(`"day":4`)
	quiet.post("/api/democracy/close-day", adminToken, obj{"day": 1}).ok()
	watching.until(`"day":2`)
	quietEdge.get("/api/democracy/poll", "").ok(fmt.Sprintf(`"version":%d,`, watching.version))
}

// playWithSecrets takes all three games to a point where much is still hidden,
// and returns what is. Settle is called whenever a game has got there.
func playWithSecrets(c *client, settle func(path string)) []string {
	c.t.Helper()
	m := c.newMatch(obj{"name": "Friday", "prizes": obj{"1": obj{"name": "Laptop", "link": "https://example.com/secret-prize"}}})
	secrets := []string{adminToken, "secret-prize", m.Code, `"you"`, `"choice"`}
	keep := func(tokensOrLinks ...string) {
		for _, text := range tokensOrLinks {
			secrets = append(secrets, text[strings.LastIndexAny(text, "./=")+1:])
		}
	}
	keep(m.Token, m.JoinAll, m.Screen)
	seats := c.join(m, "Ada", "Bob")
	for _, s := range seats {
		keep(s.Token, s.RecoveryCode)
	}
	for _, link := range []string{m.Control, m.Screen, "/signin?token=" + adminToken} {
		c.get(link, "").is(http.StatusSeeOther)
	}
	c.post(m.api("/start"), m.Token, nil).ok()
	c.playRound(m, 1, seats, "paper")
	settle(m.api(""))
	c.playRound(m, 1, seats, "", "rock")
	keep(decode[struct{ Code string }](c.post(m.api("/claim"), seats[0].Token, nil)).Code)
	settle(m.api(""))

	room := c.newMatch(obj{"name": "Words", "game": "undercover", "words": obj{"normal": "marmalade", "undercover": "chutney"}})
	keep("marmalade", "chutney", room.Token, room.JoinAll, room.Code)
	seats = c.join(room, "Ada", "Bob", "Cy")
	c.post(room.api("/start"), room.Token, nil).ok()
	for _, s := range seats {
		keep(s.Token)
		c.get(room.api(""), s.Token).ok(`"word":"`)
	}
	secrets = append(secrets, `"role":"`)
	settle(room.api(""))

	voter := c.registerVoters("Ann")[0]
	c.post("/api/democracy/vote", voter, obj{"shape": "rock"}).ok()
	c.post("/api/login", "", obj{"username": "Ann", "password": "a mistyped password"}).is(http.StatusUnauthorized)
	keep(voter, voterPassword, "a mistyped password")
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
	wire := newCable(t, newBroker(t).addr)
	s := newServer(t, viaNATS(wire.addr))
	e := s.newEdge().awaitRelay(1)
	secrets := playWithSecrets(e.client, func(path string) {
		// The frame is, byte for byte, what a stranger can get anyway.
		public := strings.TrimSpace(s.get(path, "").ok().body)
		eventually(t, "the public view of "+path+" to cross NATS", func() bool { return strings.Contains(wire.sent.String(), "\r\n"+public+"\r\n") })
	})
	requireAbsent(t, "what NATS was sent", wire.sent.String(), secrets)
}

func TestNATSCredentialsAndTLS(t *testing.T) {
	t.Parallel()
	cert, stranger := newTestCertificate(t), newTestCertificate(t)
	const password = "p@ss/w0rd-for-nats"
	b := newBroker(t, func(o *natsd.Options) {
		o.Username, o.Password, o.TLS, o.TLSVerify, o.TLSTimeout, o.AuthTimeout = "parlor", password, true, true, patience.Seconds(), patience.Seconds()
		o.TLSConfig = &tls.Config{Certificates: []tls.Certificate{cert.pair}, ClientCAs: cert.pool, ClientAuth: tls.RequireAndVerifyClientCert}
	})
	urlWith := func(password string) string {
		return (&url.URL{Scheme: "tls", User: url.UserPassword("parlor", password), Host: b.addr}).String()
	}
	s := newServer(t, func(o *options) {
		o.nats = relay.Config{URL: urlWith(password), CAFile: cert.certFile, CertFile: cert.certFile, KeyFile: cert.keyFile}
	})
	e, m := s.newEdge(), s.newMatch(obj{"name": "Friday"})
	e.stream(m.api("/stream"))
	e.awaitFrameByNATS(m)

	logs := s.logs.String() + e.logs.String()
	for cause, change := range map[string]func(*options){
		"Authorization Violation": func(o *options) { o.nats.URL = urlWith("wrong-w0rd-for-nats") },
		"unknown authority":       func(o *options) { o.nats.CAFile = stranger.certFile },
	} {
		refused := s.newEdge(change)
		eventually(t, "the log to say "+cause, func() bool { return strings.Contains(refused.logs.String(), cause) })
		refused.awaitRelay(0).get(m.api("/poll"), "").ok()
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
			if out := runInProcess(t, 1, append(append(args, "--addr", "127.0.0.1:0"), flags...)...); !strings.Contains(out, want) || strings.Contains(out, "w0rd") {
				t.Errorf("%v %v: want %q and no password in %s", args, flags, want, out)
			}
		}
	}
}
