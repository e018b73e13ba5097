package engine

import (
	"context"
	"time"
)

const (
	// tick is the longest that the loop sleeps, and how often it tidies or retries a
	// failed log.
	tick = time.Second
	// stallLimit is the longest gap between steps that is not an outage.
	stallLimit = 5 * time.Second
	// jumpLimit is the most that the clock may slip without being an outage.
	jumpLimit = time.Second
	// busyStepGap is the least time between steps while commands overlap or a deadline is
	// near. A commit costs much the same at any size, so fewer, fuller commits leave more
	// CPU for the requests. The choices and shapes benchmarks of parlor-bench measure it.
	busyStepGap = 10 * time.Millisecond
)

// Run serves Do until ctx ends, and finishes what is queued by then.
func (e *Engine) Run(ctx context.Context) {
	work := context.WithoutCancel(ctx)
	timer := time.NewTimer(0)
	defer timer.Stop()
	previous, tidied := time.Now(), time.Time{}
	for !e.closed || len(e.queue) > 0 {
		var calls []*call
		select {
		case c := <-e.queue:
			calls = append(calls, c)
		case <-timer.C:
		case <-ctx.Done():
			e.closeQueue()
		}
		for len(calls) < MaxBatch && len(e.queue) > 0 {
			calls = append(calls, <-e.queue)
		}
		now := time.Now()
		if e.realTime && stalledOrJumped(now.Sub(previous), now.Round(0).Sub(previous.Round(0))) {
			e.Interrupt()
		}
		previous = now
		e.step(work, e.Now(), calls)
		busy := len(calls)+len(e.queue) > 1 || e.untilNextStep() < busyStepGap
		for _, c := range calls {
			c.done.Done()
		}
		if busy && len(e.queue) < MaxBatch {
			time.Sleep(busyStepGap - time.Since(now))
		}
		if now.Sub(tidied) >= tick {
			tidied = now
			e.tidy(work)
		}
		timer.Reset(e.untilNextStep())
	}
}

// stalledOrJumped reports whether the process stood still, or the wall clock was
// set, given the time that passed by the monotonic clock and by the wall clock.
func stalledOrJumped(passed, wallPassed time.Duration) bool {
	return passed > stallLimit || (wallPassed-passed).Abs() > jumpLimit
}

func (e *Engine) untilNextStep() time.Duration {
	if e.failing || len(e.deadlines) == 0 {
		return tick
	}
	return min(tick, e.deadlines[0].deadline.Sub(e.Now()))
}

// tidy evicts ended streams from memory, and lets the store do its upkeep.
func (e *Engine) tidy(ctx context.Context) {
	e.mu.Lock()
	e.evict(e.cfg.Now())
	e.mu.Unlock()
	if e.failing {
		return
	}
	err := e.cfg.Store.Tidy(ctx, e.Now())
	if err != nil && !e.tidyFailing {
		e.cfg.Log.Warn("cannot tidy the log", "error", err)
	}
	e.tidyFailing = err != nil
}
