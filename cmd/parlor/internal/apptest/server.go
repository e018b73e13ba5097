package apptest

import (
	"context"
	"log/slog"
	"net/netip"
	"sync"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/demo"
	"parlor/eventstore/engine"
)

// AdminToken is the operator's token on every test server.
const AdminToken = "the-operators-token-in-tests"

// Clock stands still until it is moved.
type Clock struct {
	mu  sync.Mutex
	now time.Time
}

// Now returns the clock's time.
func (c *Clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.now
}

// Add moves the clock. Server.Advance also waits for what becomes due.
func (c *Clock) Add(d time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now = c.now.Add(d)
}

// Server is the whole program on a free port, with real SQLite and a clock of its own.
type Server struct {
	*Client
	App     *app.App
	Options app.Options
	Clock   *Clock
	Logs    *Buffer
}

// NewServer starts a server, which stops with the test.
func NewServer(t testing.TB, changes ...func(*app.Options)) *Server {
	t.Helper()
	s := &Server{Clock: &Clock{now: time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC)}, Logs: &Buffer{}}
	s.Options = app.Options{Addr: FreeAddress(t), Data: t.TempDir(), AdminToken: AdminToken, MaxOpenMatches: engine.DefaultMaxOpen, Now: s.Clock.Now}
	for _, change := range changes {
		change(&s.Options)
	}
	s.Client = NewClient(t, "")
	s.Start()
	t.Cleanup(func() {
		s.Stop()
		if t.Failed() {
			t.Logf("the server's log:\n%s", s.Logs)
		}
	})
	return s
}

// Start starts a stopped server again, on the same port and data.
func (s *Server) Start() {
	s.T.Helper()
	AwaitPorts(s.T, s.Options.Addr)
	a, err := app.Start(context.Background(), s.Options, slog.New(slog.NewTextHandler(s.Logs, nil)))
	if err != nil {
		s.T.Fatal(err)
	}
	s.App, s.URL = a, a.URL
}

// Stop requires that the server stops cleanly.
func (s *Server) Stop() {
	s.T.Helper()
	s.HTTP.CloseIdleConnections()
	if err := s.App.Stop(); err != nil {
		s.T.Error(err)
	}
}

// Restart stops the server and starts it again.
func (s *Server) Restart() {
	s.T.Helper()
	s.Stop()
	s.Start()
}

// Advance moves the clock, and returns once all that became due has happened.
func (s *Server) Advance(d time.Duration) {
	s.T.Helper()
	s.Clock.Add(d)
	if err := s.App.Engine.Sync(); err != nil {
		s.T.Fatal(err)
	}
}

// TrustLoopback is the option that makes the test a trusted proxy.
func TrustLoopback(o *app.Options) {
	o.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
}

// NewDemoServer serves simulated history that ends at the test's clock.
func NewDemoServer(t *testing.T, days, players int) *Server {
	s := NewServer(t, func(o *app.Options) {
		if err := demo.Fill(t.Context(), o.Data, demo.Options{Days: days, Players: players, Matches: 1, Seed: 1, Now: o.Now()}); err != nil {
			t.Fatal(err)
		}
	})
	s.WaitForStats()
	return s
}

// WaitForStats returns once the statistics have taken in the whole log.
func (s *Server) WaitForStats() {
	s.T.Helper()
	if err := s.App.Stats.Wait(s.T.Context()); err != nil {
		s.T.Fatal(err)
	}
}
