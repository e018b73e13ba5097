package cluster_test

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

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/eventstore"
	"parlor/templates"
)

func TestAPlayerCannotTellAnEdgeFromTheOrigin(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	e := newEdge(s).awaitRelay(1)
	m := e.NewMatch(obj{"name": "Friday"})
	if !strings.HasPrefix(m.JoinAll, e.URL+"/") {
		t.Fatalf("the link %s does not lead to the edge", m.JoinAll)
	}
	seats := e.Join(m, "Ada", "Bob")
	e.Post(m.API("/start"), m.Token, nil).OK()
	tag := s.Get(m.API("/poll"), "").OK().Header.Get("ETag")
	const missing = "/api/matches/01ARZ3NDEKTSV4RRFFQ69G5FAV"
	for _, c := range []struct {
		method, path, token, body string
		headers                   []string
	}{
		{method: "GET", path: "/healthz"},
		{method: "GET", path: "/rules", headers: []string{"Accept-Encoding", "gzip"}},
		{method: "GET", path: "/api/openapi.json", headers: []string{"Accept-Encoding", "gzip"}},
		{method: "GET", path: "/nothing;here?a=%zz;b"},
		{method: "GET", path: m.API(""), token: seats[0].Token},
		{method: "GET", path: m.API("/poll")},
		{method: "GET", path: m.API("/poll/")},
		{method: "HEAD", path: m.API("/poll")},
		{method: "GET", path: m.API("/poll"), headers: []string{"If-None-Match", tag}},
		{method: "GET", path: m.API("/poll"), headers: []string{"If-None-Match", `W/"1"`}},
		{method: "POST", path: m.API("/poll")},
		{method: "HEAD", path: m.API("/stream")},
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
		{method: "GET", path: "/signin?token=" + apptest.AdminToken},
		{method: "POST", path: m.API("/choice"), token: seats[0].Token, body: `{"round":7,"choice":"rock"}`},
		{method: "POST", path: m.API("/choice"), body: `{"round":1,"choice":"rock"}`},
		{method: "POST", path: m.API("/pause"), token: m.Token, headers: []string{"Origin", "https://elsewhere.example"}},
		{method: "POST", path: "/api/newMatch", body: `{"name":"` + strings.Repeat("a", 100<<10) + `"}`},
		{method: "POST", path: "/api/newMatch", body: strings.Repeat(" ", 257<<10)},
	} {
		want := s.Do(c.method, c.path, c.token, c.body, c.headers...)
		got := e.Do(c.method, c.path, c.token, c.body, c.headers...)
		for _, r := range []apptest.Response{want, got} {
			r.Header.Del("Date")
		}
		if got.Status != want.Status || got.Body != want.Body || !reflect.DeepEqual(got.Header, want.Header) {
			t.Errorf("%s:\norigin %d %v %.200q\nedge   %d %v %.200q", want.Request, want.Status, want.Header, want.Body, got.Status, got.Header, got.Body)
		}
	}
	near := s.Stream(m.API("/stream"))
	far := e.Stream(m.API("/stream"))
	e.PlayRound(m, 1, seats, "rock", "paper")
	if want, got := near.Until(`"finished"`), far.Until(`"finished"`); got != want {
		t.Errorf("the last frames differ:\n%v\n%v", want, got)
	}
}

func TestAMatchInBrowsersAtTwoEdges(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	one := newEdge(s)
	two := newEdge(s)
	m := one.NewMatch(obj{"name": "Friday"})
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")
	bob := browser.NewPhone(t).JoinAs(strings.Replace(m.JoinAll, one.URL, two.URL, 1), "Bob")
	ada.See("#detail", "2 players")
	two.Post(m.API("/start"), m.Token, nil).OK()
	ada.Choose("paper")
	bob.Choose("rock").See("#headline", "2nd")
	ada.See("#headline", "You win!")
}

