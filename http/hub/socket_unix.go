//go:build unix

package hub

import (
	"bytes"
	"errors"
	"net/http"
	"sync"
	"syscall"
	"time"

	"parlor/http/listen"
)

// socketClient is the client for HTTP/1.1, with or without TLS. Its connection is
// hijacked from net/http, so it costs no goroutine and no buffer unless it falls
// behind. The broadcast benchmark of parlor-bench measures its time and memory.
type socketClient struct {
	socket listen.Socket
	raw    syscall.RawConn
	header []byte // the response's header, until it leaves with the first event
	// chunked is false only for HTTP/1.0. Some clients, such as Python's requests,
	// hold back a body without chunks until their buffer is full.
	chunked bool

	mu      sync.Mutex
	backlog backlog // set while a goroutine is catching the client up
}

func hijack(w http.ResponseWriter, r *http.Request) (client, bool) {
	socket, ok := listen.Hijack(w, r)
	if !ok {
		return nil, false
	}
	header := bytes.NewBufferString("HTTP/1.1 200 OK\r\nConnection: close\r\n")
	chunked := r.ProtoAtLeast(1, 1)
	if chunked {
		header.WriteString("Transfer-Encoding: chunked\r\n")
	}
	_ = w.Header().Write(header) // A buffer takes everything.
	s := &socketClient{socket: socket, chunked: chunked, header: append(header.Bytes(), "\r\n"...)}
	s.raw, _ = socket.SyscallConn() // It fails only for a nil connection.
	return s, true
}

func wouldBlock(err error) bool {
	return errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EINTR)
}

// records holds the buffers in which events are encrypted.
var records = sync.Pool{New: func() any { return new([]byte) }}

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
		event = append(s.header, event...)
		s.header = nil
	}
	unsent, err := s.tryWrite(event, false)
	if len(unsent) > 0 {
		s.backlog = newBacklog()
		go s.catchUp(unsent)
	}
	return err == nil
}

// tryWrite writes what the socket takes at once, and returns the rest as it must go on the wire.
func (s *socketClient) tryWrite(text []byte, last bool) (unsent []byte, err error) {
	if s.socket.Secure() {
		buffer := records.Get().(*[]byte)
		defer records.Put(buffer)
		*buffer, err = s.socket.Seal((*buffer)[:0], text, last)
		if err != nil {
			return nil, err
		}
		text = *buffer
	}
	var written int
	if closed := s.raw.Control(func(fd uintptr) { written, err = syscall.Write(int(fd), text) }); closed != nil {
		return nil, closed
	}
	if err != nil && !wouldBlock(err) {
		return nil, err
	}
	unsent = text[max(0, written):]
	if s.socket.Secure() {
		unsent = bytes.Clone(unsent)
	}
	return unsent, nil
}

// catchUp waits for a client whose socket is full, so that its group need not.
// Events are encrypted only as they leave the backlog, which may drop some.
func (s *socketClient) catchUp(unsent []byte) {
	var err error
	for err == nil {
		_ = s.socket.SetWriteDeadline(time.Now().Add(StallLimit)) // It fails only if the write will.
		_, err = s.socket.Write(unsent)
		if err != nil {
			break
		}
		s.mu.Lock()
		select {
		case event := <-s.backlog:
			s.mu.Unlock()
			unsent, err = s.tryWrite(event, false)
		default:
			s.backlog = nil
			s.mu.Unlock()
			return
		}
	}
	_ = s.socket.Close()
}

// connected tries reads that do not block. A stream's client sends nothing but the
// goodbye of TLS, so they find either no data or the end of the connection.
func (s *socketClient) connected() bool {
	var read int
	var err error
	readTwice := func(fd uintptr) {
		var discard [64]byte
		read, err = syscall.Read(int(fd), discard[:])
		if read > 0 {
			read, err = syscall.Read(int(fd), discard[:])
		}
	}
	if s.raw.Control(readTwice) != nil {
		return false
	}
	return read > 0 || wouldBlock(err)
}

// close ends the body if that takes no waiting. Otherwise a client reports a broken one.
func (s *socketClient) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.header == nil && s.backlog == nil {
		var end []byte
		if s.chunked {
			end = []byte("0\r\n\r\n")
		}
		_, _ = s.tryWrite(end, true)
	}
	_ = s.socket.Close()
}
