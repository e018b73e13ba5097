package engine

import (
	"context"
	"time"
)

const (
	// tick is the longest that the loop sleeps.
	tick = time.Second
	// stallLimit is the longest gap between steps that is not an outage.
	stallLimit = 5 * time.Second
	// jumpLimit is the most that the clock may slip without being an outage.
	jumpLimit = time.Second
	// crowdPace is the least time from step to step while work overlaps. A commit
	// costs much the same at any size, so a short wait leaves more of the machine
	// for the requests themselves. A lone client waits only just before a deadline.
	crowdPace = 10 * time.Millisecond
)

// Run serves Do until ctx ends, and finishes what is queued by then.
func (e *Engine) Run(ctx context.Context) {
	work := context.WithoutCancel(ctx)
	timer := time.NewTimer(0)
	defer timer.Stop()
	var calls []*call
	previous, tidied := time.Now(), time.Time{}
	for !e.closed || len(e.queue) > 0 {
		select {
		case c := <-e.queue:
			calls = append(calls, c)
		case <-timer.C:
		case <-ctx.Done():
			e.closeDoor()
		}
		for len(calls) < MaxBatch && len(e.queue) > 0 {
			calls = append(calls, <-e.queue)
		}
		now := time.Now()
		if e.realTime && disturbed(now.Sub(previous), now.Round(0).Sub(previous.Round(0))) {
			e.Interrupt()
		}
		previous = now
		e.step(work, e.Now(), calls)
		crowded := len(calls)+len(e.queue) > 1 || e.idleFor() < crowdPace
		for _, c := range calls {
			c.done.Done()
		}
		if crowded && len(e.queue) < MaxBatch {
			time.Sleep(crowdPace - time.Since(now))
		}
		clear(calls)
		calls = calls[:0]
		if now.Sub(tidied) >= tick {
			tidied = now
			e.tidy(work)
		}
		timer.Reset(e.idleFor())
	}
}

// disturbed reports whether the process stood still, or the wall clock was
// set, given the time that passed by the monotonic clock and by the wall clock.
func disturbed(passed, onTheWall time.Duration) bool {
	return passed > stallLimit || (onTheWall-passed).Abs() > jumpLimit
}

func (e *Engine) idleFor() time.Duration {
	if e.failing || len(e.deadlines) == 0 {
		return tick
	}
	return min(tick, e.deadlines[0].deadline.Sub(e.Now()))
}

func (e *Engine) tidy(ctx context.Context) {
	e.mu.Lock()
	e.dropResting(e.cfg.Now())
	e.mu.Unlock()
	if e.failing {
		return
	}
	err := e.cfg.Store.Tidy(ctx, e.Now())
	if err != nil && !e.untidy {
		e.cfg.Log.Warn("cannot tidy the log", "error", err)
	}
	e.untidy = err != nil
}
