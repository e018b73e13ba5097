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
	// StallLimit is how long a client may take to read each piece of a response.
	StallLimit = 30 * time.Second
	pieceBytes = 32 << 10

	fullReply = `{"error":{"code":"unavailable","message":"this server holds as many connections as it can; please try again shortly"}}` + "\n"
)

type connKey struct{}

// Guard ties a server to the listener that it is about to serve, with or
// without TLS. It wraps the server's Handler, and sets ConnState and ConnContext.
func (l *Listener) Guard(server *http.Server) {
	server.ConnContext = func(ctx context.Context, c net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, ours(c))
	}
	server.ConnState = func(c net.Conn, state http.ConnState) {
		switch state {
		case http.StateIdle:
			l.wait(ours(c), &l.idle)
		case http.StateActive:
			l.wait(ours(c), nil)
		default:
		}
	}
	next := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !l.admit(r.Context().Value(connKey{}).(*conn)) {
			l.refuse(w)
			return
		}
		watched := &watchedWriter{ResponseWriter: w, limit: l.stallLimit, shared: r.ProtoMajor > 1}
		next.ServeHTTP(watched, r)
		watched.arm() // for what net/http still has in its buffer
	})
}

func ours(c net.Conn) *conn {
	if secure, ok := c.(*tls.Conn); ok {
		c = secure.NetConn()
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

// watchedWriter gives each piece of a response its own deadline. One for the
// whole response would cut off streams and long exports.
type watchedWriter struct {
	http.ResponseWriter
	limit time.Duration
	// shared is set for HTTP/2, where a deadline left standing ends the response.
	shared   bool
	hijacked bool
}

// Unwrap is for http.ResponseController.
func (w *watchedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *watchedWriter) control() *http.ResponseController {
	return http.NewResponseController(w.ResponseWriter)
}

func (w *watchedWriter) arm() {
	if !w.hijacked {
		_ = w.control().SetWriteDeadline(time.Now().Add(w.limit)) // It fails only if the write will.
	}
}

func (w *watchedWriter) disarm() {
	if w.shared {
		_ = w.control().SetWriteDeadline(time.Time{})
	}
}

// Write implements http.ResponseWriter.
func (w *watchedWriter) Write(p []byte) (written int, err error) {
	defer w.disarm()
	for more := true; more && err == nil; more = written < len(p) {
		var n int
		w.arm()
		n, err = w.ResponseWriter.Write(p[written:min(len(p), written+pieceBytes)])
		written += n
	}
	return written, err
}

// FlushError is for http.ResponseController.
func (w *watchedWriter) FlushError() error {
	defer w.disarm()
	w.arm()
	return w.control().Flush()
}

// Flush implements http.Flusher.
func (w *watchedWriter) Flush() { _ = w.FlushError() }

// Hijack implements http.Hijacker. The deadlines are the new owner's from then on.
func (w *watchedWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	c, buffers, err := w.control().Hijack()
	w.hijacked = err == nil
	return c, buffers, err
}