func TestPlayersGoOnAtAnotherEdge(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	one := newEdge(s).awaitRelay(1)
	two := newEdge(s).awaitRelay(1)
	m := one.NewMatch(obj{"name": "Friday"})
	seats := one.Join(m, "Ada", "Bob")
	one.Post(m.API("/start"), m.Token, nil).OK()
	watching := newOrderedStream(one.Client, m.API("/stream"))
	one.PlayRound(m, 1, seats, "paper")
	watching.until(`"chosen":1`)

	one.stop()
	for _, err := watching.Next(); err == nil; _, err = watching.Next() {
		continue
	}
	watching.Stream = two.Stream(m.API("/stream"), "Last-Event-ID", fmt.Sprint(watching.version))
	watching.until(`"chosen":1`)
	two.PlayRound(m, 1, seats, "", "rock")
	watching.until(`"finished"`)
	two.Get(m.API(""), seats[0].Token).OK(`"status":"winner"`)
}

func TestNoEdgeAnswersWithAViewOlderThanAnAcknowledgedCommand(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	edges := []*edgeNode{newEdge(s).awaitRelay(1), newEdge(s).awaitRelay(1)}
	m := s.NewMatch(obj{"name": "Friday"})
	// Both edges hold a frame, which the origin's pacing leaves behind at every join.
	standing := []*orderedStream{newOrderedStream(edges[0].Client, m.API("/stream")), newOrderedStream(edges[1].Client, m.API("/stream"))}
	const players = 20
	var seen int64
	for i := 1; i <= players; i++ {
		s.Join(m, fmt.Sprint("Player ", i))
		e := edges[i%2]
		want := fmt.Sprintf(`"players":%d,`, i)
		if i%4 < 2 {
			seen = apptest.Decode[struct{ Version int64 }](e.Get(m.API("/poll"), "", "If-None-Match", fmt.Sprintf(`W/"%d"`, seen)).OK(want)).Version
			continue
		}
		stream := e.Stream(m.API("/stream"), "Last-Event-ID", fmt.Sprint(seen))
		first := stream.Until("")
		stream.Close()
		if !strings.Contains(first.Data, want) {
			t.Fatalf("after join %d a stream began with %s", i, first.Data)
		}
		seen, _ = strconv.ParseInt(first.ID, 10, 64)
	}
	for _, stream := range standing {
		stream.until(fmt.Sprintf(`"players":%d,`, players))
	}
}

