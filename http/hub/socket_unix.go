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

// socketClient is the client for plain HTTP/1.1. Its connection is hijacked from
// net/http, so it costs no goroutine and no buffer unless it falls behind. The
// broadcast benchmark of parlor-bench measures its time and memory.
type socketClient struct {
	conn   net.Conn
	raw    syscall.RawConn
	header []byte // the response's header, until it leaves with the first event
	// chunked is false only for HTTP/1.0. Some clients, such as Python's requests,
	// hold back a body without chunks until their buffer is full.
	chunked bool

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
	header := bytes.NewBufferString("HTTP/1.1 200 OK\r\nConnection: close\r\n")
	chunked := r.ProtoAtLeast(1, 1)
	if chunked {
		header.WriteString("Transfer-Encoding: chunked\r\n")
	}
	_ = w.Header().Write(header) // A buffer takes everything.
	s := &socketClient{conn: conn, chunked: chunked, header: append(header.Bytes(), "\r\n"...)}
	if direct, ok := conn.(syscall.Conn); ok {
		s.raw, _ = direct.SyscallConn() // Without it every write goes through catchUp.
	}
	return s, true
}

func wouldBlock(err error) bool {
	return errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EINTR)
}

func (s *socketClient) send(e event) bool {
	event := e.plain
	if s.chunked {
		event = e.chunk
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.backlog != nil {
		s.backlog.push(event)
		return true
	}
	if s.header != nil {
		event, s.header = append(s.header, event...), nil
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

// catchUp waits for a client whose socket is full, so that its group need not.
func (s *socketClient) catchUp(event []byte) {
	for event != nil {
		_ = s.conn.SetWriteDeadline(time.Now().Add(StallLimit)) // It fails only if the write will.
		if _, err := s.conn.Write(event); err != nil {
			_ = s.conn.Close()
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

// connected tries a read that does not block. A stream's client sends nothing, so the
// read finds either no data or the end of the connection.
func (s *socketClient) connected() bool {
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

// close sends the last chunk if that takes no waiting. Without it a client reports a broken body.
func (s *socketClient) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.chunked && s.raw != nil && s.header == nil && s.backlog == nil {
		_ = s.raw.Control(func(fd uintptr) { _, _ = syscall.Write(int(fd), []byte("0\r\n\r\n")) })
	}
	_ = s.conn.Close()
}
