// Package enginetest gives a test a real engine and log, on a clock that moves only when told to.
package enginetest

import (
	"context"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"parlor/domain"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// Harness is an engine on a log in a temporary folder. It is closed when its test ends.
type Harness struct {
	Engine *engine.Engine
	Store  *eventstore.Store
	Dir    string
	// Time is the engine's clock. A test may set it, unless it has called Serve.
	Time time.Time

	t testing.TB
}

// New starts a harness at a time. It fills in the config's Store and Now, and a seeded Rand if there is none.
func New(t testing.TB, start time.Time, cfg engine.Config) *Harness {
	t.Helper()
	h := &Harness{Dir: t.TempDir(), Time: start, t: t}
	var err error
	h.Store, err = eventstore.Open(h.Dir)
	h.check(err)
	t.Cleanup(func() { h.check(h.Store.Close()) })
	cfg.Store = h.Store
	cfg.Now = func() time.Time { return h.Time }
	if cfg.Rand == nil {
		cfg.Rand = rand.New(rand.NewPCG(1, 1)) //nolint:gosec // It must repeat.
	}
	h.Engine, err = engine.New(t.Context(), cfg)
	h.check(err)
	return h
}

func (h *Harness) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// Try runs requests together, with whatever is due by now. Some may be refused.
func (h *Harness) Try(requests ...engine.Request) []engine.Result {
	return h.Engine.Step(h.t.Context(), h.Time, requests...)
}

// DoAll is Try, but fails the test if a request is refused.
func (h *Harness) DoAll(requests ...engine.Request) []engine.Result {
	h.t.Helper()
	results := h.Try(requests...)
	for _, result := range results {
		h.check(result.Err)
	}
	return results
}

// Do runs one command, which must succeed, and returns its events.
func (h *Harness) Do(to engine.Ref, by domain.Viewer, cmd domain.Command) []domain.Event {
	h.t.Helper()
	return h.DoAll(engine.Request{To: to, By: by, Command: cmd})[0].Events
}

// Advance moves the clock on, and expires what is then due.
func (h *Harness) Advance(d time.Duration) {
	h.Time = h.Time.Add(d)
	h.Try()
}

// Serve runs the engine's loop until the test ends, for code that calls Engine.Do.
// The harness's other methods must not be used after it.
func (h *Harness) Serve() {
	// The test's own context ends before the cleanups of servers that still send commands.
	ctx, stop := context.WithCancel(context.Background())
	var loop sync.WaitGroup
	loop.Go(func() { h.Engine.Run(ctx) })
	h.t.Cleanup(func() {
		stop()
		loop.Wait()
	})
}

// View returns a game as one viewer sees it, or fails the test.
func View[V any](h *Harness, ref engine.Ref, viewer domain.Viewer) V {
	h.t.Helper()
	view, err := engine.View[V](h.t.Context(), h.Engine, ref, viewer)
	h.check(err)
	return view
}
