package hub

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
)

// laneSize is the most clients behind one subscription. A big audience has
// many lanes, and so is written to on every core.
const laneSize = 128

// client is one connection. None of its methods may wait.
type client interface {
	// offer sends an event, or queues it. It reports false if the client has gone.
	offer(event []byte) bool
	present() bool
	close()
}

// rider is a client in a lane.
type rider struct {
	client
	// since is the version of its first frame. Older ones may still be on
	// their way through the library.
	since int64
}

// lane is one subscriber of the library, and the http.ResponseWriter that it writes to.
type lane struct {
	hub        *Hub
	cancel     context.CancelFunc
	subscribed chan struct{}
	flushed    bool
	event      []byte
	size       atomic.Int64

	mu     sync.Mutex
	riders []rider
	closed bool
}

// board puts a client in a lane with room, and sends it the current view.
func (h *Hub) board(t *topic, c client) error {
	for {
		l, err := h.laneWithRoom(t)
		if err != nil {
			return err
		}
		if l.add(t, c) {
			return nil
		}
	}
}

func (h *Hub) laneWithRoom(t *topic) (*lane, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, l := range slices.Backward(t.lanes) {
		if l.size.Load() < laneSize {
			return l, nil
		}
	}
	if _, err := h.hold(t.name); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(h.ctx)
	l := &lane{hub: h, cancel: cancel, subscribed: make(chan struct{})}
	t.lanes = append(t.lanes, l)
	go func() {
		defer h.release(t)
		// The library gets a request of our own making: it would let a client's
		// query pick any stream, and refuse a Last-Event-ID that is no number.
		request := &http.Request{URL: &url.URL{RawQuery: url.Values{"stream": {t.name}}.Encode()}}
		h.library.ServeHTTP(l, request.WithContext(ctx))
		l.keep(func(client) bool { return false })
		t.mu.Lock()
		defer t.mu.Unlock()
		t.lanes = slices.DeleteFunc(t.lanes, func(other *lane) bool { return other == l })
	}()
	<-l.subscribed
	return l, nil
}

// add takes the current view only once the lane is subscribed and locked, so
// that no frame can fall between that view and the next.
func (l *lane) add(t *topic, c client) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed || len(l.riders) >= laneSize {
		return false
	}
	f, _ := t.pacer.Latest()
	c.offer(fmt.Appendf(nil, "id: %d\ndata: %s\n\n", f.Version, f.DataAt(l.hub.cfg.Now())))
	l.riders = append(l.riders, rider{c, f.Version})
	l.size.Store(int64(len(l.riders)))
	return true
}

func (l *lane) keep(wanted func(client) bool) {
	l.filter(func(r rider) bool { return wanted(r.client) })
}

// filter drops the riders that are not wanted, and ends a lane that this empties.
func (l *lane) filter(wanted func(rider) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.riders = slices.DeleteFunc(l.riders, func(r rider) bool {
		if wanted(r) {
			return false
		}
		r.close()
		l.hub.streams.Add(-1)
		return true
	})
	if l.size.Store(int64(len(l.riders))); len(l.riders) == 0 {
		l.closed = true
		l.size.Store(laneSize)
		l.cancel()
	}
}

// Header implements http.ResponseWriter. Clients have had their headers already.
func (*lane) Header() http.Header { return http.Header{} }

// WriteHeader implements http.ResponseWriter.
func (*lane) WriteHeader(int) {}

// Write implements http.ResponseWriter.
func (l *lane) Write(p []byte) (int, error) {
	l.event = append(l.event, p...)
	return len(p), nil
}

// Flush implements http.Flusher. The library flushes once when it has
// registered a subscriber, and then after each whole event.
func (l *lane) Flush() {
	if !l.flushed {
		l.flushed = true
		close(l.subscribed)
		return
	}
	event := l.event
	l.event = make([]byte, 0, len(event)) // Slow clients may keep the old one.
	id, _, _ := bytes.Cut(bytes.TrimPrefix(event, []byte("id: ")), []byte("\n"))
	version, _ := strconv.ParseInt(string(id), 10, 64)
	l.filter(func(r rider) bool { return version < r.since || r.offer(event) })
}