func TestPollsAtAnEdgeShareItsFetches(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	e := newEdge(s)
	m := s.NewMatch(obj{"name": "Friday"})
	const clients, polls = 60, 15
	began := time.Now()
	var polling sync.WaitGroup
	for range clients {
		polling.Go(func() {
			for range polls {
				if r, err := e.Try(http.MethodGet, m.API("/poll"), "", nil); err != nil || r.Status != http.StatusOK {
					t.Errorf("a poll got %d, %v", r.Status, err)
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
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	e := newEdge(s).awaitRelay(1)
	m := e.NewMatch(obj{"name": "Friday"})
	watching := newOrderedStream(e.Client, m.API("/stream"))
	s.Stop()
	for _, r := range []apptest.Response{e.Get(m.API("/poll"), ""), e.Get(m.API("/stream"), ""), e.Post(m.API("/start"), m.Token, nil)} {
		if r.Is(http.StatusServiceUnavailable, `"code":"unavailable"`).Header.Get("Retry-After") == "" {
			t.Errorf("%s has no Retry-After", r.Request)
		}
	}
	e.Get("/", "").Is(http.StatusServiceUnavailable, "<h1>One moment")
	e.Get("/healthz", "").OK()
	e.Get(templates.AssetURL("base.css"), "").OK()
	s.Start()
	e.Join(m, "Ada")
	watching.until(`"players":1`)
	e.awaitFrameByNATS(m)

	s.Stop()
	apptest.Eventually(t, "the edge to give up its streams", func() bool {
		s.Clock.Add(time.Minute)
		return e.metric("parlor_streams") == 0
	})
}

func TestAnEdgeFollowsAnOriginThatWasRestored(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	e := newEdge(s).awaitRelay(1)
	m := e.NewMatch(obj{"name": "Friday"})
	copied := t.TempDir()
	if _, err := eventstore.Backup(t.Context(), s.Options.Data, copied); err != nil {
		t.Fatal(err)
	}
	e.Join(m, "Ada", "Bob", "Cy")
	old := e.Stream(m.API("/stream"))
	s.Options.Data = copied
	s.Restart()
	apptest.Eventually(t, "the edge to notice", func() bool { return strings.Contains(e.logs.String(), "it was restored") })
	for fr, err := old.Next(); err == nil; fr, err = old.Next() {
		if !strings.Contains(fr.Data, `"players":3`) {
			t.Fatalf("an open stream went back to %s", fr.Data)
		}
	}
	watching := newOrderedStream(e.Client, m.API("/stream"))
	e.Join(m, "Dee")
	watching.until(`"players":1`)
}

func TestWhatAnEdgeTellsItsOrigin(t *testing.T) {
	t.Parallel()
	// This origin is of another build, and says what it was told.
	origin := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "%s%s %q %q %q", r.Host, r.RequestURI, r.Header["X-Forwarded-For"], r.Header["X-Forwarded-Proto"], r.Header["X-Forwarded-Host"])
	}))
	t.Cleanup(origin.Close)
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	elsewhere := func(o *app.Options) { o.Origin, _ = url.Parse(origin.URL) }
	claims := []string{"X-Forwarded-For", "192.0.2.1, 198.51.100.7", "X-Forwarded-Proto", "https", "X-Forwarded-Host", "games.example.org"}

	exposed := newEdge(s, elsewhere)
	exposed.Get("/a%2Fb?x=1;y", "", claims...).OK(strings.TrimPrefix(exposed.URL, "http://") + `/a%2Fb?x=1;y ["127.0.0.1"] ["https"] []`)
	exposed.Get("/static/00000000/live.js", "").OK("/static/00000000/live.js")
	exposed.Get("/api/democracy/poll", "").Is(http.StatusServiceUnavailable)

	balanced := newEdge(s, elsewhere, apptest.TrustLoopback)
	balanced.Get("/", "", claims...).OK(`["198.51.100.7"] ["https"] ["games.example.org"]`)
	if !strings.Contains(exposed.logs.String(), "--trusted-proxies") || strings.Contains(balanced.logs.String(), "--trusted-proxies") {
		t.Error("only the edge that ignores the headers should say so")
	}
}

func TestAnOriginSaysWhenItsEdgeIsNotTrusted(t *testing.T) {
	t.Parallel()
	for want, change := range map[int]func(*app.Options){0: apptest.TrustLoopback, 1: func(*app.Options) {}} {
		s := apptest.NewServer(t, viaNATS(newBroker(t).addr), change)
		e := newEdge(s, apptest.TrustLoopback)
		for range 3 {
			link := apptest.Decode[apptest.Match](e.Post("/api/newMatch", "", obj{"name": "Friday"}, "X-Forwarded-Proto", "https")).JoinAll
			if !strings.HasPrefix(link, "https://") {
				t.Errorf("with %d warnings due, the link is %s", want, link)
			}
		}
		if got := strings.Count(s.Logs.String(), "--trusted-proxies"); got != want {
			t.Errorf("%d warnings, want %d", got, want)
		}
	}
}

func TestAnEdgeThatIsItsOwnOriginSaysSo(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	s.Stop()
	e := newEdge(s, func(o *app.Options) { o.Addr = s.Options.Addr })
	e.Get("/api/democracy", "").Is(http.StatusServiceUnavailable)
	if !strings.Contains(e.logs.String(), "leads back to this edge") {
		t.Error("the log does not name the cause")
	}
}

func TestEdgesThatAreEachOthersOriginSaySo(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	s.Stop()
	one := newEdge(s)
	newEdge(s, func(o *app.Options) {
		o.Addr = s.Options.Addr
		o.Origin, _ = url.Parse(one.URL)
	})
	one.Get("/api/democracy", "").Is(http.StatusServiceUnavailable)
	if !strings.Contains(one.logs.String(), "leads back to this edge") {
		t.Error("the log does not name the cause")
	}
}

func TestAnEdgeDoesNotBlameItsOriginForABrokenUpload(t *testing.T) {
	t.Parallel()
	e := newEdge(apptest.NewServer(t, viaNATS(newBroker(t).addr)))
	conn, err := net.Dial("tcp", strings.TrimPrefix(e.URL, "http://"))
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
