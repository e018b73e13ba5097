package hub

import (
	"slices"

	"parlor/projections/live"
)

// Version is that of a watched topic's newest frame, and otherwise 0.
func (h *Hub) Version(name string) int64 {
	t := h.topic(name)
	if t == nil {
		return 0
	}
	f, _ := t.pacer.Latest()
	return f.Version
}

// Drop ends a topic's streams.
func (h *Hub) Drop(name string) {
	t := h.topic(name)
	if t == nil {
		return
	}
	t.mu.Lock()
	groups := slices.Clone(t.groups)
	t.mu.Unlock()
	for _, g := range groups {
		g.dropAll()
	}
}

// Rewind starts a topic again from an older frame, as after a restored backup.
// Its streams end, because no stream goes backwards.
func (h *Hub) Rewind(f live.Frame) {
	if t := h.topic(f.Topic); t != nil {
		t.pacer.Rewind(f)
	}
	h.Drop(f.Topic)
}
