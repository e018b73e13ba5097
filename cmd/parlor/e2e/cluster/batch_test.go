package cluster_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/http/batch"
)

// hop is a reverse proxy between an edge and its origin, which counts the POSTs that cross it.
type hop struct {
	batches atomic.Int64
	alone   atomic.Int64
	// refuses makes it answer batches as an origin of an older release does.
	refuses atomic.Bool
}

// newBatchingEdge starts an origin and an edge that trust loopback, with NATS down. The edge has seen
// a join and a move of the match, which is in its lobby with one player.
func newBatchingEdge(t *testing.T) (*apptest.Server, *edgeNode, *hop, apptest.Match) {
	t.Helper()
	b := newBroker(t)
	b.stop()
	s := apptest.NewServer(t, viaNATS(b.addr), apptest.TrustLoopback)
	origin, _ := url.Parse(s.URL)
	proxy := httputil.NewSingleHostReverseProxy(origin)
	h := &hop{}
	between := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == batch.Path && h.refuses.Load():
			http.NotFound(w, r)
			return
		case r.URL.Path == batch.Path:
			h.batches.Add(1)
		case r.Method == http.MethodPost:
			h.alone.Add(1)
		}
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(between.Close)
	e := newEdge(s, apptest.TrustLoopback, func(o *app.Options) { o.Origin, _ = url.Parse(between.URL) })
	m := e.NewMatch(obj{"name": "Friday"})
	e.Post("/join/"+m.Code, "", obj{"name": "Ada"}).OK()
	e.Post(strings.TrimPrefix(m.JoinAll, e.URL), "", "{").Is(http.StatusBadRequest)
	if r := e.Post(m.API("/choice"), "", nil).Is(http.StatusUnauthorized); r.Header.Get(batch.RouteHeader) != "" {
		t.Error("a visitor is told of batches")
	}
	h.alone.Store(0)
	return s, e, h, m
}

func TestACrowdJoinsAndMovesInBatches(t *testing.T) {
	t.Parallel()
	s, e, h, m := newBatchingEdge(t)
	const crowd = 100
	together := func(do func(i int)) {
		var all sync.WaitGroup
		for i := range crowd {
			all.Go(func() { do(i) })
		}
		all.Wait()
	}
	seats := make([]apptest.Seat, crowd)
	together(func(i int) { seats[i] = e.Join(m, fmt.Sprint("Guest ", i))[0] })
	s.Post(m.API("/start"), m.Token, nil).OK()
	together(func(i int) {
		if seats[i].Name != fmt.Sprint("Guest ", i) {
			t.Errorf("guest %d got the seat of %s", i, seats[i].Name)
		}
		if i%2 == 0 {
			e.Post(m.API("/choice"), seats[i].Token, obj{"round": 1, "choice": "rock"}).OK(`{"ok":true}`)
		} else {
			e.Post(m.API("/choice"), seats[i].Token, obj{"round": i + 1, "choice": "rock"}).Is(http.StatusConflict, fmt.Sprint(" ", i+1, " "))
		}
	})
	e.Get(m.API("/poll"), "").OK(`"chosen":50`)
	if h.alone.Load() != 0 || h.batches.Load() >= 2*crowd {
		t.Errorf("%d requests went alone, and there were %d batches", h.alone.Load(), h.batches.Load())
	}
}

