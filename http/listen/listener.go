// Package listen keeps a server within its connections. It sheds idle and stalled ones
// before they run out, answers 503 when all are busy, and drops clients
// that stop reading. It also keeps idle connections cheap.
package listen

import (
	"cmp"
	"container/list"
	"context"
	"crypto/tls"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"
)

// firstRequestGrace is how long a new connection has to ask for something before it
// counts as idle, and how long one past the budget may stay.
const firstRequestGrace = 2 * time.Second

// handshakeLimit is how long a client may take over TLS's handshake.
const handshakeLimit = 10 * time.Second

// Listener counts its connections until they close, hijacked or not.
type Listener struct {
	net.Listener
	budget       Budget
	stallLimit   time.Duration
	bodyGrace    time.Duration
	maxPeerBytes int64
	// overflow is a semaphore. Accept takes a slot for each connection, which gives it
	// back when it is admitted to the budget or closed.
	overflow chan struct{}
	tls      *tls.Config // nil for plain HTTP
	// ready has the connections for Accept, and failures the errors.
	ready    chan net.Conn
	failures chan error
	start    sync.Once
	ctx      context.Context //nolint:containedctx // Close cancels it.
	cancel   context.CancelFunc

	shed    atomic.Int64
	refused atomic.Int64

	mu       sync.Mutex
	admitted int
	// These hold *conn, the longest waiting first: idle between requests, fresh before
	// the first, and receiving while a body is awaited.
	idle      list.List
	fresh     list.List
	receiving list.List
	// peerBytes is about the memory of each peer's unfinished bodies.
	peerBytes map[netip.Prefix]int64
}

// New wraps a TCP listener. Give the server that serves it to Guard.
// Unless config is nil, the listener speaks TLS itself: its server calls Serve,
// not ServeTLS, and config.NextProtos names the protocols.
func New(inner net.Listener, budget Budget, config *tls.Config) *Listener {
	l := &Listener{
		Listener:     inner,
		budget:       budget,
		stallLimit:   StallLimit,
		bodyGrace:    bodyGrace,
		maxPeerBytes: maxPeerBytes,
		overflow:     make(chan struct{}, maxOverflow),
		tls:          config,
		ready:        make(chan net.Conn),
		failures:     make(chan error),
		peerBytes:    map[netip.Prefix]int64{},
	}
	l.ctx, l.cancel = context.WithCancel(context.Background())
	return l
}

// Counts is a listener's present state, and what it has done since it began.
type Counts struct {
	Open    int
	Shed    int64
	Refused int64
}

// Counts is for metrics.
func (l *Listener) Counts() Counts {
	l.mu.Lock()
	defer l.mu.Unlock()
	return Counts{Open: l.admitted, Shed: l.shed.Load(), Refused: l.refused.Load()}
}

// Accept implements net.Listener. It returns new connections, and those whose rest is over.
func (l *Listener) Accept() (net.Conn, error) {
	l.start.Do(func() { go l.acceptAll() })
	select {
	case c := <-l.ready:
		return c, nil
	case err := <-l.failures:
		return nil, err
	case <-l.ctx.Done():
		return nil, net.ErrClosed
	}
}

func (l *Listener) acceptAll() {
	for l.ctx.Err() == nil {
		c, err := l.acceptNew()
		switch {
		case err != nil:
			select {
			case l.failures <- err:
			case <-l.ctx.Done():
			}
		case l.tls == nil:
			l.handOver(newHTTP1Conn(c, c, nil))
		default:
			go l.shakeHands(c)
		}
	}
}

// shakeHands has a goroutine of its own, whose deep stack ends with it. net/http gets
// the bare TLS connection for any protocol but HTTP/1, and to report a failure.
func (l *Listener) shakeHands(c *conn) {
	secure := tls.Server(c, l.tls)
	_ = c.SetDeadline(time.Now().Add(handshakeLimit)) // It fails only if the handshake will.
	stop := context.AfterFunc(l.ctx, func() { _ = c.Close() })
	err := secure.HandshakeContext(context.Background())
	stop()
	_ = c.SetDeadline(time.Time{})
	if protocol := secure.ConnectionState().NegotiatedProtocol; err == nil && (protocol == "" || protocol == "http/1.1") {
		l.handOver(newHTTP1Conn(secure, c, nil))
	} else {
		l.handOver(secure)
	}
}

func (l *Listener) handOver(c net.Conn) {
	select {
	case l.ready <- c:
	case <-l.ctx.Done():
		_ = c.Close()
	}
}

// acceptNew leaves clients waiting in the system's queue while there is no room even to refuse.
func (l *Listener) acceptNew() (*conn, error) {
	select {
	case l.overflow <- struct{}{}:
	case <-l.ctx.Done():
		return nil, net.ErrClosed
	}
	accepted, err := l.Listener.Accept()
	if err != nil {
		<-l.overflow
		return nil, err
	}
	c := &conn{TCPConn: accepted.(*net.TCPConn), listener: l}
	c.peer = peerOf(c.TCPConn)
	if l.admit(c) {
		l.setQueue(c, &l.fresh)
	} else {
		time.AfterFunc(firstRequestGrace, c.closeUnlessAdmitted)
	}
	return c, nil
}

// Close implements net.Listener.
func (l *Listener) Close() error {
	l.cancel()
	l.closeResting()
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
// closing, or nil. One that never sent a request goes first, then one whose body
// has stalled. The caller holds mu.
func (l *Listener) shedOne() *conn {
	c := cmp.Or(overdue(&l.fresh, firstRequestGrace), overdue(&l.receiving, l.bodyGrace), overdue(&l.idle, 0))
	if c != nil {
		l.release(c)
	}
	return c
}

// overdue returns the first of a queue if it has waited out its grace, or nil.
func overdue(queue *list.List, grace time.Duration) *conn {
	if queue.Len() == 0 {
		return nil
	}
	c := queue.Front().Value.(*conn)
	if time.Since(c.queuedAt) < grace {
		return nil
	}
	return c
}

// setQueue puts a connection at the back of a queue, or with nil in none.
func (l *Listener) setQueue(c *conn, queue *list.List) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.enqueue(c, queue)
}

// enqueue is setQueue for a caller that holds mu.
func (l *Listener) enqueue(c *conn, queue *list.List) {
	c.dequeue()
	if queue == &l.idle {
		l.chargePeer(c, -c.bodyBytes)
	}
	if queue != nil && !c.released && c.admitted.Load() {
		c.queue = queue
		c.element = queue.PushBack(c)
		c.queuedAt = time.Now()
	}
}

// release stops counting a connection. The caller holds mu.
func (l *Listener) release(c *conn) {
	l.chargePeer(c, -c.bodyBytes)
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
