//go:build unix

package hub

import (
	"bytes"
	"errors"
	"net"
	"net/http"
	"sync"
	"syscall"
	"time"
)

// socket is the fast client, for plain HTTP/1.1. It is taken over from
// net/http, and costs no goroutine and no buffer unless it falls behind.
type socket struct {
	conn net.Conn
	raw  syscall.RawConn
	head []byte // the response's header, until it leaves with the first event

	mu      sync.Mutex
	backlog backlog // set while a goroutine is catching the client up
}

func hijack(w http.ResponseWriter, r *http.Request) (client, bool) {
	if _, tcp := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); !tcp || r.TLS != nil || r.ProtoMajor != 1 {
		return nil, false
	}
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return nil, false
	}
	head := bytes.NewBufferString("HTTP/1.1 200 OK\r\nConnection: close\r\n")
	_ = w.Header().Write(head) // A buffer takes everything.
	s := &socket{conn: conn, head: append(head.Bytes(), "\r\n"...)}
	if direct, ok := conn.(syscall.Conn); ok {
		s.raw, _ = direct.SyscallConn() // Without it every write takes the slow way.
	}
	return s, true
}

func wouldBlock(err error) bool {
	return errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EINTR)
}

func (s *socket) offer(event []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.backlog != nil {
		s.backlog.push(event)
		return true
	}
	if s.head != nil {
		event, s.head = append(s.head, event...), nil
	}
	var written int
	var err error
	if s.raw != nil && s.raw.Control(func(fd uintptr) { written, err = syscall.Write(int(fd), event) }) != nil {
		return false
	}
	if err != nil && !wouldBlock(err) {
		return false
	}
	if written < len(event) {
		s.backlog = newBacklog()
		go s.catchUp(event[max(0, written):])
	}
	return true
}

// catchUp waits for a client whose socket is full, so that its lane need not.
func (s *socket) catchUp(event []byte) {
	for event != nil {
		_ = s.conn.SetWriteDeadline(time.Now().Add(StallLimit)) // It fails only if the write will.
		if _, err := s.conn.Write(event); err != nil {
			s.close()
			return
		}
		s.mu.Lock()
		select {
		case event = <-s.backlog:
		default:
			event, s.backlog = nil, nil
		}
		s.mu.Unlock()
	}
}

// present looks for the end of the client's side, which otherwise sends nothing.
func (s *socket) present() bool {
	if s.raw == nil {
		return s.conn.SetReadDeadline(time.Time{}) == nil
	}
	var read int
	var err error
	if s.raw.Control(func(fd uintptr) {
		var discard [64]byte
		read, err = syscall.Read(int(fd), discard[:])
	}) != nil {
		return false
	}
	return read > 0 || wouldBlock(err)
}

func (s *socket) close() { _ = s.conn.Close() }
