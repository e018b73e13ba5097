package engine

import (
	"context"
	"maps"
	"slices"
	"time"

	"parlor/domain"
)

// Step runs one step of the loop, for simulations: it expires what is due at now,
// decides the requests in order, and commits once.
func (e *Engine) Step(ctx context.Context, now time.Time, requests ...Request) []Result {
	all := make([]call, len(requests))
	var calls []*call
	for i, req := range requests {
		c := &all[i]
		if c.stream, c.Err = e.acquire(ctx, req.To); c.Err == nil {
			c.Request, calls = req, append(calls, c)
			defer e.release(c.stream)
		}
	}
	e.step(ctx, toLogPrecision(now), calls)
	results := make([]Result, len(all))
	for i := range all {
		results[i] = all[i].Result
	}
	return results
}

// Interrupt makes the next step begin as it would after a restart. Only
// whoever calls Step may call it.
func (e *Engine) Interrupt() { e.interrupted = true }

func (e *Engine) step(ctx context.Context, now time.Time, calls []*call) {
	if back := e.lastStep.Sub(now); back > jumpLimit {
		e.Interrupt()
	} else if back > 0 {
		now = e.lastStep
	}
	e.lastStep = now
	if e.failing {
		// Probe before deciding: each failed commit forces its streams to be loaded again.
		if e.realTime && time.Since(e.failedAt) < tick || e.cfg.Store.Probe(ctx) != nil {
			refuseAll(calls, errNotSaved)
			return
		}
		e.failing = false
		e.cfg.Log.Info("the log can be written again")
	}
	t := &transaction{Engine: e, ctx: ctx, now: now}
	if e.interrupted {
		e.interrupted = false
		for _, id := range slices.Sorted(maps.Keys(e.open)) {
			t.run(&call{stream: e.open[id], Request: Request{Command: domain.Interrupted{}}})
		}
	}
	t.expire()
	for _, c := range calls {
		if c.stream != nil {
			t.run(c)
			t.expire()
		}
	}
	err := t.commit(len(calls))
	if err != nil {
		e.cfg.Log.Error("cannot write the log; commands are refused until it can be written", "error", err)
		e.beginOutage()
		refuseAll(calls, errNotSaved)
	}
	for _, s := range t.locked {
		t.finish(s, err == nil)
	}
}

// beginOutage makes steps refuse commands until the log works again. That lasts at
// least a tick, or a disk with room for the probe but not for a batch would have its
// streams reloaded without pause.
func (e *Engine) beginOutage() { e.failing, e.interrupted, e.failedAt = true, true, time.Now() }

// refuseAll also replaces other refusals, which may rest on state that was never stored.
func refuseAll(calls []*call, err error) {
	for _, c := range calls {
		c.Result = Result{Err: err}
	}
}

func (t *transaction) commit(commands int) error {
	if t.batch.Empty() {
		return nil
	}
	began := time.Now()
	head, err := t.cfg.Store.Commit(t.ctx, &t.batch)
	if err == nil {
		t.cfg.Committed(Commit{Head: head, Events: len(t.batch.Events), Commands: commands, Took: time.Since(began)})
	}
	return err
}

// finish publishes a changed stream, or unloads it if the commit failed, and unlocks
// it.
func (t *transaction) finish(s *stream, committed bool) {
	switch {
	case !s.changed || s.quarantined:
	case !committed:
		s.loaded.Store(false)
	default:
		_ = t.catchPanic(s, func() { t.cfg.Publish(s.game, t.now) })
	}
	// A stream that could not be stored stays as open as it was before.
	open := t.open[s.id] != nil
	if committed && s.changed {
		open = s.info.Ending == ""
	}
	if open {
		t.open[s.id] = s
	} else {
		delete(t.open, s.id)
	}
	if !open || s.quarantined {
		t.deadlines.set(s, time.Time{})
	}
	s.locked, s.changed, s.expiries = false, false, 0
	s.mu.Unlock()
	t.mu.Lock()
	s.pinned = open || s.quarantined
	t.mu.Unlock()
	t.release(s)
}
