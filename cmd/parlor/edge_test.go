package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"parlor/templates"
)

func TestAPlayerCannotTellAnEdgeFromTheOrigin(t *testing.T) {
	t.Parallel()
	s := newServer(t, viaNATS(newBroker(t).addr))
	e := s.newEdge().awaitRelay(1)
	m := e.newMatch(obj{"name": "Friday"})
	if !strings.HasPrefix(m.JoinAll, e.url+"/") {
		t.Fatalf("the link %s does not lead to the edge", m.JoinAll)
	}
	seats := e.join(m, "Ada", "Bob")
	e.post(m.api("/start"), m.Token, nil).ok()
	tag := s.get(m.api("/poll"), "").ok().header.Get("ETag")
	const missing = "/api/matches/01ARZ3NDEKTSV4RRFFQ69G5FAV"
	for _, c := range []struct {
		method, path, token, body string
		headers                   []string
	}{
		{method: "GET", path: "/healthz"},
		{method: "GET", path: "/rules", headers: []string{"Accept-Encoding", "gzip"}},
		{method: "GET", path: "/nothing;here?a=%zz;b"},
		{method: "GET", path: m.api(""), token: seats[0].Token},
		{method: "GET", path: m.api("/poll")},
		{method: "GET", path: m.api("/poll/")},
		{method: "HEAD", path: m.api("/poll")},
		{method: "GET", path: m.api("/poll"), headers: []string{"If-None-Match", tag}},
		{method: "GET", path: m.api("/poll"), headers: []string{"If-None-Match", `W/"1"`}},
		{method: "POST", path: m.api("/poll")},
		{method: "HEAD", path: m.api("/stream")},
		{method: "GET", path: "/api/democracy/poll"},
		{method: "GET", path: missing + "/poll"},
		{method: "GET", path: missing + "/stream"},
		{method: "GET", path: "/api/matches/accounts/stream"},
		{method: "GET", path: "/api/matches/*/stream"},
		{method: "GET", path: "/api/matches/%3E/poll"},
		{method: "GET", path: templates.AssetURL("live.js")},
		{method: "GET", path: templates.AssetURL("base.css"), headers: []string{"Accept-Encoding", "identity"}},
		{method: "GET", path: templates.AssetURL("missing.js")},
		{method: "GET", path: "/static/00000000/live.js"},
		{method: "GET", path: "/signin?token=" + adminToken},
		{method: "POST", path: m.api("/choice"), token: seats[0].Token, body: `{"round":7,"choice":"rock"}`},
		{method: "POST", path: m.api("/choice"), body: `{"round":1,"choice":"rock"}`},
		{method: "POST", path: m.api("/pause"), token: m.Token, headers: []string{"Origin", "https://elsewhere.example"}},
		{method: "POST", path: "/api/newMatch", body: `{"name":"` + strings.Repeat("a", 100<<10) + `"}`},
		{method: "POST", path: "/api/newMatch", body: strings.Repeat(" ", 257<<10)},
	} {
		want, got := s.do(c.method, c.path, c.token, c.body, c.headers...), e.do(c.method, c.path, c.token, c.body, c.headers...)
		for _, r := range []response{want, got} {
			r.header.Del("Date")
		}
		if got.status != want.status || got.body != want.body || !reflect.DeepEqual(got.header, want.header) {
			t.Errorf("%s:\norigin %d %v %.200q\nedge   %d %v %.200q", want.what, want.status, want.header, want.body, got.status, got.header, got.body)
		}
	}
	near, far := s.stream(m.api("/stream")), e.stream(m.api("/stream"))
	e.playRound(m, 1, seats, "rock", "paper")
	if want, got := near.until(`"finished"`), far.until(`"finished"`); got != want {
		t.Errorf("the last frames differ:\n%v\n%v", want, got)
	}
}

func TestAMatchInBrowsersAtTwoEdges(t *testing.T) {
	t.Parallel()
	s := newServer(t, viaNATS(newBroker(t).addr))
	one, two := s.newEdge(), s.newEdge()
	m := one.newMatch(obj{"name": "Friday"})
	ada := newPhone(t).joinAs(m.JoinAll, "Ada")
	bob := newPhone(t).joinAs(strings.Replace(m.JoinAll, one.url, two.url, 1), "Bob")
	ada.see("#detail", "2 players")
	two.post(m.api("/start"), m.Token, nil).ok()
	ada.choose("paper")
	bob.choose("rock").see("#headline", "2nd")
	ada.see("#headline", "You win!")
}

