// Package wire is a bare HTTP/1.1 client for load. It often shares cores with
// the server that it measures, and net/http's client, with two goroutines for
// each connection, would take as much of them as the server does.
package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http/httputil"
	"net/url"
	"strconv"
	"time"
)

// Patience is the longest wait for a connection, a reply or an event.
const Patience = 40 * time.Second

const maxBodyBytes = 1 << 20

// Conn is one connection, for one goroutine at a time.
type Conn struct {
	net.Conn
	// Reader is the way to read from the connection.
	Reader *bufio.Reader
	host   string
	buffer []byte
}

// Dial connects to a site.
func Dial(ctx context.Context, dialer net.Dialer, site *url.URL) (*Conn, error) {
	dialer.Timeout, dialer.KeepAlive = Patience, -1
	c, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(site.Hostname(), cmp.Or(site.Port(), site.Scheme)))
	if err != nil {
		return nil, err
	}
	// Closed the usual way, each run would tie up its ports for a minute.
	_ = c.(*net.TCPConn).SetLinger(0)
	if site.Scheme == "https" {
		c = tls.Client(c, &tls.Config{ServerName: site.Hostname(), MinVersion: tls.VersionTLS12})
	}
	return &Conn{Conn: c, Reader: bufio.NewReaderSize(c, 2048), host: site.Host}, nil
}

// Request is a POST. Token and Key may be empty.
type Request struct {
	Path, Token string
	// Key is the Idempotency-Key.
	Key  string
	Body []byte
}

// Post returns the reply, whose body is good until the next request.
func (c *Conn) Post(r Request) (status int, body []byte, err error) {
	b := appendAll(c.buffer[:0], "POST ", r.Path, " HTTP/1.1\r\nHost: ", c.host, "\r\nContent-Type: application/json\r\n")
	if r.Token != "" {
		b = appendAll(b, "Authorization: Bearer ", r.Token, "\r\n")
	}
	if r.Key != "" {
		b = appendAll(b, "Idempotency-Key: ", r.Key, "\r\n")
	}
	c.buffer = append(appendAll(b, "Content-Length: ", strconv.Itoa(len(r.Body)), "\r\n\r\n"), r.Body...)
	h, err := c.roundTrip(c.buffer)
	if err != nil {
		return 0, nil, err
	}
	body, err = c.readBody(h)
	return h.status, body, err
}

func appendAll(b []byte, texts ...string) []byte {
	for _, text := range texts {
		b = append(b, text...)
	}
	return b
}

// responseHeader is what matters of a response's header. Length is -1 if it is not given.
type responseHeader struct {
	status, length int
	chunked        bool
}

func (c *Conn) roundTrip(request []byte) (h responseHeader, err error) {
	_ = c.SetDeadline(time.Now().Add(Patience)) // It fails only if the write will.
	if _, err := c.Write(request); err != nil {
		return h, err
	}
	line, err := c.Reader.ReadSlice('\n')
	if err != nil {
		return h, err
	}
	_, rest, _ := bytes.Cut(line, []byte(" "))
	if h.status, err = strconv.Atoi(string(rest[:min(3, len(rest))])); err != nil {
		return h, fmt.Errorf("the reply is not HTTP: %.40q", line)
	}
	for h.length = -1; err == nil && len(line) > len("\r\n"); {
		if line, err = c.Reader.ReadSlice('\n'); err != nil {
			return h, err
		}
		switch name, value, _ := bytes.Cut(line, []byte(":")); {
		case bytes.EqualFold(name, []byte("Content-Length")):
			h.length, err = strconv.Atoi(string(bytes.TrimSpace(value)))
		case bytes.EqualFold(name, []byte("Transfer-Encoding")):
			h.chunked = true
		}
	}
	return h, err
}

func (c *Conn) readBody(h responseHeader) ([]byte, error) {
	switch {
	case h.chunked:
		body, err := io.ReadAll(io.LimitReader(httputil.NewChunkedReader(c.Reader), maxBodyBytes))
		if err == nil {
			_, err = c.Reader.ReadSlice('\n')
		}
		return body, err
	case h.length < 0 || h.length > maxBodyBytes:
		return nil, errors.New("the reply has no usable length")
	}
	c.buffer = append(c.buffer[:0], make([]byte, h.length)...)
	_, err := io.ReadFull(c.Reader, c.buffer)
	return c.buffer, err
}
