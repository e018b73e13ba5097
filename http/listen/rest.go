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

// visit is a connection of HTTP/1 from one Accept until it closes or rests.
type visit struct {
	// Conn is socket, or TLS over it.
	net.Conn
	socket *conn
	// first is the byte that ended a rest, until it is read.
	first []byte

	// These belong to net/http's goroutine. Idle is set at the end of a response, and
	// then waiting until the next request begins. At idleUntil net/http would give up.
	idle, waiting bool
	idleUntil     time.Time
	// bufferSize is that of the first read. A shorter one shows that net/http holds
	// the start of a request, which a rest would lose.
	bufferSize int
	// renewedAt is when Write last set its deadline.
	renewedAt time.Time

	resting atomic.Bool
}

// secureVisit lets net/http fill in Request.TLS.
type secureVisit struct{ *visit }

// ConnectionState is that of the TLS connection.
func (v secureVisit) ConnectionState() tls.ConnectionState {
	return v.Conn.(*tls.Conn).ConnectionState()
}

func newVisit(transport net.Conn, socket *conn, first []byte) net.Conn {
	v := &visit{Conn: transport, socket: socket, first: first}
	if _, secure := transport.(*tls.Conn); secure {
		return secureVisit{v}
	}
	return v
}

// visitOf returns nil for a connection of HTTP/2.
func visitOf(c net.Conn) *visit {
	if secure, ok := c.(secureVisit); ok {
		return secure.visit
	}
	v, _ := c.(*visit)
	return v
}

// SetReadDeadline implements net.Conn. net/http sets one as it begins to wait for
// the next request, and another when that has begun.
func (v *visit) SetReadDeadline(t time.Time) error {
	if v.idle {
		v.idle, v.waiting, v.idleUntil = false, true, t
		return v.Conn.SetReadDeadline(time.Now().Add(restAfter))
	}
	if v.waiting { // Within a request, other goroutines call this too, and must write nothing.
		v.waiting = false
	}
	return v.Conn.SetReadDeadline(t)
}

// Read implements net.Conn.
func (v *visit) Read(p []byte) (int, error) {
	if v.bufferSize == 0 {
		v.bufferSize = len(p)
	}
	if len(v.first) > 0 {
		n := copy(p, v.first)
		v.first = v.first[n:]
		return n, nil
	}
	if v.waiting && len(p) < v.bufferSize {
		_ = v.SetReadDeadline(v.idleUntil) // It fails only if the read will.
	}
	n, err := v.Conn.Read(p)
	if v.waiting && n == 0 && errors.Is(err, os.ErrDeadlineExceeded) {
		v.resting.Store(true)
	}
	return n, err
}

// Close implements net.Conn.
func (v *visit) Close() error {
	if !v.resting.Swap(false) {
		return v.Conn.Close()
	}
	go v.socket.listener.rest(v.Conn, v.socket, v.idleUntil)
	return nil
}

// CloseWrite lets net/http send a refusal whole before it closes.
func (v *visit) CloseWrite() error { return v.Conn.(interface{ CloseWrite() error }).CloseWrite() }

// rest waits for a connection's next request. It stays among the idle ones, and may be shed.
func (l *Listener) rest(transport net.Conn, socket *conn, until time.Time) {
	first := make([]byte, 1)
	if l.setResting(socket, true) && transport.SetReadDeadline(until) == nil {
		if n, _ := transport.Read(first); n > 0 && l.setResting(socket, false) {
			_ = transport.SetReadDeadline(time.Time{}) // It fails only if the next read will.
			l.handOver(newVisit(transport, socket, first))
			return
		}
	}
	_ = transport.Close()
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
