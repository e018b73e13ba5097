// Package sim runs a real engine and log on a clock that moves only when told to.
// The demo, the benchmarks' histories and the tests all play through it.
package sim

import (
	"context"
	"errors"
	"fmt"
	"time"

	"parlor/domain"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// Harness is an engine without its loop. It runs nothing after its first
// failure, so a script need only check Err in its loops and at its end.
type Harness struct {
	Engine *engine.Engine
	Store  *eventstore.Store
	Dir    string
	// Time is the engine's clock. A script sets it.
	Time time.Time

	ctx context.Context //nolint:containedctx // It is the life of one script.
	err error
}

// Open starts a harness on a data folder, at a time. It fills in the config's Store, and Now
// unless the script keeps a clock of its own.
func Open(ctx context.Context, dir string, start time.Time, cfg engine.Config) (*Harness, error) {
	store, err := eventstore.Open(dir)
	if err != nil {
		return nil, err
	}
	h := &Harness{Store: store, Dir: dir, Time: start, ctx: ctx}
	cfg.Store = store
	if cfg.Now == nil {
		cfg.Now = func() time.Time { return h.Time }
	}
	h.Engine, err = engine.New(ctx, cfg)
	if err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return h, nil
}

// Close closes the log.
func (h *Harness) Close() error { return h.Store.Close() }

// Err returns the first failure.
func (h *Harness) Err() error { return h.err }

// Fail records an error, unless it is nil or not the first.
func (h *Harness) Fail(err error) {
	if h.err == nil && err != nil {
		h.err = fmt.Errorf("simulating %s: %w", h.Time.Format(time.DateTime), err)
	}
}

// Try runs requests together, with whatever is due by now. Some may be refused.
// It returns nil after a failure.
func (h *Harness) Try(requests ...engine.Request) []engine.Result {
	h.Fail(h.ctx.Err())
	if h.err != nil {
		return nil
	}
	return h.Engine.Step(h.ctx, h.Engine.Now(), requests...)
}

// Step is Try, but a refusal is a failure.
func (h *Harness) Step(requests ...engine.Request) []engine.Result {
	results := h.Try(requests...)
	for _, result := range results {
		h.Fail(result.Err)
	}
	if h.err != nil {
		return nil
	}
	return results
}

// Advance moves the clock on, and expires what is then due.
func (h *Harness) Advance(d time.Duration) {
	h.Time = h.Time.Add(d)
	h.Try()
}

// View returns a game as one viewer sees it. If it cannot, the harness fails and the view is zero.
func View[V any](h *Harness, ref engine.Ref, viewer domain.Viewer) V {
	view, err := engine.View[V](h.ctx, h.Engine, ref, viewer)
	h.Fail(err)
	return view
}
