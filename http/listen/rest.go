package listen

import (
	"crypto/tls"
	"errors"
	"net"
	"os"
	"sync/atomic"
	"time"
)

// A phone's second connection carries one move a round. net/http would keep two buffers
// and a deep stack for it in between. So a connection that stays idle is taken from
// net/http, which thinks it closed, and is accepted again with its next request. The
// phones benchmark of parlor-bench measures what that saves.

// restAfter is how long an idle connection stays with net/http.
const restAfter = 100 * time.Millisecond

// http1Conn is a connection of HTTP/1 from one Accept until it closes or rests.
type http1Conn struct {
	// Conn is socket, or TLS over it.
	net.Conn
	socket *conn
	// first is the byte that ended a rest, until it is read.
	first []byte

	// These belong to net/http's goroutine. Idle is set at the end of a response, and
	// then waiting until the next request begins. At idleUntil net/http would give up.
	idle      bool
	waiting   bool
	idleUntil time.Time
	// bufferSize is that of the first read. A shorter one shows that net/http holds
	// the start of a request, which a rest would lose.
	bufferSize int
	// renewedAt is when Write last set its deadline.
	renewedAt time.Time

	resting atomic.Bool
}

// secureHTTP1Conn lets net/http fill in Request.TLS.
type secureHTTP1Conn struct{ *http1Conn }

// ConnectionState is that of the TLS connection.
func (h secureHTTP1Conn) ConnectionState() tls.ConnectionState {
	return h.Conn.(*tls.Conn).ConnectionState()
}

func newHTTP1Conn(transport net.Conn, socket *conn, first []byte) net.Conn {
	h := &http1Conn{Conn: transport, socket: socket, first: first}
	if _, secure := transport.(*tls.Conn); secure {
		return secureHTTP1Conn{h}
	}
	return h
}

// http1ConnOf returns nil for a connection of HTTP/2.
func http1ConnOf(c net.Conn) *http1Conn {
	if secure, ok := c.(secureHTTP1Conn); ok {
		return secure.http1Conn
	}
	h, _ := c.(*http1Conn)
	return h
}

// SetReadDeadline implements net.Conn. net/http sets one as it begins to wait for
// the next request, and another when that has begun.
func (h *http1Conn) SetReadDeadline(t time.Time) error {
	if h.idle {
		h.idle = false
		h.waiting = true
		h.idleUntil = t
		return h.Conn.SetReadDeadline(time.Now().Add(restAfter))
	}
	if h.waiting { // Within a request, other goroutines call this too, and must write nothing.
		h.waiting = false
	}
	return h.Conn.SetReadDeadline(t)
}

// Read implements net.Conn.
func (h *http1Conn) Read(p []byte) (int, error) {
	if h.bufferSize == 0 {
		h.bufferSize = len(p)
	}
	if len(h.first) > 0 {
		n := copy(p, h.first)
		h.first = h.first[n:]
		return n, nil
	}
	if h.waiting && len(p) < h.bufferSize {
		_ = h.SetReadDeadline(h.idleUntil) // It fails only if the read will.
	}
	n, err := h.Conn.Read(p)
	if h.waiting && n == 0 && errors.Is(err, os.ErrDeadlineExceeded) {
		h.resting.Store(true)
	}
	return n, err
}

// Close implements net.Conn.
func (h *http1Conn) Close() error {
	if !h.resting.Swap(false) {
		return h.Conn.Close()
	}
	go h.socket.listener.rest(h.Conn, h.socket, h.idleUntil)
	return nil
}

// CloseWrite lets net/http send a refusal whole before it closes.
func (h *http1Conn) CloseWrite() error { return h.Conn.(interface{ CloseWrite() error }).CloseWrite() }

// rest waits for a connection's next request. It stays among the idle ones, and may be shed.
func (l *Listener) rest(transport net.Conn, socket *conn, until time.Time) {
	first := l.awaitFirstByte(transport, socket, until)
	if first == nil {
		_ = transport.Close()
		return
	}
	_ = transport.SetReadDeadline(time.Time{}) // It fails only if the next read will.
	l.handOver(newHTTP1Conn(transport, socket, first))
}

// awaitFirstByte returns nil if the time is up, or the connection or the listener is closed.
func (l *Listener) awaitFirstByte(transport net.Conn, socket *conn, until time.Time) []byte {
	if !l.setResting(socket, true) {
		return nil
	}
	if err := transport.SetReadDeadline(until); err != nil {
		return nil
	}
	first := make([]byte, 1)
	if n, _ := transport.Read(first); n == 0 {
		return nil
	}
	if !l.setResting(socket, false) {
		return nil
	}
	return first
}

// setResting reports false once the listener is closed.
func (l *Listener) setResting(c *conn, resting bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	c.resting = resting
	if !resting {
		c.dequeue()
	}
	return l.ctx.Err() == nil
}

// closeResting closes the connections that no server knows of.
func (l *Listener) closeResting() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for e := l.idle.Front(); e != nil; e = e.Next() {
		if c := e.Value.(*conn); c.resting {
			_ = c.TCPConn.Close()
		}
	}
}
