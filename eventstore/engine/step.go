package engine

import (
	"context"
	"maps"
	"slices"
	"time"
)

// Step runs the loop until it has nothing left to do at now, for simulations. It
// decides each stream's requests in order, and most often commits once.
func (e *Engine) Step(ctx context.Context, now time.Time, requests ...Request) []Result {
	now = toLogPrecision(now)
	all := make([]call, len(requests))
	var calls []*call
	for i, req := range requests {
		c := &all[i]
		if c.stream, c.Err = e.acquire(ctx, req.To); c.Err != nil {
			continue
		}
		defer e.release(c.stream)
		if c.Request, calls = req, append(calls, c); req.Arrived.IsZero() {
			c.Arrived = now.Add(jumpLimit) // A job holds it to the step's time, which a slip of the clock may leave ahead.
		}
		c.Arrived = toLogPrecision(c.Arrived)
		c.done.Add(1)
		e.countWaiting(c.stream, 1)
	}
	for more := true; more; calls = nil {
		more = e.step(ctx, now, calls, true)
		e.reply()
	}
	results := make([]Result, len(all))
	for i := range all {
		results[i] = all[i].Result
	}
	return results
}

// Interrupt makes the next step begin as it would after a restart. Only
// whoever calls Step may call it.
func (e *Engine) Interrupt() { e.interrupted = true }

// step gives a job to each stream that needs one, and stores the jobs that are
// decided. It reports whether another step has something to do at once.
func (e *Engine) step(ctx context.Context, now time.Time, calls []*call, inline bool) (more bool) {
	if back := e.lastStep.Sub(now); back > jumpLimit {
		e.Interrupt()
	} else if back > 0 {
		now = e.lastStep
	}
	e.lastStep = now
	for _, c := range calls {
		if c.stream == nil {
			e.countWaiting(nil, -1)
			e.syncs = append(e.syncs, c)
			continue
		}
		c.stream.backlog = append(c.stream.backlog, c)
		e.markReady(c.stream)
	}
	if e.failing && !e.endOutage(ctx) {
		e.awaitJobs(0, nil)
		e.refuseAll()
		return false
	}
	e.markDue(now)
	e.runJobs(ctx, now, inline)
	finished, err := e.store(ctx, inline)
	if err != nil {
		e.failing, e.interrupted, e.failedAt = true, true, time.Now()
		e.refuseAll()
		return false
	}
	more = finished && len(e.ready) > 0 || len(e.unwritten)+len(e.large) > 0 || e.deadlines.due(now) != nil
	if !more && e.running == 0 {
		e.answered, e.syncs = append(e.answered, e.syncs...), nil
	}
	return more
}

func (e *Engine) reply() {
	for _, c := range e.answered {
		c.done.Done()
	}
	e.answered = nil
}

func (e *Engine) markReady(s *stream) {
	if !s.ready {
		s.ready, e.ready = true, append(e.ready, e.retain(s.id))
	}
}

// markDue finds the streams that need a job although no command waits for them.
func (e *Engine) markDue(now time.Time) {
	if e.interrupted {
		e.interrupted = false
		for _, id := range slices.Sorted(maps.Keys(e.open)) {
			if s := e.open[id]; !s.parked || s.busy || isDue(s.due, now) {
				s.interrupted = true
				e.markReady(s)
			}
		}
	}
	for s := e.deadlines.due(now); s != nil; s = e.deadlines.due(now) {
		e.deadlines.set(s, time.Time{})
		e.markReady(s)
	}
}

// runJobs starts a job for each stream that is ready and has none.
func (e *Engine) runJobs(ctx context.Context, now time.Time, inline bool) {
	share, started := e.fairShare(), map[*job]bool{}
	e.ready = slices.DeleteFunc(e.ready, func(s *stream) bool {
		if s.busy || s.locked.Load() {
			return false
		}
		if inline {
			share = len(s.backlog)
		}
		t := &job{Engine: e, ctx: ctx, stream: s, now: now, inline: inline}
		if !t.take(share) {
			return false
		}
		if e.running++; inline {
			t.play()
			e.collect(t)
		} else {
			started[t] = true
			go func() {
				t.play()
				e.decided <- t
			}()
		}
		s.ready = false // The job keeps the list's reference.
		return true
	})
	e.awaitJobs(e.patience, started)
}

// fairShare is the most calls that a stream may have in this step. Short backlogs
// are taken whole, and the long ones share the rest of MaxBatch.
func (e *Engine) fairShare() int {
	if e.Waiting() <= MaxBatch {
		return MaxBatch
	}
	var lengths []int
	for _, s := range e.ready {
		if !s.busy {
			lengths = append(lengths, len(s.backlog))
		}
	}
	slices.Sort(lengths)
	left := MaxBatch
	for i, length := range lengths {
		if share := left / (len(lengths) - i); length > share {
			return max(1, share)
		}
		left -= length
	}
	return MaxBatch
}

// take gives a job the first calls of its stream's backlog. It stops at a call
// whose receipt another job may be making, and reports false if that is the first.
func (t *job) take(limit int) bool {
	s, n := t.stream, 0
	for ; n < min(limit, len(s.backlog)); n++ {
		if once := s.backlog[n].Once; once != nil {
			if other := t.keys[string(once.lookup)]; other != nil && other != t {
				break
			}
			t.keys[string(once.lookup)] = t
		}
	}
	if n == 0 && len(s.backlog) > 0 {
		return false
	}
	t.calls, s.backlog = s.backlog[:n:n], s.backlog[n:]
	if t.caughtUp = len(s.backlog) == 0; t.caughtUp {
		s.backlog = nil
	}
	t.countWaiting(s, -n)
	t.restart, t.reread = s.interrupted, s.stale
	s.busy, s.interrupted, s.stale = true, false, false
	return true
}

// awaitJobs collects the jobs that are decided, and waits a while for those just started.
func (e *Engine) awaitJobs(patience time.Duration, started map[*job]bool) {
	if len(started) > 0 {
		e.startedAt = time.Now()
		timer := time.NewTimer(patience)
		defer timer.Stop()
		for len(started) > 0 {
			select {
			case t := <-e.decided:
				delete(started, t)
				e.collect(t)
			case <-timer.C:
				started = nil
			}
		}
	}
	for len(e.decided) > 0 {
		e.collect(<-e.decided)
	}
}

func (e *Engine) collect(t *job) {
	if e.running--; t.slices != nil {
		e.large = append(e.large, t)
	} else {
		e.unwritten = append(e.unwritten, t)
	}
}
