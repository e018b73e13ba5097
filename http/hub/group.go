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

// groupSize is the most clients in a group. Each group has one goroutine, so a big
// audience is written to from every core.
const groupSize = 128

// client is one connection. None of its methods may wait.
type client interface {
	// send sends an event, or queues it. It reports false if the client has gone.
	send(e event) bool
	connected() bool
	close()
}

// event is one frame in the wire format, alone and as a chunk of HTTP/1.1. The two
// share their bytes, as do all the clients of a group.
type event struct {
	plain []byte
	chunk []byte
}

func newEvent(text []byte) event {
	const framing = len("ffffffff\r\n\r\n")
	chunk := strconv.AppendInt(make([]byte, 0, len(text)+framing), int64(len(text)), 16)
	chunk = append(chunk, "\r\n"...)
	start := len(chunk)
	chunk = append(chunk, text...)
	chunk = append(chunk, "\r\n"...)
	return event{plain: chunk[start : start+len(text)], chunk: chunk}
}

// member is a client in a group.
type member struct {
	client
	// firstVersion is the version that the client was sent on joining. Older frames may
	// still be queued in the library, and must not follow it.
	firstVersion int64
}

// group is some clients of one topic. To the library it is one subscriber, and the
// http.ResponseWriter that it writes to.
type group struct {
	hub        *Hub
	cancel     context.CancelFunc
	subscribed chan struct{}
	flushed    bool
	written    []byte // what the library has written of the next event
	// full is set while the group takes no client. It can be read without mu, so
	// that a new client does not wait for every group that is in mid-broadcast.
	full atomic.Bool

	mu      sync.Mutex
	members []member
	closed  bool
}

// addClient puts a client in a group with room, and sends it the current view.
func (h *Hub) addClient(t *topic, c client) error {
	for {
		g, err := h.groupWithRoom(t)
		if err != nil {
			return err
		}
		if g.add(t, c) {
			return nil
		}
	}
}

func (h *Hub) groupWithRoom(t *topic) (*group, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, g := range slices.Backward(t.groups) {
		if !g.full.Load() {
			return g, nil
		}
	}
	if _, err := h.retain(t.name); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(h.ctx)
	g := &group{hub: h, cancel: cancel, subscribed: make(chan struct{})}
	t.groups = append(t.groups, g)
	go func() {
		defer h.release(t)
		// The library gets a request of our own making: it would let a client's
		// query pick any stream, and refuse a Last-Event-ID that is no number.
		request := &http.Request{URL: &url.URL{RawQuery: url.Values{"stream": {t.name}}.Encode()}}
		h.server.ServeHTTP(g, request.WithContext(ctx))
		g.dropAll()
		t.mu.Lock()
		defer t.mu.Unlock()
		t.groups = slices.DeleteFunc(t.groups, func(other *group) bool { return other == g })
	}()
	<-g.subscribed
	return g, nil
}

// add takes the current view only once the group is subscribed and locked, so
// that no frame can fall between that view and the next.
func (g *group) add(t *topic, c client) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed || len(g.members) >= groupSize {
		return false
	}
	f, _ := t.pacer.Latest()
	c.send(newEvent(fmt.Appendf(nil, "id: %d\ndata: %s\n\n", f.Version, f.DataAt(g.hub.cfg.Now()))))
	g.members = append(g.members, member{c, f.Version})
	g.full.Store(len(g.members) >= groupSize)
	return true
}

func (g *group) dropAll() { g.filter(func(member) bool { return false }) }

// filter drops the members that are not wanted, and ends a group that this empties.
func (g *group) filter(wanted func(member) bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.members = slices.DeleteFunc(g.members, func(m member) bool {
		if wanted(m) {
			return false
		}
		m.close()
		g.hub.streams.Add(-1)
		return true
	})
	if len(g.members) == 0 {
		g.closed = true
		g.cancel()
	}
	g.full.Store(g.closed || len(g.members) >= groupSize)
}

// Header implements http.ResponseWriter. Clients have had their headers already.
func (*group) Header() http.Header { return http.Header{} }

// WriteHeader implements http.ResponseWriter.
func (*group) WriteHeader(int) {}

// Write implements http.ResponseWriter.
func (g *group) Write(p []byte) (int, error) {
	g.written = append(g.written, p...)
	return len(p), nil
}

// Flush implements http.Flusher. The library flushes once when it has
// registered a subscriber, and then after each whole event.
func (g *group) Flush() {
	if !g.flushed {
		g.flushed = true
		close(g.subscribed)
		return
	}
	e := newEvent(g.written)
	g.written = g.written[:0]
	id, _, _ := bytes.Cut(bytes.TrimPrefix(e.plain, []byte("id: ")), []byte("\n"))
	version, _ := strconv.ParseInt(string(id), 10, 64)
	g.filter(func(m member) bool { return version < m.firstVersion || m.send(e) })
}
