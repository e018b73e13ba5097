package engine

import (
	"context"
	"maps"
	"slices"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// Step is one turn of the loop, for simulations: it expires what is due at
// now, decides the requests in order, and commits once.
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
	e.step(ctx, stored(now), calls)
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
	if back := e.last.Sub(now); back > jumpLimit {
		e.Interrupt()
	} else if back > 0 {
		now = e.last
	}
	e.last = now
	if e.failing {
		// Deciding first would mean reloading every touched stream at each try.
		if e.realTime && time.Since(e.failedAt) < tick || e.cfg.Store.Probe(ctx) != nil {
			refuseAll(calls, errNotSaved)
			return
		}
		e.failing = false
		e.cfg.Log.Info("the log can be written again")
	}
	t := &turn{Engine: e, ctx: ctx, now: now, batch: eventstore.Batch{Events: e.entries[:0]}}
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
		e.fail()
		refuseAll(calls, errNotSaved)
	}
	for _, s := range t.touched {
		t.finish(s, err == nil)
	}
	if clear(t.batch.Events); cap(t.batch.Events) <= 2*MaxBatch {
		e.entries = t.batch.Events
	}
}

// fail begins an outage. It lasts a tick at least, so that a disk with room for
// the probe but not for a batch does not have streams reloaded without pause.
func (e *Engine) fail() { e.failing, e.interrupted, e.failedAt = true, true, time.Now() }

// refuseAll also replaces other refusals, which may rest on state that was never stored.
func refuseAll(calls []*call, err error) {
	for _, c := range calls {
		c.Result = Result{Err: err}
	}
}

func (t *turn) commit(commands int) error {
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

// finish publishes a stream, or forgets what could not be stored, and lets readers in.
func (t *turn) finish(s *stream, committed bool) {
	switch {
	case !s.changed || s.quarantined:
	case !committed:
		s.loaded.Store(false)
	default:
		_ = t.guard(s, func() { t.cfg.Publish(s.game, t.now) })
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
	s.touched, s.changed, s.expiries = false, false, 0
	s.mu.Unlock()
	t.mu.Lock()
	s.kept = open || s.quarantined
	t.mu.Unlock()
	t.release(s)
}
