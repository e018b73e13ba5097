package listen

import (
	"crypto/tls"
	"net"
	"net/http"
)

// Socket is the TCP connection below one that was hijacked.
type Socket struct {
	*net.TCPConn
	conn   *conn
	secure *tls.Conn
}

// Hijack takes a request's connection from net/http. It reports false, and leaves the
// connection alone, for HTTP/2 and for one that no Listener accepted.
func Hijack(w http.ResponseWriter, r *http.Request) (Socket, bool) {
	if _, guarded := r.Context().Value(connKey{}).(*conn); !guarded || r.ProtoMajor != 1 {
		return Socket{}, false
	}
	hijacked, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return Socket{}, false
	}
	h := http1ConnOf(hijacked)
	h.socket.hijacked = true
	secure, _ := h.Conn.(*tls.Conn)
	return Socket{TCPConn: h.socket.TCPConn, conn: h.socket, secure: secure}, true
}

// Secure reports whether the client speaks TLS.
func (s Socket) Secure() bool { return s.secure != nil }

// Close frees the connection's place in the budget. It says no goodbye in TLS.
func (s Socket) Close() error { return s.conn.Close() }

// Seal appends to records the TLS records that carry text, and with last the
// one that ends the connection. It never waits. The caller must send all that it
// seals, in order, and must be the connection's only user.
func (s Socket) Seal(records, text []byte, last bool) ([]byte, error) {
	s.conn.sealing = true
	s.conn.sealed = records
	_, err := s.secure.Write(text)
	if err == nil && last {
		err = s.secure.CloseWrite()
	}
	records = s.conn.sealed
	s.conn.sealing = false
	s.conn.sealed = nil
	return records, err
}

// Write implements net.Conn.
func (c *conn) Write(p []byte) (int, error) {
	if !c.sealing {
		return c.TCPConn.Write(p)
	}
	c.sealed = append(c.sealed, p...)
	return len(p), nil
}
