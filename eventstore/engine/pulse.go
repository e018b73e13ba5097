package engine

import (
	"sync"
	"time"
)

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
