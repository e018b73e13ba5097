package listen

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"net/http"
)

const fullReply = `{"error":{"code":"unavailable","message":"this server holds as many connections as it can; please try again shortly"}}` + "\n"

type connKey struct{}

// Guard ties a server to the listener that it is about to serve.
// It wraps the server's Handler, and sets ConnState and ConnContext.
//
// reclaim closes hijacked connections whose clients have gone. The listener cannot
// see that they have, so it calls reclaim before it refuses anyone.
func (l *Listener) Guard(server *http.Server, reclaim func()) {
	server.ConnContext = func(ctx context.Context, c net.Conn) context.Context {
		return context.WithValue(ctx, connKey{}, unwrapConn(c))
	}
	server.ConnState = func(c net.Conn, state http.ConnState) {
		if h := http1ConnOf(c); h != nil && state == http.StateIdle {
			h.idle = true
		}
		switch state {
		case http.StateIdle:
			l.setQueue(unwrapConn(c), &l.idle)
		case http.StateActive, http.StateHijacked:
			l.setQueue(unwrapConn(c), nil)
		default:
		}
	}
	next := server.Handler
	server.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := r.Context().Value(connKey{}).(*conn)
		if !l.admitRequest(c, reclaim) {
			l.refuse(w)
			return
		}
		r, served := l.watchBody(c, r)
		defer served()
		if r.ProtoMajor == 1 {
			next.ServeHTTP(w, r)
			return
		}
		writer := &deadlineWriter{ResponseWriter: w, limit: l.stallLimit}
		next.ServeHTTP(writer, r)
		writer.setDeadline() // for what net/http still has in its buffer
	})
}

func (l *Listener) admitRequest(c *conn, reclaim func()) bool {
	if l.admit(c) {
		return true
	}
	reclaim()
	return l.admit(c)
}

func unwrapConn(c net.Conn) *conn {
	if secure, ok := c.(*tls.Conn); ok {
		c = secure.NetConn()
	}
	if h := http1ConnOf(c); h != nil {
		return h.socket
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
