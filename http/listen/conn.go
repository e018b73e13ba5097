package listen

import (
	"container/list"
	"net"
	"net/netip"
	"sync/atomic"
	"time"
)

// conn is a TCP connection that the listener counts.
type conn struct {
	*net.TCPConn
	listener *Listener
	peer     netip.Prefix
	admitted atomic.Bool
	// hijacked belongs to the goroutine of the handler that took the connection.
	hijacked bool
	// While sealing is set, what is written goes to sealed: see Socket.Seal.
	sealing bool
	sealed  []byte

	// Guarded by Listener.mu.
	released bool
	resting  bool
	queue    *list.List
	element  *list.Element
	queuedAt time.Time
	// requests are those being served, and bodies how many of them still await theirs.
	requests int
	bodies   int
	// bodyBytes is its part of Listener.peerBytes.
	bodyBytes int64
}

func (c *conn) dequeue() {
	if c.queue != nil {
		c.queue.Remove(c.element)
		c.queue = nil
		c.element = nil
	}
}

// Close implements net.Conn.
func (c *conn) Close() error {
	err := c.TCPConn.Close()
	c.listener.mu.Lock()
	defer c.listener.mu.Unlock()
	c.listener.release(c)
	return err
}

func (c *conn) closeUnlessAdmitted() {
	if !c.admitted.Load() {
		_ = c.Close()
	}
}
