package hub

import (
	"sync"
	"time"
)

// No goroutine reads a hijacked socket, so a client that has gone keeps its place
// until a sweep finds it. The hub sweeps every few seconds, and before anyone is
// refused for want of a place: a hall that follows a rematch closes all its streams
// and opens as many within a moment.

const (
	sweepEvery = 3 * time.Second
	// sweepRest times a sweep's duration must pass before the next, so that a
	// server that is really full spends about a fifth of a core on them.
	sweepRest = 4
	// maxSweepsWaited bounds a client's wait, when others keep taking the freed places.
	maxSweepsWaited = 3
)

type sweeps struct {
	mu        sync.Mutex
	began     time.Time
	notBefore time.Time
	freed     bool
}

// reserve counts a new client, and reports false if there is no place for it.
func (h *Hub) reserve() bool {
	for waited := 0; !h.takePlace(); waited++ {
		if waited == maxSweepsWaited || !h.sweep() {
			return h.takePlace()
		}
	}
	return true
}

func (h *Hub) takePlace() bool {
	for {
		n := h.streams.Load()
		if n >= int64(h.cfg.MaxStreams) {
			return false
		}
		if h.streams.CompareAndSwap(n, n+1) {
			return true
		}
	}
}

// Reclaim closes the connections of clients that have gone, to make room for others.
func (h *Hub) Reclaim() { h.sweep() }

// sweep drops every client that had gone when it was called, and reports whether
// there were any. Callers that wait together share one sweep.
func (h *Hub) sweep() bool {
	called := time.Now()
	s := &h.sweeps
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.began.After(called) {
		return s.freed
	}
	time.Sleep(time.Until(s.notBefore))
	s.began = time.Now()
	s.freed = false
	for _, g := range h.allGroups() {
		g.filter(func(m member) bool {
			connected := m.connected()
			s.freed = s.freed || !connected
			return connected
		})
	}
	// A sweep that was long because the machine was busy must not hold clients up for long.
	s.notBefore = time.Now().Add(min(sweepRest*time.Since(s.began), time.Second))
	return s.freed
}

func (h *Hub) dropDisconnected() {
	ticker := time.NewTicker(sweepEvery)
	defer ticker.Stop()
	for {
		select {
		case <-h.ctx.Done():
			return
		case <-ticker.C:
			h.sweep()
		}
	}
}

func (h *Hub) allGroups() []*group {
	h.mu.RLock()
	topics := make([]*topic, 0, len(h.topics))
	for _, t := range h.topics {
		topics = append(topics, t)
	}
	h.mu.RUnlock()
	var groups []*group
	for _, t := range topics {
		t.mu.Lock()
		groups = append(groups, t.groups...)
		t.mu.Unlock()
	}
	return groups
}
