package engine

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"parlor/eventstore"
)

const (
	// stallLimit is the longest gap between steps that is no interruption.
	stallLimit = 5 * time.Second
	// jumpLimit is the most that the clock may slip without an interruption.
	jumpLimit = time.Second
)

// watchdog notices interruptions, and knows whether there is an outage. It belongs to the loop.
type watchdog struct {
	store  *eventstore.Store
	logger *slog.Logger
	clock  *clock

	// lastStep is the time of the latest step, by the engine's clock.
	lastStep time.Time
	// interrupted is set until the open families have been given fresh timers.
	interrupted bool
	inOutage    bool
	failedAt    time.Time // by the system's clock
	// inDoubt are the families whose large batch the outage cut short. Each is retained.
	inDoubt []*family
}

// newWatchdog counts the start as an interruption.
func newWatchdog(cfg *Config, clock *clock) *watchdog {
	return &watchdog{
		store:       cfg.Store,
		logger:      cfg.Log,
		clock:       clock,
		interrupted: true,
	}
}

func (w *watchdog) interrupt() { w.interrupted = true }

// takeInterruption reports whether there has been an interruption since it was last called.
func (w *watchdog) takeInterruption() bool {
	interrupted := w.interrupted
	w.interrupted = false
	return interrupted
}

// stepTime returns the time for a step, given the clock's. If the clock has slipped back a
// little, time stands still until it catches up. A longer way back is an interruption.
func (w *watchdog) stepTime(now time.Time) time.Time {
	back := w.lastStep.Sub(now)
	if back > jumpLimit {
		w.interrupt()
	} else if back > 0 {
		return w.lastStep
	}
	w.lastStep = now
	return now
}

// checkPulse interrupts if the process or the loop has stood still, or the system's clock was set.
func (w *watchdog) checkPulse(p *pulse) {
	if w.clock.isSystem && p.missedBeat() {
		w.interrupt()
	}
}

func (w *watchdog) beginOutage() {
	w.inOutage = true
	w.failedAt = time.Now()
	w.interrupt()
}

// tryToEndOutage ends the outage if the log can be written again.
func (w *watchdog) tryToEndOutage(ctx context.Context) {
	// Without this pause, a disk with room for the probe but not for a batch would have
	// its families reloaded over and over.
	if w.clock.isSystem && time.Since(w.failedAt) < tick {
		return
	}
	if w.store.Probe(ctx) != nil {
		return
	}
	w.inOutage = false
	w.logger.Info("the log can be written again")
}

func (w *watchdog) addInDoubt(f *family) { w.inDoubt = append(w.inDoubt, f) }

func (w *watchdog) takeInDoubt() []*family {
	families := w.inDoubt
	w.inDoubt = nil
	return families
}

const (
	pulseEvery = 200 * time.Millisecond
	// freezeLimit is the longest that the whole process may stand still without an interruption.
	freezeLimit = time.Second
)

// pulse notices when the whole process has stood still. Moves then wait in the system's buffers,
// where nothing notes when they arrived. It has a goroutine of its own, to tell that from a slow step.
type pulse struct {
	done chan struct{}

	mu        sync.Mutex
	lastBeat  time.Time
	lastCheck time.Time
	froze     bool // since lastCheck
}

func startPulse() *pulse {
	now := time.Now()
	p := &pulse{done: make(chan struct{}), lastBeat: now, lastCheck: now}
	go p.run()
	return p
}

func (p *pulse) run() {
	ticker := time.NewTicker(pulseEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			p.beat()
		case <-p.done:
			return
		}
	}
}

func (p *pulse) stop() { close(p.done) }

func (p *pulse) beat() {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if now.Sub(p.lastBeat) > freezeLimit {
		p.froze = true
	}
	p.lastBeat = now
}

// missedBeat reports whether, since the last call, the process has frozen, the caller
// has stalled, or the wall clock was set.
func (p *pulse) missedBeat() bool {
	p.beat() // After a freeze, the caller may wake before the ticker.
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	passed := now.Sub(p.lastCheck)
	wallPassed := now.Round(0).Sub(p.lastCheck.Round(0)) // Round(0) drops the monotonic reading.
	missed := p.froze || stalledOrJumped(passed, wallPassed)
	p.froze = false
	p.lastCheck = now
	return missed
}

// stalledOrJumped reports whether the process stood still, or the wall clock was
// set, given the time that passed by the monotonic clock and by the wall clock.
func stalledOrJumped(passed, wallPassed time.Duration) bool {
	return passed > stallLimit || (wallPassed-passed).Abs() > jumpLimit
}
