package hub

import (
	"net/http"
	"strconv"
	"strings"

	"parlor/projections/live"
)

// Stream answers a request with a topic's frames, the current one first. An
// error means that nothing was written, and is for the caller to send.
func (h *Hub) Stream(w http.ResponseWriter, r *http.Request, name string) error {
	if !h.reserve() {
		return errFull
	}
	c, err := h.connect(w, r, name)
	if c == nil {
		h.streams.Add(-1)
	} else if response, ok := c.(*responseClient); ok {
		response.writeLoop(w, r)
	}
	return err
}

// connect returns the client once it is in a group. From then on the group lowers
// Hub.streams when it drops the client.
func (h *Hub) connect(w http.ResponseWriter, r *http.Request, name string) (client, error) {
	t, err := h.retain(name)
	if err != nil {
		return nil, err
	}
	defer h.release(t)
	if err := h.prime(r.Context(), t); err != nil {
		return nil, err
	}
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store, no-transform")
	w.Header().Set("X-Accel-Buffering", "no")
	c, hijacked := hijack(w, r)
	if !hijacked {
		c = newResponseClient()
	}
	if err := h.addClient(t, c); err != nil {
		c.close()
		if hijacked {
			return nil, nil //nolint:nilnil // The socket is closed, so there is nobody to tell.
		}
		return nil, err
	}
	return c, nil
}

// Poll answers with a topic's current frame, or with 304 if the client has it.
// It serves those whose proxies hold streams back.
func (h *Hub) Poll(w http.ResponseWriter, r *http.Request, name string) error {
	f, err := h.latest(r.Context(), name)
	if err == nil {
		h.Answer(w, r, f)
	}
	return err
}

// BeatHeader carries a polled frame's beat, by which an edge paces it.
const BeatHeader = "Parlor-Beat"

// Answer is Poll for a frame that the caller has found.
func (h *Hub) Answer(w http.ResponseWriter, r *http.Request, f live.Frame) {
	w.Header().Set(BeatHeader, f.Beat)
	tag := `"` + strconv.FormatInt(f.Version, 10) + `"`
	w.Header().Set("ETag", "W/"+tag)
	w.Header().Set("Cache-Control", "no-store")
	if strings.Contains(r.Header.Get("If-None-Match"), tag) {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(f.DataAt(h.cfg.Now())) // A client that has gone needs no answer.
}
