// Package listen keeps a server within its connections. It sheds idle ones
// before they run out, refuses in words when all are busy, and drops clients
// that stop reading.
package listen

import (
	"container/list"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// grace is how long a new connection has to ask for something before it
// counts as idle, and how long one past the budget may stay.
const grace = 2 * time.Second

// Listener counts its connections until they close, hijacked or not.
type Listener struct {
	net.Listener
	budget     Budget
	stallLimit time.Duration
	// refusing has a token for each connection past the budget, and one for the next to be accepted.
	refusing  chan struct{}
	closed    chan struct{}
	closeOnce sync.Once

	shed, refused atomic.Int64

	mu       sync.Mutex
	admitted int
	// Both hold *conn, the longest waiting first: idle between requests, and fresh before the first.
	idle, fresh list.List
}

// New wraps a TCP listener. Give the server that serves it to Guard.
func New(inner net.Listener, budget Budget) *Listener {
	return &Listener{
		Listener: inner, budget: budget, stallLimit: StallLimit,
		refusing: make(chan struct{}, refusalRoom), closed: make(chan struct{}),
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
	case l.refusing <- struct{}{}:
	case <-l.closed:
		return nil, net.ErrClosed
	}
	accepted, err := l.Listener.Accept()
	if err != nil {
		<-l.refusing
		return nil, err
	}
	c := &conn{TCPConn: accepted.(*net.TCPConn), listener: l, since: time.Now()}
	if l.admit(c) {
		l.wait(c, &l.fresh)
	} else {
		time.AfterFunc(grace, c.closeUnlessAdmitted)
	}
	return c, nil
}

// Close implements net.Listener.
func (l *Listener) Close() error {
	l.closeOnce.Do(func() { close(l.closed) })
	return l.Listener.Close()
}

// admit finds a connection a place in the budget, if need be an idle one's.
func (l *Listener) admit(c *conn) bool {
	if c.admitted.Load() {
		return true
	}
	var shed *conn
	l.mu.Lock()
	if !c.gone && !c.admitted.Load() {
		if l.admitted >= l.budget.Connections {
			shed = l.shedOne()
		}
		if l.admitted < l.budget.Connections {
			l.admitted++
			c.admitted.Store(true)
			<-l.refusing
		}
	}
	l.mu.Unlock()
	if shed != nil {
		l.shed.Add(1)
		_ = shed.TCPConn.Close()
	}
	return c.admitted.Load()
}

// shedOne takes the place of the connection that has waited longest, if any has. It needs mu.
func (l *Listener) shedOne() *conn {
	oldest := l.fresh.Front()
	if oldest == nil || time.Since(oldest.Value.(*conn).since) < grace {
		oldest = l.idle.Front()
	}
	if oldest == nil {
		return nil
	}
	c := oldest.Value.(*conn)
	l.forget(c)
	return c
}

// wait puts a connection at the back of a queue, or with nil in none.
func (l *Listener) wait(c *conn, queue *list.List) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.dequeue(); queue != nil && !c.gone && c.admitted.Load() {
		c.queue, c.place = queue, queue.PushBack(c)
	}
}

// forget gives back a connection's place. It needs mu.
func (l *Listener) forget(c *conn) {
	switch {
	case c.gone:
	case c.admitted.Load():
		l.admitted--
	default:
		<-l.refusing
	}
	c.gone = true
	c.dequeue()
}

// conn keeps TCPConn's methods, because the hub writes straight to the socket.
type conn struct {
	*net.TCPConn
	listener *Listener
	since    time.Time
	admitted atomic.Bool

	// Guarded by Listener.mu.
	gone  bool
	queue *list.List
	place *list.Element
}

func (c *conn) dequeue() {
	if c.queue != nil {
		c.queue.Remove(c.place)
		c.queue, c.place = nil, nil
	}
}

// Close implements net.Conn.
func (c *conn) Close() error {
	err := c.TCPConn.Close()
	c.listener.mu.Lock()
	defer c.listener.mu.Unlock()
	c.listener.forget(c)
	return err
}

func (c *conn) closeUnlessAdmitted() {
	if !c.admitted.Load() {
		_ = c.Close()
	}
}