func TestABatchedRequestIsAnsweredAsADirectOne(t *testing.T) {
	t.Parallel()
	s, e, h, m := newBatchingEdge(t)
	seat := s.Join(m, "Bob")[0]
	s.Post(m.API("/start"), m.Token, nil).OK()
	const rock, form = `{"round":1,"choice":"rock"}`, "application/x-www-form-urlencoded"
	key := strings.Repeat("k", 22)
	choice := m.API("/choice")
	join := "/join/" + m.Code
	for _, c := range []struct {
		path, token, body string
		headers           []string
		status            int
	}{
		{choice, seat.Token, rock, nil, 200},
		{choice, "", rock, []string{"Cookie", "parlor_seat_" + m.ID + "=" + seat.Token}, 200},
		{choice, "wrong", rock, nil, 401},
		{choice, seat.Token, `{"round":1,"choise":"rock"}`, nil, 400},
		{choice, seat.Token, `{"round":7,"choice":"rock"}`, []string{"Accept-Language", "de"}, 409},
		{choice + "?lang=de", seat.Token, `{"round":7,"choice":"rock"}`, nil, 409},
		{choice, seat.Token, rock, []string{"Origin", "https://elsewhere.example"}, 403},
		{"/api/matches/01ARZ3NDEKTSV4RRFFQ69G5FAV/choice", seat.Token, rock, nil, 404},
		{join, "", `{"name":"Cy"}`, []string{"Idempotency-Key", key}, 200},
		{join, "", `{"name":"Dee"}`, []string{"Idempotency-Key", key}, 409},
		{join, "", "name=Eve&key=" + key + "2", []string{"Content-Type", form, "X-Forwarded-Proto", "https"}, 303},
	} {
		want := s.Post(c.path, c.token, c.body, c.headers...).Is(c.status)
		got := e.Post(c.path, c.token, c.body, c.headers...).Is(c.status)
		want.Header.Del("Date")
		got.Header.Del("Date")
		if got.Body != want.Body || !reflect.DeepEqual(got.Header, want.Header) {
			t.Errorf("%s:\norigin %v %.200q\nedge   %v %.200q", want.Request, want.Header, want.Body, got.Header, got.Body)
		}
	}
	if h.alone.Load() != 0 {
		t.Errorf("%d requests went alone", h.alone.Load())
	}
}

func TestEachAddressInABatchHasItsOwnLimits(t *testing.T) {
	t.Parallel()
	_, e, _, m := newBatchingEdge(t)
	guessFrom := func(address string) apptest.Response {
		return e.Post(m.API("/choice"), "wrong", obj{"round": 1, "choice": "rock"}, "X-Forwarded-For", address)
	}
	for range 100 {
		guessFrom("192.0.2.1").Is(http.StatusUnauthorized)
	}
	if guessFrom("192.0.2.1").Is(http.StatusTooManyRequests).Header.Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
	guessFrom("192.0.2.2").Is(http.StatusUnauthorized)
}

func TestOnlyATrustedEdgeMaySendABatchAndOnlyOfListedRoutes(t *testing.T) {
	t.Parallel()
	s, e, h, m := newBatchingEdge(t)
	batchOf := func(path, body string) string {
		request := batch.Request{Target: path, Header: []batch.Field{{Name: "Authorization", Value: "Bearer " + m.Token}}, Body: []byte(body)}
		return string(request.Append(nil))
	}
	join := batchOf("/join/"+m.Code, `{"name":"Bob"}`)
	for _, path := range []string{batch.Path, batch.Path + "/", "/edge/%62atch?a", "//edge/./batch"} {
		e.Post(path, "", join).Is(http.StatusNotFound)
	}
	if crossed := h.batches.Load() + h.alone.Load(); crossed != 0 {
		t.Errorf("the edge passed on %d of a visitor's batches", crossed)
	}
	s.Post(batch.Path, "", join, "X-Forwarded-For", "192.0.2.1").Is(http.StatusNotFound) // as a trusted proxy passes it on
	s.Post(batch.Path, "", join+"?").Is(http.StatusBadRequest, "not a batch")
	s.Post(batch.Path, "", batchOf(m.API("/cancel"), "")+batchOf(batch.Path, join)).OK()
	s.Get(m.API(""), "").OK(`"players":1,`, `"phase":"lobby"`)
	s.Post(batch.Path, "", join).OK(`"name":"Bob"`)

	wary := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	wary.Post(batch.Path, "", join).Is(http.StatusNotFound)
	untrusted := newEdge(wary)
	untrusted.Join(untrusted.NewMatch(obj{"name": "Friday"}), "Ada", "Bob")
}

func TestAnEdgeSendsAloneWhatItsOriginDoesNotTakeInBatches(t *testing.T) {
	t.Parallel()
	s, e, h, m := newBatchingEdge(t)
	h.refuses.Store(true)
	e.Join(m, "Bob", "Cy")
	h.refuses.Store(false)
	e.Join(m, "Dee")
	if h.alone.Load() != 2 || h.batches.Load() != 1 {
		t.Errorf("%d requests went alone, and there were %d batches", h.alone.Load(), h.batches.Load())
	}
	s.Get(m.API(""), "").OK(`"players":4,`)

	s.Stop()
	e.Post(m.JoinAll, "", obj{"name": "Eve"}).Is(http.StatusServiceUnavailable, `"code":"unavailable"`)
	s.Start()
	e.Join(m, "Eve")
}
