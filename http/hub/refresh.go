package hub

// Refresh implements live.Sink. It asks Source only for the topics that have clients,
// and ends the streams of one that Source refuses.
func (h *Hub) Refresh(topics []string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, name := range topics {
		t := h.topics[name]
		if t == nil || h.ctx.Err() != nil {
			continue
		}
		t.refreshesAsked.Add(1)
		t.refs++
		h.running.Add(1)
		go func() {
			defer h.release(t)
			if err := h.update(h.ctx, t); err != nil {
				h.Drop(name)
			}
		}()
	}
}

// outdated reports whether the topic's frame is from before a call of Refresh, and so must not be served.
func (t *topic) outdated() bool { return t.refreshesDone.Load() < t.refreshesAsked.Load() }
