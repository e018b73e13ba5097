package engine

import (
	"context"
	"maps"
	"slices"
	"time"
)

// Step runs the loop until it has nothing left to do at now, for simulations. It
// decides each family's requests in order, and most often commits once.
func (e *Engine) Step(ctx context.Context, now time.Time, requests ...Request) []Result {
	now = toLogPrecision(now)
	all := make([]call, len(requests))
	var calls []*call
	for i, req := range requests {
		c := &all[i]
		c.lease, c.Err = e.acquire(ctx, req.To)
		if c.Err != nil {
			continue
		}
		defer e.endLease(c.lease)
		c.Request = req
		calls = append(calls, c)
		if req.Arrived.IsZero() {
			// The step's time may be ahead of now, if the clock slipped back. The job lowers this to it.
			c.Arrived = now.Add(jumpLimit)
		}
		c.Arrived = toLogPrecision(c.Arrived)
		c.done.Add(1)
		e.countWaiting(c.family, 1)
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

// step gives a job to each family that needs one, and stores the jobs that are
// decided. It reports whether another step has something to do at once.
func (e *Engine) step(ctx context.Context, now time.Time, calls []*call, inline bool) (more bool) {
	if back := e.lastStep.Sub(now); back > jumpLimit {
		e.Interrupt()
	} else if back > 0 {
		now = e.lastStep
	}
	e.lastStep = now
	for _, c := range calls {
		if c.family == nil {
			e.countWaiting(nil, -1)
			e.syncs = append(e.syncs, c)
			continue
		}
		c.family.backlog = append(c.family.backlog, c)
		e.markReady(c.family)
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
		e.failing = true
		e.interrupted = true
		e.failedAt = time.Now()
		e.refuseAll()
		return false
	}
	more = finished && len(e.ready) > 0 || len(e.unwritten)+len(e.large) > 0 || e.deadlines.due(now) != nil
	if !more && e.running == 0 {
		e.answered = append(e.answered, e.syncs...)
		e.syncs = nil
	}
	return more
}

func (e *Engine) reply() {
	for _, c := range e.answered {
		c.done.Done()
	}
	e.answered = nil
}

func (e *Engine) markReady(f *family) {
	if !f.ready {
		f.ready = true
		e.retain(f)
		e.ready = append(e.ready, f)
	}
}

// markDue finds the families that need a job although no command waits for them.
func (e *Engine) markDue(now time.Time) {
	if e.interrupted {
		e.interrupted = false
		for _, id := range slices.Sorted(maps.Keys(e.open)) {
			if f := e.open[id]; !f.parked || f.busy || isDue(f.due, now) {
				f.interrupted = true
				e.markReady(f)
			}
		}
	}
	for f := e.deadlines.due(now); f != nil; f = e.deadlines.due(now) {
		e.deadlines.set(f, time.Time{})
		e.markReady(f)
	}
}

// runJobs starts a job for each family that is ready and has none.
func (e *Engine) runJobs(ctx context.Context, now time.Time, inline bool) {
	share := e.fairShare()
	started := map[*job]bool{}
	e.ready = slices.DeleteFunc(e.ready, func(f *family) bool {
		if f.busy || f.locked.Load() {
			return false
		}
		if inline {
			share = len(f.backlog)
		}
		j := &job{Engine: e, ctx: ctx, family: f, now: now, inline: inline}
		if !j.take(share) {
			return false
		}
		e.running++
		if inline {
			j.play()
			e.collect(j)
		} else {
			started[j] = true
			go func() {
				j.play()
				e.decided <- j
			}()
		}
		f.ready = false // The job keeps the list's reference.
		return true
	})
	e.awaitJobs(e.patience, started)
}

// fairShare is the most calls that a family may have in this step. Short backlogs
// are taken whole, and the long ones share the rest of MaxBatch.
func (e *Engine) fairShare() int {
	if e.Waiting() <= MaxBatch {
		return MaxBatch
	}
	var lengths []int
	for _, f := range e.ready {
		if !f.busy {
			lengths = append(lengths, len(f.backlog))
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

// take gives a job the first calls of its family's backlog. It stops at a call
// whose receipt another job may be making, and reports false if that is the first.
func (j *job) take(limit int) bool {
	f := j.family
	n := 0
	for ; n < min(limit, len(f.backlog)); n++ {
		if once := f.backlog[n].Once; once != nil {
			if other := j.keys[string(once.lookup)]; other != nil && other != j {
				break
			}
			j.keys[string(once.lookup)] = j
		}
	}
	if n == 0 && len(f.backlog) > 0 {
		return false
	}
	j.calls = f.backlog[:n:n]
	f.backlog = f.backlog[n:]
	j.caughtUp = len(f.backlog) == 0
	if j.caughtUp {
		f.backlog = nil
	}
	j.countWaiting(f, -n)
	j.restart = f.interrupted
	j.reread = f.stale
	f.busy = true
	f.interrupted = false
	f.stale = false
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
			case j := <-e.decided:
				delete(started, j)
				e.collect(j)
			case <-timer.C:
				started = nil
			}
		}
	}
	for len(e.decided) > 0 {
		e.collect(<-e.decided)
	}
}

func (e *Engine) collect(j *job) {
	e.running--
	if j.slices != nil {
		e.large = append(e.large, j)
	} else {
		e.unwritten = append(e.unwritten, j)
	}
}
