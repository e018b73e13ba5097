package wire

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
)

// speakHTTP2 hands a connection to net/http's client.
func (c *Conn) speakHTTP2(ctx context.Context, secure *tls.Conn) (err error) {
	if secure.ConnectionState().NegotiatedProtocol != "h2" {
		return fmt.Errorf("%s does not speak HTTP/2", c.host)
	}
	transport := &http.Transport{
		DialTLSContext:        func(context.Context, string, string) (net.Conn, error) { return secure, nil },
		DisableCompression:    true,
		ResponseHeaderTimeout: Patience,
		ForceAttemptHTTP2:     true,
	}
	c.http2, err = transport.NewClientConn(context.WithoutCancel(ctx), "https", secure.RemoteAddr().String())
	return err
}

func (c *Conn) sendHTTP2(r Request) (*http.Response, error) {
	req, err := http.NewRequest(r.method(), "https://"+c.host+r.Path, bytes.NewReader(r.Body)) //nolint:noctx // Closing the connection ends it.
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(r.appendHeader(nil))) {
		name, value, _ := strings.Cut(line, ":")
		req.Header.Set(name, strings.TrimSpace(value))
	}
	return c.http2.RoundTrip(req)
}

func (c *Conn) doHTTP2(r Request) (Response, error) {
	res, err := c.sendHTTP2(r)
	if err != nil {
		return Response{}, err
	}
	defer res.Body.Close()
	body, err := io.ReadAll(io.LimitReader(res.Body, maxBodyBytes))
	return Response{Status: res.StatusCode, Cookie: res.Header.Get("Set-Cookie"), Body: body}, err
}

func (c *Conn) subscribeHTTP2(r Request) (*Stream, error) {
	res, err := c.sendHTTP2(r) //nolint:bodyclose // The stream holds it.
	if err != nil {
		return nil, err
	}
	if res.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("status %d", res.StatusCode)
	}
	return &Stream{Conn: c, body: res.Body, lines: bufio.NewReaderSize(res.Body, 2048)}, nil
}