func TestPlayersGoOnAtAnotherEdge(t *testing.T) {
	t.Parallel()
	s := newServer(t, viaNATS(newBroker(t).addr))
	one, two := s.newEdge().awaitRelay(1), s.newEdge().awaitRelay(1)
	m := one.newMatch(obj{"name": "Friday"})
	seats := one.join(m, "Ada", "Bob")
	one.post(m.api("/start"), m.Token, nil).ok()
	watching := one.rising(m.api("/stream"))
	one.playRound(m, 1, seats, "paper")
	watching.until(`"chosen":1`)

	one.stop()
	for _, err := watching.read(); err == nil; _, err = watching.read() {
		continue
	}
	watching.frames = two.stream(m.api("/stream"), "Last-Event-ID", fmt.Sprint(watching.version))
	watching.until(`"chosen":1`)
	two.playRound(m, 1, seats, "", "rock")
	watching.until(`"finished"`)
	two.get(m.api(""), seats[0].Token).ok(`"status":"winner"`)
}

func TestNoEdgeAnswersWithAViewOlderThanAnAcknowledgedCommand(t *testing.T) {
	t.Parallel()
	s := newServer(t, viaNATS(newBroker(t).addr))
	edges := []*edgeNode{s.newEdge().awaitRelay(1), s.newEdge().awaitRelay(1)}
	m := s.newMatch(obj{"name": "Friday"})
	// Both edges hold a frame, which the origin's pacing leaves behind at every join.
	standing := []*rising{edges[0].rising(m.api("/stream")), edges[1].rising(m.api("/stream"))}
	const players = 20
	var seen int64
	for i := 1; i <= players; i++ {
		s.join(m, fmt.Sprint("Player ", i))
		e, want := edges[i%2], fmt.Sprintf(`"players":%d,`, i)
		if i%4 < 2 {
			seen = decode[struct{ Version int64 }](e.get(m.api("/poll"), "", "If-None-Match", fmt.Sprintf(`W/"%d"`, seen)).ok(want)).Version
			continue
		}
		stream := e.stream(m.api("/stream"), "Last-Event-ID", fmt.Sprint(seen))
		first := stream.until("")
		if stream.close(); !strings.Contains(first.data, want) {
			t.Fatalf("after join %d a stream began with %s", i, first.data)
		}
		seen, _ = strconv.ParseInt(first.id, 10, 64)
	}
	for _, stream := range standing {
		stream.until(fmt.Sprintf(`"players":%d,`, players))
	}
}

func TestPollsAtAnEdgeShareItsFetches(t *testing.T) {
	t.Parallel()
	s := newServer(t, viaNATS(newBroker(t).addr))
	e, m := s.newEdge(), s.newMatch(obj{"name": "Friday"})
	const clients, polls = 60, 15
	began := time.Now()
	var polling sync.WaitGroup
	for range clients {
		polling.Go(func() {
			for range polls {
				if r, err := e.try(http.MethodGet, m.api("/poll"), "", nil); err != nil || r.status != http.StatusOK {
					t.Errorf("a poll got %d, %v", r.status, err)
				}
			}
		})
	}
	polling.Wait()
	if fetches, most := e.metric("parlor_origin_fetches_total"), 10+10*time.Since(began).Seconds(); fetches > most {
		t.Errorf("%d polls made %.0f fetches, and at most %.0f are allowed", clients*polls, fetches, most)
	}
}

func TestEdgeStreamsOutliveARestartOfTheOriginButNotAnOutage(t *testing.T) {
	t.Parallel()
	s := newServer(t, viaNATS(newBroker(t).addr))
	e := s.newEdge().awaitRelay(1)
	m := e.newMatch(obj{"name": "Friday"})
	watching := e.rising(m.api("/stream"))
	s.stop()
	for _, r := range []response{e.get(m.api("/poll"), ""), e.get(m.api("/stream"), ""), e.post(m.api("/start"), m.Token, nil)} {
		if r.is(http.StatusServiceUnavailable, `"code":"unavailable"`).header.Get("Retry-After") == "" {
			t.Errorf("%s has no Retry-After", r.what)
		}
	}
	e.get("/", "").is(http.StatusServiceUnavailable, "<h1>One moment")
	e.get("/healthz", "").ok()
	e.get(templates.AssetURL("base.css"), "").ok()
	s.start()
	e.join(m, "Ada")
	watching.until(`"players":1`)
	e.awaitFrameByNATS(m)

	s.stop()
	eventually(t, "the edge to give up its streams", func() bool {
		s.clock.add(time.Minute)
		return e.metric("parlor_streams") == 0
	})
}

