package apptest

import (
	"bufio"
	"context"
	"net/http"
	"strings"
	"testing"
)

// Frame is one event of a stream.
type Frame struct{ ID, Data string }

// Stream is an open stream. It ends with the test, or after three times Patience.
type Stream struct {
	T     testing.TB
	Lines *bufio.Reader
	Close func()
	// poll is the route whose schema describes the frames.
	poll string
}

// Stream opens a stream of Server-Sent Events.
func (c *Client) Stream(path string, headers ...string) *Stream {
	c.T.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 3*Patience)
	c.T.Cleanup(cancel)
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, c.URL+path, nil)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	res, err := c.HTTP.Do(req) //nolint:bodyclose // Cancelling closes it.
	if err != nil {
		c.T.Fatal(err)
	}
	if res.StatusCode != http.StatusOK || res.Header.Get("Content-Type") != "text/event-stream; charset=utf-8" || res.Header.Get("X-Accel-Buffering") != "no" {
		c.T.Fatalf("GET %s: status %d, headers %v", path, res.StatusCode, res.Header)
	}
	return &Stream{T: c.T, Lines: bufio.NewReader(res.Body), Close: cancel, poll: strings.TrimSuffix(req.URL.Path, "/stream") + "/poll"}
}

// Next reads a frame without checking it. It is safe off the test's goroutine.
func (s *Stream) Next() (fr Frame, err error) {
	for {
		line, err := s.Lines.ReadString('\n')
		if err != nil || line == "\n" {
			return fr, err
		}
		switch field, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), ": "); field {
		case "id":
			fr.ID = value
		case "data":
			fr.Data = value
		}
	}
}

// Until returns the first frame that has a text; with "" the very next.
func (s *Stream) Until(text string) Frame {
	s.T.Helper()
	for {
		fr, err := s.Next()
		if err != nil {
			s.T.Fatalf("the stream ended before a frame with %q: %v", text, err)
		}
		if fr.Data != "" {
			requireDescribed(s.T, http.MethodGet, s.poll, http.StatusOK, "application/json", fr.Data)
		}
		if strings.Contains(fr.Data, text) {
			return fr
		}
	}
}
