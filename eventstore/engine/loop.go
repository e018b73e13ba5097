package engine

import (
	"cmp"
	"context"
	"time"
)

const (
	// tick is the longest that the loop sleeps, and how often it tidies or retries a failed log.
	tick = time.Second
	// busyStepGap is the least time between steps while commands overlap or a deadline is
	// near. A commit costs much the same at any size, so fewer, fuller commits leave more
	// CPU for the requests. The choices and shapes benchmarks of parlor-bench measure it.
	busyStepGap = 10 * time.Millisecond
	// crowdStepGap replaces it after a step that answered crowdStep commands or more.
	crowdStepGap = 20 * time.Millisecond
	crowdStep    = 128
)

// Run serves Do until ctx ends, and finishes what is queued by then.
func (e *Engine) Run(ctx context.Context) {
	stop := ctx.Done()
	ctx = context.WithoutCancel(ctx)
	pulse := startPulse()
	defer pulse.stop()
	timer := time.NewTimer(0)
	defer timer.Stop()
	var tidiedAt time.Time
	for stop != nil || !e.idle() {
		select {
		case <-e.queue.nonEmpty:
		case j := <-e.decider.results:
			e.decider.accept(j)
		case <-timer.C:
		case <-stop:
			stop = nil // From now on the loop runs only until it is idle.
			e.queue.close()
		}
		now, calls := e.queue.drain()
		began := time.Now()
		e.watchdog.checkPulse(pulse)
		outcome := e.step(ctx, now, calls)
		// This goes before the replies. After them, a lone client's next command would look like an overlap.
		gap := e.gapAfter(outcome)
		e.reply()
		if gap > 0 && e.Waiting() < MaxBatch {
			timer.Reset(gap - time.Since(began))
			e.pause(timer)
		}
		if began.Sub(tidiedAt) >= tick {
			tidiedAt = began
			e.tidy(ctx)
		}
		if outcome.more || e.decider.hasDecided() {
			timer.Reset(0)
		} else {
			timer.Reset(e.untilNextStep())
		}
	}
}

// Step is Run for simulations, on a clock that the caller moves. It queues the requests, and
// takes the server's steps until nothing is left to do at now. Only the pauses and the tidying are left
// out, and jobs run one at a time. A family's requests are decided in order, and a few share one commit.
func (e *Engine) Step(ctx context.Context, now time.Time, requests ...Request) []Result {
	e.decider.serial = true
	defer func() { e.decider.serial = false }()
	now = e.watchdog.stepTime(toLogPrecision(now))
	calls := make([]call, len(requests))
	for i, req := range requests {
		c := &calls[i]
		c.lease, c.Err = e.loader.acquire(ctx, req.To)
		if c.Err != nil {
			continue
		}
		defer e.loader.endLease(c.lease)
		c.Request = req
		c.done = func() {} // The results are read once the steps are over.
		c.Arrived = toLogPrecision(cmp.Or(req.Arrived, now))
		if !e.queue.hasRoomFor(c) {
			e.stepUntilIdle(ctx, now)
		}
		c.Err = e.queue.push(c)
	}
	e.stepUntilIdle(ctx, now)
	results := make([]Result, len(calls))
	for i := range calls {
		results[i] = calls[i].Result
	}
	return results
}

func (e *Engine) stepUntilIdle(ctx context.Context, now time.Time) {
	for {
		_, calls := e.queue.drain()
		outcome := e.step(ctx, now, calls)
		e.reply()
		if !outcome.more {
			return
		}
	}
}

// idle reports whether every call has been answered, and every job finished.
func (e *Engine) idle() bool {
	return e.Waiting() == 0 && len(e.scheduler.syncs) == 0 && e.decider.idle() && e.committer.idle()
}

// gapAfter is the least time from the start of a step to the start of the next.
func (e *Engine) gapAfter(outcome stepOutcome) time.Duration {
	overlapping := len(e.answered)+e.Waiting() > 1
	switch {
	case !e.committer.idle():
		return 0
	case outcome.more && !outcome.startedJobs:
		return 0 // It only committed a slow job, and the calls behind that have waited long enough.
	case len(e.answered) >= crowdStep:
		return crowdStepGap
	case overlapping || e.untilNextStep() < busyStepGap:
		return busyStepGap
	}
	return 0
}

// pause waits for a timer, unless the queue fills or a slow job is decided first.
func (e *Engine) pause(timer *time.Timer) {
	select {
	case <-timer.C:
	case <-e.queue.filled:
	case j := <-e.decider.results:
		e.decider.accept(j)
	}
}

// untilNextStep is how long the loop may sleep if no call arrives.
func (e *Engine) untilNextStep() time.Duration {
	deadline := e.scheduler.deadlines.earliest()
	if e.watchdog.inOutage || deadline.IsZero() {
		return tick
	}
	return min(tick, deadline.Sub(e.Now()))
}

func (e *Engine) tidy(ctx context.Context) {
	e.residency.evictIdle()
	if !e.watchdog.inOutage {
		e.committer.tidy(ctx, e.Now())
	}
}
