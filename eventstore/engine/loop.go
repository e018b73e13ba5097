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
	// crowdStepGap replaces it after a step that answered crowdStep commands or more.
	crowdStepGap, crowdStep = 20 * time.Millisecond, 128
	// fullStep waiting commands end either gap. A fuller commit would save little, while
	// the cores might stand idle.
	fullStep = 256
	// jobPatience is how long a step waits for a job before it commits without it.
	jobPatience = 15 * time.Millisecond
)

// Run serves Do until ctx ends, and finishes what is queued by then.
func (e *Engine) Run(ctx context.Context) {
	work := context.WithoutCancel(ctx)
	stop := ctx.Done()
	timer := time.NewTimer(0)
	defer timer.Stop()
	heart := startPulse()
	defer heart.stop()
	previous := time.Now()
	var tidied time.Time
	for stop != nil || e.Waiting()+e.running+len(e.unwritten)+len(e.large)+len(e.syncs) > 0 {
		select {
		case <-e.arrival:
		case j := <-e.decided:
			e.collect(j)
		case <-timer.C:
		case <-stop:
			stop = nil
			e.closeQueue()
		}
		now, calls := e.dequeue()
		began := time.Now()
		if e.realTime && (heart.skipped() || stalledOrJumped(began.Sub(previous), began.Round(0).Sub(previous.Round(0)))) {
			e.Interrupt()
		}
		previous = began
		more := e.step(work, now, calls, false)
		busy := len(e.answered)+e.Waiting() > 1 || e.untilNextStep() < busyStepGap
		gap := busyStepGap
		if len(e.answered) >= crowdStep {
			gap = crowdStepGap
		}
		e.reply()
		if busy && e.Waiting() < MaxBatch && len(e.unwritten)+len(e.large) == 0 {
			// The gap is between jobs, so one that is late adds no wait to its replies or to the next.
			timer.Reset(gap - time.Since(began))
			if !more || e.startedAt.After(began) {
				select {
				case <-timer.C:
				case <-e.filled:
				case j := <-e.decided:
					e.collect(j)
					more = true
				}
			}
		}
		if began.Sub(tidied) >= tick {
			tidied = began
			e.tidy(work)
		}
		timer.Reset(e.untilNextStep())
		if more {
			timer.Reset(0)
		}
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

// tidy evicts idle families and earlier children from memory, and lets the store do its upkeep.
func (e *Engine) tidy(ctx context.Context) {
	e.mu.Lock()
	e.evict(e.cfg.Now())
	e.evictEarlier(e.cfg.Now())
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
