package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"parlor/eventstore/engine"
)

const adminToken = "the-operators-token-in-tests"

// patience bounds every wait. Passing tests never use it up.
const patience = 45 * time.Second

// clock stands still until it is moved.
type clock struct {
	mu  sync.Mutex
	now time.Time
}

func (c *clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

func (c *clock) add(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(d)
}

// safeBuffer collects what a server logs.
type safeBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *safeBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *safeBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.String()
}

// client talks to a server at url, in this process or another.
type client struct {
	t    testing.TB
	url  string
	http *http.Client
}

func newClient(t testing.TB, url string) *client {
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	t.Cleanup(transport.CloseIdleConnections)
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client{t: t, url: url, http: &http.Client{Transport: transport, CheckRedirect: noRedirects}}
}

// server is the whole program on a free port, with real SQLite and a clock of its own.
type server struct {
	*client
	app     *app
	options options
	clock   *clock
	logs    *safeBuffer
}

func newServer(t testing.TB, changes ...func(*options)) *server {
	t.Helper()
	s := &server{clock: &clock{now: time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC)}, logs: &safeBuffer{}}
	s.options = options{addr: "127.0.0.1:0", data: t.TempDir(), adminToken: adminToken, maxOpenMatches: engine.DefaultMaxOpen, now: s.clock.Now}
	for _, change := range changes {
		change(&s.options)
	}
	s.client = newClient(t, "")
	s.start()
	t.Cleanup(func() {
		s.stop()
		if t.Failed() {
			t.Logf("the server's log:\n%s", s.logs)
		}
	})
	return s
}

// start starts a stopped server again, on the same port and data.
func (s *server) start() {
	s.t.Helper()
	a, err := start(context.Background(), s.options, slog.New(slog.NewTextHandler(s.logs, nil)))
	if err != nil {
		s.t.Fatal(err)
	}
	s.app, s.url = a, a.url
	_, s.options.addr, _ = strings.Cut(a.url, "://")
}

func (s *server) stop() {
	s.t.Helper()
	s.http.CloseIdleConnections()
	if err := s.app.stop(); err != nil {
		s.t.Error(err)
	}
}

func (s *server) restart() {
	s.t.Helper()
	s.stop()
	s.start()
}

// advance moves the clock, and returns once all that became due has happened.
func (s *server) advance(d time.Duration) {
	s.t.Helper()
	s.clock.add(d)
	if err := s.app.engine.Sync(); err != nil {
		s.t.Fatal(err)
	}
}

// obj is a JSON object to send.
type obj = map[string]any

type response struct {
	t      testing.TB
	what   string
	status int
	header http.Header
	body   string
}

// try sends a request to a path or a whole URL. A string body goes as it is,
// any other as JSON. Headers are pairs of a name and a value. It is safe off
// the test's goroutine.
func (c *client) try(method, path, token string, body any, headers ...string) (response, error) {
	text, raw := body.(string)
	if !raw && body != nil {
		data, err := json.Marshal(body)
		if err != nil {
			return response{}, err
		}
		text, headers = string(data), append([]string{"Content-Type", "application/json"}, headers...)
	}
	if strings.HasPrefix(path, "/") {
		path = c.url + path
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, method, path, strings.NewReader(text))
	if err != nil {
		return response{}, err
	}
	if token != "" {
		req.Header.Set("Authorization", "Bearer "+token)
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := c.http.Do(req)
	if err != nil {
		return response{}, err
	}
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	return response{t: c.t, what: method + " " + path, status: res.StatusCode, header: res.Header, body: string(data)}, err
}

func (c *client) do(method, path, token string, body any, headers ...string) response {
	c.t.Helper()
	r, err := c.try(method, path, token, body, headers...)
	if err != nil {
		c.t.Fatal(err)
	}
	return r
}

func (c *client) get(path, token string, headers ...string) response {
	c.t.Helper()
	return c.do(http.MethodGet, path, token, nil, headers...)
}

func (c *client) post(path, token string, body any, headers ...string) response {
	c.t.Helper()
	return c.do(http.MethodPost, path, token, body, headers...)
}

// is requires a status, and texts that the body must have.
func (r response) is(status int, texts ...string) response {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("%s: status %d, want %d: %.600s", r.what, r.status, status, r.body)
	}
	for _, text := range texts {
		if !strings.Contains(r.body, text) {
			r.t.Fatalf("%s: no %q in %.3000s", r.what, text, r.body)
		}
	}
	return r
}

func (r response) ok(texts ...string) response {
	r.t.Helper()
	return r.is(http.StatusOK, texts...)
}

func (r response) lacks(texts ...string) response {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.body, text) {
			r.t.Fatalf("%s: %q must not be in %.3000s", r.what, text, r.body)
		}
	}
	return r
}

// decode reads the JSON of a successful response.
func decode[T any](r response) (value T) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.ok().body), &value); err != nil {
		r.t.Fatalf("%s: %v in %.600s", r.what, err, r.body)
	}
	return value
}

// hosted is the reply to newMatch.
type hosted struct{ Token, Control, JoinAll, ID, Code, Screen string }

// api is the path of the match's view, or of a route below it.
func (m hosted) api(route string) string { return "/api/matches/" + m.ID + route }

// seat is the reply to a join.
type seat struct{ PlayerID, Token, Name, MatchID, RecoveryCode string }

func (c *client) newMatch(body obj) hosted {
	c.t.Helper()
	return decode[hosted](c.post("/api/newMatch", "", body))
}

func (c *client) join(m hosted, names ...string) []seat {
	c.t.Helper()
	seats := make([]seat, len(names))
	for i, name := range names {
		seats[i] = decode[seat](c.post(m.JoinAll, "", obj{"name": name}))
	}
	return seats
}

// playRound has each seat make the choice at its index; "" makes none.
func (c *client) playRound(m hosted, round int, seats []seat, choices ...string) {
	c.t.Helper()
	for i, choice := range choices {
		if choice != "" {
			c.post(m.api("/choice"), seats[i].Token, obj{"round": round, "choice": choice}).ok()
		}
	}
}

// frame is one event of a stream.
type frame struct{ id, data string }

// frames is an open stream. It ends with the test, or after patience.
type frames struct {
	t     testing.TB
	lines *bufio.Reader
	close func()
}

func (c *client) stream(path string, headers ...string) *frames {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 3*patience)
	c.t.Cleanup(cancel)
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, c.url+path, nil)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := c.http.Do(req) //nolint:bodyclose // Cancelling closes it.
	if err != nil {
		c.t.Fatal(err)
	}
	if res.StatusCode != http.StatusOK || res.Header.Get("Content-Type") != "text/event-stream" || res.Header.Get("X-Accel-Buffering") != "no" {
		c.t.Fatalf("GET %s: status %d, headers %v", path, res.StatusCode, res.Header)
	}
	return &frames{t: c.t, lines: bufio.NewReader(res.Body), close: cancel}
}

// read is safe off the test's goroutine.
func (f *frames) read() (fr frame, err error) {
	for {
		line, err := f.lines.ReadString('\n')
		if err != nil || line == "\n" {
			return fr, err
		}
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); field {
		case "id":
			fr.id = value
		case "data":
			fr.data = value
		}
	}
}

// until returns the first frame that has a text; with "" the very next.
func (f *frames) until(text string) frame {
	f.t.Helper()
	for {
		fr, err := f.read()
		if err != nil {
			f.t.Fatalf("the stream ended before a frame with %q: %v", text, err)
		}
		if strings.Contains(fr.data, text) {
			return fr
		}
	}
}

// eventually waits for something that happens in the background.
func eventually(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}
