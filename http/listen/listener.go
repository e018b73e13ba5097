// Package listen keeps a server within its connections. It sheds idle ones
// before they run out, answers 503 when all are busy, and drops clients
// that stop reading.
package listen

import (
	"container/list"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// firstRequestGrace is how long a new connection has to ask for something before it
// counts as idle, and how long one past the budget may stay.
const firstRequestGrace = 2 * time.Second

// Listener counts its connections until they close, hijacked or not.
type Listener struct {
	net.Listener
	budget     Budget
	stallLimit time.Duration
	// overflow is a semaphore. Accept takes a slot for each connection, which gives it
	// back when it is admitted to the budget or closed.
	overflow  chan struct{}
	closed    chan struct{}
	closeOnce sync.Once

	shed, refused atomic.Int64
	// reclaim is what BeforeRefusing was last given.
	reclaim atomic.Pointer[func()]

	mu       sync.Mutex
	admitted int
	// Both hold *conn, the longest waiting first: idle between requests, and fresh before the first.
	idle, fresh list.List
}

// New wraps a TCP listener. Give the server that serves it to Guard.
func New(inner net.Listener, budget Budget) *Listener {
	return &Listener{
		Listener: inner, budget: budget, stallLimit: StallLimit,
		overflow: make(chan struct{}, maxOverflow), closed: make(chan struct{}),
	}
}

// Counts is a listener's present state, and what it has done since it began.
type Counts struct {
	Open          int
	Shed, Refused int64
}

// Counts is for metrics.
func (l *Listener) Counts() Counts {
	l.mu.Lock()
	defer l.mu.Unlock()
	return Counts{Open: l.admitted, Shed: l.shed.Load(), Refused: l.refused.Load()}
}

// Accept implements net.Listener. With no room even to refuse, it leaves
// clients waiting in the system's queue.
func (l *Listener) Accept() (net.Conn, error) {
	select {
	case l.overflow <- struct{}{}:
	case <-l.closed:
		return nil, net.ErrClosed
	}
	accepted, err := l.Listener.Accept()
	if err != nil {
		<-l.overflow
		return nil, err
	}
	c := &conn{TCPConn: accepted.(*net.TCPConn), listener: l, since: time.Now()}
	if l.admit(c) {
		l.setQueue(c, &l.fresh)
	} else {
		time.AfterFunc(firstRequestGrace, c.closeUnlessAdmitted)
	}
	return c, nil
}

// Close implements net.Listener.
func (l *Listener) Close() error {
	l.closeOnce.Do(func() { close(l.closed) })
	return l.Listener.Close()
}

// admit counts a connection in the budget, closing an idle one if the budget is full.
// It reports false if there is no room.
func (l *Listener) admit(c *conn) bool {
	if c.admitted.Load() {
		return true
	}
	var shed *conn
	l.mu.Lock()
	if !c.released && !c.admitted.Load() {
		if l.admitted >= l.budget.Connections {
			shed = l.shedOne()
		}
		if l.admitted < l.budget.Connections {
			l.admitted++
			c.admitted.Store(true)
			<-l.overflow
		}
	}
	l.mu.Unlock()
	if shed != nil {
		l.shed.Add(1)
		_ = shed.TCPConn.Close()
	}
	return c.admitted.Load()
}

// shedOne releases the connection that has been idle longest, and returns it for
// closing, or nil. One that never sent a request goes first. The caller holds mu.
func (l *Listener) shedOne() *conn {
	oldest := l.fresh.Front()
	if oldest == nil || time.Since(oldest.Value.(*conn).since) < firstRequestGrace {
		oldest = l.idle.Front()
	}
	if oldest == nil {
		return nil
	}
	c := oldest.Value.(*conn)
	l.release(c)
	return c
}

// setQueue puts a connection at the back of a queue, or with nil in none.
func (l *Listener) setQueue(c *conn, queue *list.List) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.dequeue(); queue != nil && !c.released && c.admitted.Load() {
		c.queue, c.element = queue, queue.PushBack(c)
	}
}

// release stops counting a connection. The caller holds mu.
func (l *Listener) release(c *conn) {
	switch {
	case c.released:
	case c.admitted.Load():
		l.admitted--
	default:
		<-l.overflow
	}
	c.released = true
	c.dequeue()
}

// conn keeps TCPConn's methods, because the hub writes straight to the socket.
type conn struct {
	*net.TCPConn
	listener *Listener
	since    time.Time
	admitted atomic.Bool

	// Guarded by Listener.mu.
	released bool
	queue    *list.List
	element  *list.Element
}

func (c *conn) dequeue() {
	if c.queue != nil {
		c.queue.Remove(c.element)
		c.queue, c.element = nil, nil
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
