package engine

import (
	"sync"
	"time"
)

const (
	pulseEvery = 200 * time.Millisecond
	// freezeLimit is the longest that the whole process may stand still without an outage.
	freezeLimit = time.Second
)

// pulse notices when the whole process has stood still. Moves then wait in the
// system's buffers, where nothing notes when they arrived.
type pulse struct {
	mu     sync.Mutex
	last   time.Time
	missed bool
	done   chan struct{}
}

func startPulse() *pulse {
	p := &pulse{last: time.Now(), done: make(chan struct{})}
	go func() {
		ticker := time.NewTicker(pulseEvery)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				p.mu.Lock()
				p.beat()
				p.mu.Unlock()
			case <-p.done:
				return
			}
		}
	}()
	return p
}

func (p *pulse) stop() { close(p.done) }

func (p *pulse) beat() {
	now := time.Now()
	p.missed = p.missed || now.Sub(p.last) > freezeLimit
	p.last = now
}

// skipped reports whether the process has stood still since the last call.
func (p *pulse) skipped() (missed bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.beat()
	missed = p.missed
	p.missed = false
	return missed
}
