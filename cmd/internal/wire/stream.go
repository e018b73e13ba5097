package wire

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httputil"
	"time"
)

// Stream reads server-sent events of one data line each.
type Stream struct {
	*Conn
	body  io.Closer // for HTTP/2
	lines *bufio.Reader
	id    []byte
	line  []byte
}

// Event is good until the next is read.
type Event struct {
	ID   []byte
	Data []byte
}

// Subscribe opens a stream, or closes the connection. Header is as in a Request.
func (c *Conn) Subscribe(path, header string) (*Stream, error) {
	r := Request{Get: true, Path: path, Header: header + "Accept: text/event-stream\r\n"}
	if c.http2 != nil {
		s, err := c.subscribeHTTP2(r)
		if err != nil {
			_ = c.Close()
		}
		return s, err
	}
	h, err := c.roundTrip(r)
	if err == nil && h.status != http.StatusOK {
		body, _ := c.readBody(h) // The status alone will do.
		err = fmt.Errorf("status %d: %.200s", h.status, bytes.TrimSpace(body))
	}
	if err != nil {
		_ = c.Close()
		return nil, err
	}
	s := &Stream{Conn: c, lines: c.Reader}
	if h.chunked {
		s.lines = bufio.NewReaderSize(httputil.NewChunkedReader(c.Reader), 2048)
	}
	return s, nil
}

// End ends a stream of HTTP/2, and keeps its connection.
func (s *Stream) End() { _ = s.body.Close() }

// Next waits for an event.
func (s *Stream) Next() (Event, error) {
	if s.http2 == nil {
		_ = s.SetReadDeadline(time.Now().Add(Patience)) // It fails only if the read will.
	}
	for {
		if err := s.readLine(); err != nil {
			return Event{}, err
		}
		if id, ok := bytes.CutPrefix(s.line, []byte("id:")); ok {
			s.id = append(s.id[:0], bytes.TrimSpace(id)...)
		} else if data, ok := bytes.CutPrefix(s.line, []byte("data:")); ok {
			return Event{ID: s.id, Data: bytes.TrimSpace(data)}, nil
		}
	}
}

func (s *Stream) readLine() error {
	s.line = s.line[:0]
	for len(s.line) < maxBodyBytes {
		part, err := s.lines.ReadSlice('\n')
		s.line = append(s.line, part...)
		if !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
	return errors.New("an event is too long")
}
