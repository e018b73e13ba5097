// Package enginetest gives a test a real engine and log, on a clock that moves only when told to.
package enginetest

import (
	"context"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"parlor/domain"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/sim"
)

// Harness is a sim.Harness in a temporary folder, whose failures are its test's. It is closed when the test ends.
type Harness struct {
	*sim.Harness

	t testing.TB
}

// New starts a harness at a time. It fills in the config's Store and Now, and a seeded Rand if there is none.
func New(t testing.TB, start time.Time, cfg engine.Config) *Harness {
	t.Helper()
	if cfg.Rand == nil {
		cfg.Rand = rand.New(rand.NewPCG(1, 1)) //nolint:gosec // It must repeat.
	}
	opened, err := sim.Open(t.Context(), t.TempDir(), start, cfg)
	if err != nil {
		t.Fatal(err)
	}
	h := &Harness{Harness: opened, t: t}
	t.Cleanup(func() {
		h.check(h.Close())
		if !t.Failed() {
			h.check(h.Err())
		}
	})
	return h
}

func (h *Harness) check(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

// DoAll is Try, but fails the test if a request is refused.
func (h *Harness) DoAll(requests ...engine.Request) []engine.Result {
	h.t.Helper()
	results := h.Step(requests...)
	h.check(h.Err())
	return results
}

// Do runs one command, which must succeed, and returns its events.
func (h *Harness) Do(to engine.Ref, by domain.Viewer, cmd domain.Command) []domain.Event {
	h.t.Helper()
	return h.DoAll(engine.Request{To: to, By: by, Command: cmd})[0].Events
}

// Serve runs the engine's loop until the test ends, for code that calls Engine.Do.
// The harness's other methods must not be used after it, nor its Time set.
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
	view := sim.View[V](h.Harness, ref, viewer)
	h.check(h.Err())
	return view
}
