package main

import (
	"context"
	"crypto/tls"

	"parlor/cmd/internal/wire"
)

// protocol is how clients reach a server.
type protocol string

const (
	plain protocol = "plain HTTP"
	http1 protocol = "TLS with HTTP/1.1"
	http2 protocol = "HTTP/2"
)

func (b *bench) access(over protocol) wire.Access {
	return wire.Access{Authority: b.certificate.PEM, HTTP2: over == http2}
}

func (b *bench) startParlorOver(ctx context.Context, over protocol) (*server, error) {
	if over == plain {
		return b.startParlor(ctx)
	}
	return b.startParlor(ctx, b.certificate.Flags()...)
}

// preferred is the protocol that the program picks from those that a browser offers.
func (b *bench) preferred(ctx context.Context) (protocol, error) {
	s, err := b.startParlorOver(ctx, http1)
	if err != nil {
		return "", err
	}
	defer s.stop()
	config := b.access(http1).Dialer().TLS
	config.NextProtos = []string{"h2", "http/1.1"}
	conn, err := (&tls.Dialer{Config: config}).DialContext(ctx, "tcp", s.Site.Host)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	if conn.(*tls.Conn).ConnectionState().NegotiatedProtocol == "h2" {
		return http2, nil
	}
	return http1, nil
}
