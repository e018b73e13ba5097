package listen

import (
	"io"
	"net"
	"net/http"
	"net/netip"
	"sync/atomic"
	"time"
)

// A body has stalled once it takes longer than bodyGrace over bodyStep bytes.
// Counting bytes keeps a client from holding its place with a trickle.
const (
	bodyGrace = 2 * time.Second
	bodyStep  = 8 << 10
)

// The memory of the unfinished bodies of one peer is bounded, however many connections are free.
const (
	maxPeerBytes = 48 << 20
	// requestBytes is about what a request takes while it waits for its body.
	requestBytes = 24 << 10
	// maxCountedBytes is the most that a body counts. A larger one has been admitted by the site's gate.
	maxCountedBytes = 512 << 10
)

// watchBody counts a request among its connection's, which may be shed while all of them
// wait for their bodies. It returns the request to serve, and a function to call afterwards.
func (l *Listener) watchBody(c *conn, r *http.Request) (*http.Request, func()) {
	if r.ContentLength == 0 && r.ProtoMajor == 1 {
		return r, func() {}
	}
	if r.ContentLength == 0 {
		l.count(c, 1, 0)
		return r, func() { l.count(c, -1, 0) }
	}
	l.count(c, 1, 1)
	body := &watchedBody{ReadCloser: r.Body, conn: c, left: r.ContentLength}
	body.weigh(requestBytes)
	// net/http looks at the type of its own request's body, so that one stays as it is.
	watched := r.WithContext(r.Context())
	watched.Body = body
	return watched, func() {
		unread := body.finish()
		l.count(c, -1, 0)
		if unread && r.ProtoMajor == 1 && !c.hijacked {
			// net/http now waits for the rest, to discard it.
			l.setQueue(c, &l.receiving)
			l.addPeerBytes(c, requestBytes)
		}
	}
}

// count changes how many requests a connection has, and how many of them lack their bodies.
func (l *Listener) count(c *conn, requests, bodies int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	c.requests += requests
	c.bodies += bodies
	onlyReceiving := c.bodies > 0 && c.bodies == c.requests
	if onlyReceiving && c.queue == nil {
		l.enqueue(c, &l.receiving)
	}
	if !onlyReceiving && c.queue == &l.receiving {
		c.dequeue()
	}
}

// noteProgress sends a connection to the back of those that are receiving.
func (l *Listener) noteProgress(c *conn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c.queue == &l.receiving {
		l.enqueue(c, &l.receiving)
	}
}

// addPeerBytes changes what a connection's unfinished bodies take. While its
// peer has too much, the one of that peer's that has stalled longest is shed.
func (l *Listener) addPeerBytes(c *conn, change int64) {
	var shed []*conn
	l.mu.Lock()
	l.chargePeer(c, change)
	for e := l.receiving.Front(); e != nil && l.peerBytes[c.peer] > l.maxPeerBytes; {
		stalled := e.Value.(*conn)
		e = e.Next()
		if stalled.peer == c.peer {
			l.release(stalled)
			shed = append(shed, stalled)
		}
	}
	l.mu.Unlock()
	for _, stalled := range shed {
		l.shed.Add(1)
		_ = stalled.TCPConn.Close()
	}
}

// chargePeer counts nothing for a connection that is released. The caller holds mu.
func (l *Listener) chargePeer(c *conn, change int64) {
	if c.released || change == 0 {
		return
	}
	c.bodyBytes += change
	l.peerBytes[c.peer] += change
	if l.peerBytes[c.peer] == 0 {
		delete(l.peerBytes, c.peer)
	}
}

// peerOf is a connection's IPv4 address or IPv6 /64.
func peerOf(c *net.TCPConn) netip.Prefix {
	remote, _ := c.RemoteAddr().(*net.TCPAddr) // One that is gone already counts as the zero address.
	addr := remote.AddrPort().Addr().Unmap()
	return netip.PrefixFrom(addr, min(addr.BitLen(), 64)).Masked()
}

// watchedBody tells the listener how a body arrives.
type watchedBody struct {
	io.ReadCloser
	conn *conn
	// left is below 0 for a body of unknown length.
	left      int64
	sinceStep int
	// weight is its part of its peer's bytes.
	weight atomic.Int64
	// finished is atomic because a proxy may still read after its handler has returned.
	finished atomic.Bool
}

// Read implements io.Reader.
func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.left -= int64(n)
	b.sinceStep += n
	if err == io.EOF || b.left == 0 {
		b.finish()
	} else if b.sinceStep >= bodyStep {
		b.conn.listener.noteProgress(b.conn)
		b.weigh(2 * int64(b.sinceStep)) // A reader's buffer grows ahead of it.
		b.sinceStep = 0
	}
	return n, err
}

func (b *watchedBody) weigh(more int64) {
	if b.weight.Load() < maxCountedBytes && !b.finished.Load() {
		b.weight.Add(more)
		b.conn.listener.addPeerBytes(b.conn, more)
	}
}

// finish stops waiting for the body, and reports whether it was still awaited.
func (b *watchedBody) finish() bool {
	if b.finished.Swap(true) {
		return false
	}
	b.conn.listener.count(b.conn, 0, -1)
	b.conn.listener.addPeerBytes(b.conn, -b.weight.Swap(0))
	return true
}
