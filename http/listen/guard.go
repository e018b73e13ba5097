package listen

import (
	"bufio"
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"time"
)

const (
	// StallLimit is how long a client may take to read each chunk of a response.
	StallLimit = 30 * time.Second
	chunkBytes = 32 << 10

	fullReply = `{"error":{"code":"unavailable","message":"this server holds as many connections as it can; please try again shortly"}}` + "\n"
)

type connKey struct{}

// Guard ties a server to the listener that it is about to serve.
// It wraps the server's Handler, and sets ConnState and ConnContext.
func (l *Listener) Guard(server *http.Server) {
	server.ConnContext = func(ctx context.Context, c net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, unwrapConn(c))
	}
	server.ConnState = func(c net.Conn, state http.ConnState) {
		if v := visitOf(c); v != nil && state == http.StateIdle {
			v.idle = true
		}
		switch state {
		case http.StateIdle:
			l.setQueue(unwrapConn(c), &l.idle)
		case http.StateActive:
			l.setQueue(unwrapConn(c), nil)
		default:
		}
	}
	next := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !l.admitRequest(r.Context().Value(connKey{}).(*conn)) {
			l.refuse(w)
			return
		}
		writer := &deadlineWriter{ResponseWriter: w, limit: l.stallLimit, http2: r.ProtoMajor > 1}
		next.ServeHTTP(writer, r)
		writer.setDeadline() // for what net/http still has in its buffer
	})
}

// BeforeRefusing gives the listener of a request's context a function that closes
// hijacked connections whose clients have gone. The listener cannot see that they
// have, so it calls the function before it refuses anyone.
func BeforeRefusing(ctx context.Context, reclaim func()) {
	if c, ok := ctx.Value(connKey{}).(*conn); ok {
		c.listener.reclaim.Store(&reclaim)
	}
}

func (l *Listener) admitRequest(c *conn) bool {
	if l.admit(c) {
		return true
	}
	if reclaim := l.reclaim.Load(); reclaim != nil {
		(*reclaim)()
	}
	return l.admit(c)
}

func unwrapConn(c net.Conn) *conn {
	if secure, ok := c.(*tls.Conn); ok {
		c = secure.NetConn()
	}
	if v := visitOf(c); v != nil {
		return v.socket
	}
	return c.(*conn)
}

func (l *Listener) refuse(w http.ResponseWriter) {
	l.refused.Add(1)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Retry-After", "2")
	w.Header().Set("Connection", "close")
	w.WriteHeader(http.StatusServiceUnavailable)
	_, _ = io.WriteString(w, fullReply) // A client that has gone needs no answer.
}

// deadlineWriter gives each chunk of a response its own deadline. One for the
// whole response would cut off streams and long exports.
type deadlineWriter struct {
	http.ResponseWriter
	limit time.Duration
	// http2 is set for HTTP/2, where a deadline that passes between writes ends the response.
	http2    bool
	hijacked bool
	setAt    time.Time // when the deadline was set
}

// WithoutDeadlines returns the writer below the one that Guard added, for a
// handler that bounds its own writes.
func WithoutDeadlines(w http.ResponseWriter) http.ResponseWriter {
	for inner := w; ; {
		switch wrapper := inner.(type) {
		case *deadlineWriter:
			return wrapper.ResponseWriter
		case interface{ Unwrap() http.ResponseWriter }:
			inner = wrapper.Unwrap()
		default:
			return w
		}
	}
}

// Unwrap is for http.ResponseController.
func (w *deadlineWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *deadlineWriter) control() *http.ResponseController {
	return http.NewResponseController(w.ResponseWriter)
}

func (w *deadlineWriter) setDeadline() {
	// One that was set a moment ago will do.
	if now := time.Now(); !w.hijacked && (w.http2 || now.Sub(w.setAt) > w.limit/100) {
		w.setAt = now
		_ = w.control().SetWriteDeadline(now.Add(w.limit)) // It fails only if the write will.
	}
}

func (w *deadlineWriter) clearDeadline() {
	if w.http2 {
		_ = w.control().SetWriteDeadline(time.Time{})
	}
}

// Write implements http.ResponseWriter.
func (w *deadlineWriter) Write(p []byte) (written int, err error) {
	defer w.clearDeadline()
	for more := true; more && err == nil; more = written < len(p) {
		var n int
		w.setDeadline()
		n, err = w.ResponseWriter.Write(p[written:min(len(p), written+chunkBytes)])
		written += n
	}
	return written, err
}

// FlushError is for http.ResponseController.
func (w *deadlineWriter) FlushError() error {
	defer w.clearDeadline()
	w.setDeadline()
	return w.control().Flush()
}

// Flush implements http.Flusher.
func (w *deadlineWriter) Flush() { _ = w.FlushError() }

// Hijack implements http.Hijacker. The deadlines are the new owner's from then on.
func (w *deadlineWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	c, buffers, err := w.control().Hijack()
	w.hijacked = err == nil
	return c, buffers, err
}
