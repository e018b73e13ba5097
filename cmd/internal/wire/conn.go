// Package wire is a bare HTTP/1.1 client for load. It often shares cores with
// the server that it measures, and net/http's client, with two goroutines for
// each connection, would take as much of them as the server does. HTTP/2 is
// left to net/http.
package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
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
	// http2 is set for HTTP/2, which can carry a stream beside its requests.
	http2 *http.ClientConn
}

// Access is how to reach a site whose URL begins with https.
type Access struct {
	// Authority is the PEM of whom to trust, in place of the system's authorities.
	Authority []byte
	// HTTP2 is spoken in place of HTTP/1.1.
	HTTP2 bool
}

// Dialer makes connections. The zero one will do for plain HTTP.
type Dialer struct {
	net.Dialer
	TLS   *tls.Config
	HTTP2 bool
	// Sessions, if set, lets a connection resume an earlier one's TLS, as a browser's does.
	Sessions tls.ClientSessionCache
}

// Dialer returns a dialer with that access.
func (a Access) Dialer() Dialer {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if len(a.Authority) > 0 {
		config.RootCAs = x509.NewCertPool()
		config.RootCAs.AppendCertsFromPEM(a.Authority)
	}
	return Dialer{TLS: config, HTTP2: a.HTTP2}
}

// Dial connects to a site.
func Dial(ctx context.Context, dialer Dialer, site *url.URL) (*Conn, error) {
	dialer.Timeout = Patience
	dialer.KeepAlive = -1
	socket, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(site.Hostname(), cmp.Or(site.Port(), site.Scheme)))
	if err != nil {
		return nil, err
	}
	// Closed the usual way, each run would tie up its ports for a minute.
	_ = socket.(*net.TCPConn).SetLinger(0)
	c := &Conn{Conn: socket, host: site.Host}
	if site.Scheme == "https" {
		if err := c.shakeHands(ctx, dialer, site.Hostname()); err != nil {
			_ = socket.Close()
			return nil, err
		}
	}
	if c.http2 == nil {
		c.Reader = bufio.NewReaderSize(c.Conn, 2048)
	}
	return c, nil
}

func (c *Conn) shakeHands(ctx context.Context, dialer Dialer, name string) error {
	config := dialer.TLS.Clone()
	config.ServerName = name
	config.ClientSessionCache = dialer.Sessions
	config.NextProtos = []string{"http/1.1"}
	if dialer.HTTP2 {
		config.NextProtos = []string{"h2"}
	}
	secure := tls.Client(c.Conn, config)
	c.Conn = secure
	limited, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	if err := secure.HandshakeContext(limited); err != nil || !dialer.HTTP2 {
		return err
	}
	return c.speakHTTP2(ctx, secure)
}

// Request is a POST of JSON, unless it says otherwise. Only Path is required.
type Request struct {
	Get   bool
	Form  bool
	Path  string
	Token string
	// Key is the Idempotency-Key.
	Key string
	// Header is further lines, each with its line end.
	Header string
	Body   []byte
}

func (r Request) method() string {
	if r.Get {
		return http.MethodGet
	}
	return http.MethodPost
}

func (r Request) appendHeader(b []byte) []byte {
	if r.Form {
		b = append(b, "Content-Type: application/x-www-form-urlencoded\r\n"...)
	} else if !r.Get {
		b = append(b, "Content-Type: application/json\r\n"...)
	}
	if r.Token != "" {
		b = appendAll(b, "Authorization: Bearer ", r.Token, "\r\n")
	}
	if r.Key != "" {
		b = appendAll(b, "Idempotency-Key: ", r.Key, "\r\n")
	}
	return append(b, r.Header...)
}

// Response is good until the next request. Cookie is its first Set-Cookie.
type Response struct {
	Status int
	Cookie string
	Body   []byte
}

// Do sends a request and reads the reply.
func (c *Conn) Do(r Request) (Response, error) {
	if c.http2 != nil {
		return c.doHTTP2(r)
	}
	h, err := c.roundTrip(r)
	if err != nil {
		return Response{}, err
	}
	body, err := c.readBody(h)
	return Response{Status: h.status, Cookie: h.cookie, Body: body}, err
}

// Post is Do for those who need no cookie.
func (c *Conn) Post(r Request) (status int, body []byte, err error) {
	res, err := c.Do(r)
	return res.Status, res.Body, err
}

func appendAll(b []byte, texts ...string) []byte {
	for _, text := range texts {
		b = append(b, text...)
	}
	return b
}

// responseHeader is what matters of a response's header. Length is -1 if it is not given.
type responseHeader struct {
	status  int
	length  int
	chunked bool
	cookie  string
}

func (c *Conn) roundTrip(r Request) (h responseHeader, err error) {
	b := r.appendHeader(appendAll(c.buffer[:0], r.method(), " ", r.Path, " HTTP/1.1\r\nHost: ", c.host, "\r\n"))
	if !r.Get {
		b = appendAll(b, "Content-Length: ", strconv.Itoa(len(r.Body)), "\r\n")
	}
	c.buffer = append(append(b, "\r\n"...), r.Body...)
	_ = c.SetDeadline(time.Now().Add(Patience)) // It fails only if the write will.
	if _, err := c.Write(c.buffer); err != nil {
		return h, err
	}
	line, err := c.Reader.ReadSlice('\n')
	if err != nil {
		return h, err
	}
	_, rest, _ := bytes.Cut(line, []byte(" "))
	h.status, err = strconv.Atoi(string(rest[:min(3, len(rest))]))
	if err != nil {
		return h, fmt.Errorf("the reply is not HTTP: %.40q", line)
	}
	h.length = -1
	for err == nil && len(line) > len("\r\n") {
		line, err = c.Reader.ReadSlice('\n')
		if err != nil {
			return h, err
		}
		name, value, _ := bytes.Cut(line, []byte(":"))
		switch {
		case bytes.EqualFold(name, []byte("Content-Length")):
			h.length, err = strconv.Atoi(string(bytes.TrimSpace(value)))
		case bytes.EqualFold(name, []byte("Transfer-Encoding")):
			h.chunked = true
		case h.cookie == "" && bytes.EqualFold(name, []byte("Set-Cookie")):
			h.cookie = string(bytes.TrimSpace(value))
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
