package wire

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httputil"
	"time"
)

// Stream reads server-sent events of one data line each.
type Stream struct {
	*Conn
	lines    *bufio.Reader
	id, line []byte
}

// Event is good until the next is read.
type Event struct{ ID, Data []byte }

// Subscribe turns the connection into a stream, or closes it.
func (c *Conn) Subscribe(path string) (*Stream, error) {
	h, err := c.roundTrip(appendAll(nil, "GET ", path, " HTTP/1.1\r\nHost: ", c.host, "\r\nAccept: text/event-stream\r\n\r\n"))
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

// Next waits for an event.
func (s *Stream) Next() (Event, error) {
	_ = s.SetReadDeadline(time.Now().Add(Patience)) // It fails only if the read will.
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
	for s.line = s.line[:0]; len(s.line) < maxBodyBytes; {
		part, err := s.lines.ReadSlice('\n')
		if s.line = append(s.line, part...); !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
	return errors.New("an event is too long")
}