func TestAnEdgeFollowsAnOriginThatWasRestored(t *testing.T) {
	t.Parallel()
	s := newServer(t, viaNATS(newBroker(t).addr))
	e := s.newEdge().awaitRelay(1)
	m, copied := e.newMatch(obj{"name": "Friday"}), t.TempDir()
	runInProcess(t, 0, "backup", "--data", s.options.data, "--to", copied)
	e.join(m, "Ada", "Bob", "Cy")
	old := e.stream(m.api("/stream"))
	s.options.data = copied
	s.restart()
	eventually(t, "the edge to notice", func() bool { return strings.Contains(e.logs.String(), "it was restored") })
	for fr, err := old.read(); err == nil; fr, err = old.read() {
		if !strings.Contains(fr.data, `"players":3`) {
			t.Fatalf("an open stream went back to %s", fr.data)
		}
	}
	watching := e.rising(m.api("/stream"))
	e.join(m, "Dee")
	watching.until(`"players":1`)
}

func TestWhatAnEdgeTellsItsOrigin(t *testing.T) {
	t.Parallel()
	// This origin is of another build, and says what it was told.
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "%s%s %q %q %q", r.Host, r.RequestURI, r.Header["X-Forwarded-For"], r.Header["X-Forwarded-Proto"], r.Header["X-Forwarded-Host"])
	}))
	t.Cleanup(origin.Close)
	s := newServer(t, viaNATS(newBroker(t).addr))
	elsewhere := func(o *options) { o.origin, _ = url.Parse(origin.URL) }
	claims := []string{"X-Forwarded-For", "192.0.2.1, 198.51.100.7", "X-Forwarded-Proto", "https", "X-Forwarded-Host", "games.example.org"}

	exposed := s.newEdge(elsewhere)
	exposed.get("/a%2Fb?x=1;y", "", claims...).ok(strings.TrimPrefix(exposed.url, "http://") + `/a%2Fb?x=1;y ["127.0.0.1"] ["http"] []`)
	exposed.get("/static/00000000/live.js", "").ok("/static/00000000/live.js")
	exposed.get("/api/democracy/poll", "").is(http.StatusServiceUnavailable)

	balanced := s.newEdge(elsewhere, trustLoopback)
	balanced.get("/", "", claims...).ok(`["198.51.100.7"] ["https"] ["games.example.org"]`)
	if !strings.Contains(exposed.logs.String(), "--trusted-proxies") || strings.Contains(balanced.logs.String(), "--trusted-proxies") {
		t.Error("only the edge that ignores the headers should say so")
	}
}

func TestAnOriginSaysWhenItsEdgeIsNotTrusted(t *testing.T) {
	t.Parallel()
	for want, change := range map[int]func(*options){0: trustLoopback, 1: func(*options) {}} {
		s := newServer(t, viaNATS(newBroker(t).addr), change)
		e := s.newEdge(trustLoopback)
		for range 3 {
			link := decode[hosted](e.post("/api/newMatch", "", obj{"name": "Friday"}, "X-Forwarded-Proto", "https")).JoinAll
			if strings.HasPrefix(link, "https://") != (want == 0) {
				t.Errorf("with %d warnings due, the link is %s", want, link)
			}
		}
		if got := strings.Count(s.logs.String(), "--trusted-proxies"); got != want {
			t.Errorf("%d warnings, want %d", got, want)
		}
	}
}

func TestAnEdgeThatIsItsOwnOriginSaysSo(t *testing.T) {
	t.Parallel()
	s := newServer(t, viaNATS(newBroker(t).addr))
	s.stop()
	e := s.newEdge(func(o *options) { o.addr = s.options.addr })
	e.get("/api/democracy", "").is(http.StatusServiceUnavailable)
	if !strings.Contains(e.logs.String(), "leads back to this edge") {
		t.Error("the log does not name the cause")
	}
}

func TestEdgesThatAreEachOthersOriginSaySo(t *testing.T) {
	t.Parallel()
	s := newServer(t, viaNATS(newBroker(t).addr))
	s.stop()
	one := s.newEdge()
	s.newEdge(func(o *options) { o.addr = s.options.addr; o.origin, _ = url.Parse(one.url) })
	one.get("/api/democracy", "").is(http.StatusServiceUnavailable)
	if !strings.Contains(one.logs.String(), "leads back to this edge") {
		t.Error("the log does not name the cause")
	}
}

func TestAnEdgeDoesNotBlameItsOriginForABrokenUpload(t *testing.T) {
	t.Parallel()
	e := newServer(t, viaNATS(newBroker(t).addr)).newEdge()
	conn, err := net.Dial("tcp", strings.TrimPrefix(e.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_, _ = io.WriteString(conn, "POST /api/newMatch HTTP/1.1\r\nHost: parlor\r\nTransfer-Encoding: chunked\r\n\r\n1\r\n{\r\nno length\r\n")
	res, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil || res.Body.Close() != nil || res.StatusCode != http.StatusBadRequest || strings.Contains(e.logs.String(), "the origin does not answer") {
		t.Errorf("want status 400 and no warning: %v, %v", res, err)
	}
}
