package live

import (
	"sync"
	"time"
)

// Pacer spaces out one topic's frames. It sends a new beat at once, merges the
// rest, and repeats the latest frame as a heartbeat when all is quiet.
type Pacer struct {
	heartbeat time.Duration
	gap       func() time.Duration
	send      func(Frame) bool

	mu     sync.Mutex
	latest Frame
	sent   Frame
	sentAt time.Time
	timer  *time.Timer
	closed bool
}

// retryAfter is the wait after a send that found no room.
const retryAfter = 20 * time.Millisecond

// NewPacer returns a pacer that leaves gap between frames of one beat. Send
// must not wait; it reports false to be given the latest frame again shortly.
func NewPacer(heartbeat time.Duration, gap func() time.Duration, send func(Frame) bool) *Pacer {
	p := &Pacer{heartbeat: heartbeat, gap: gap, send: send}
	p.timer = time.AfterFunc(heartbeat, p.wake)
	return p
}

// Offer takes a frame, unless a newer one has come first.
func (p *Pacer) Offer(f Frame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || f.Version <= p.latest.Version {
		return
	}
	waiting := p.latest.Version > p.sent.Version
	p.latest = f
	if wait := p.gap() - time.Since(p.sentAt); wait <= 0 || f.Beat != p.sent.Beat {
		p.flush()
	} else if !waiting {
		p.timer.Reset(wait)
	}
}

// Prime takes the frame that new clients are given directly. A topic's first frame
// counts as sent, since all its clients are new. A later one is offered as usual.
func (p *Pacer) Prime(f Frame) {
	p.mu.Lock()
	if p.latest.Data == nil {
		p.latest = f
		p.sent = f
	}
	p.mu.Unlock()
	p.Offer(f)
}

// Rewind forgets every frame after an older one.
func (p *Pacer) Rewind(f Frame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.latest = f
	p.sent = f
}

// Latest returns the newest frame, sent or not, if there is one.
func (p *Pacer) Latest() (Frame, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.latest, p.latest.Data != nil
}

// Close ends all sending.
func (p *Pacer) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	p.timer.Stop()
}

func (p *Pacer) wake() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.closed {
		p.flush()
	}
}

func (p *Pacer) flush() {
	if p.latest.Data != nil && !p.send(p.latest) {
		p.timer.Reset(retryAfter)
		return
	}
	p.sent = p.latest
	p.sentAt = time.Now()
	p.timer.Reset(p.heartbeat)
}
