package listen

import (
	"io"
	"net/http"
	"sync/atomic"
	"time"
)

// A body has stalled once it takes longer than bodyGrace over bodyStep bytes.
// Counting bytes keeps a client from holding its place with a trickle.
const (
	bodyGrace = 2 * time.Second
	bodyStep  = 8 << 10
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
	// net/http looks at the type of its own request's body, so that one stays as it is.
	watched := r.WithContext(r.Context())
	watched.Body = body
	return watched, func() {
		unread := body.finish()
		l.count(c, -1, 0)
		if unread && r.ProtoMajor == 1 && !c.hijacked {
			l.setQueue(c, &l.receiving) // net/http now waits for the rest, to discard it.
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

// watchedBody tells the listener how a body arrives.
type watchedBody struct {
	io.ReadCloser
	conn *conn
	// left is below 0 for a body of unknown length.
	left      int64
	sinceStep int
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
		b.sinceStep = 0
		b.conn.listener.noteProgress(b.conn)
	}
	return n, err
}

// finish stops waiting for the body, and reports whether it was still awaited.
func (b *watchedBody) finish() bool {
	if b.finished.Swap(true) {
		return false
	}
	b.conn.listener.count(b.conn, 0, -1)
	return true
}
