package app

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"
)

// RereadAfter is how soon a renewed certificate is noticed.
const RereadAfter = time.Minute

// certificate is a pair of files that may be renewed while the server runs.
type certificate struct {
	certFile string
	keyFile  string
	now      func() time.Time
	log      *slog.Logger

	mu      sync.Mutex
	current *tls.Certificate
	readAt  time.Time
}

// tlsConfig returns nil for plain HTTP.
func tlsConfig(o Options, log *slog.Logger) (*tls.Config, error) {
	if (o.TLSCert == "") != (o.TLSKey == "") {
		return nil, errors.New("--tls-cert and --tls-key go together")
	}
	if o.TLSCert == "" {
		return nil, nil
	}
	c := &certificate{certFile: o.TLSCert, keyFile: o.TLSKey, now: o.Clock(), log: log}
	if err := c.read(); err != nil {
		return nil, err
	}
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: c.get}, nil
}

// offerProtocols returns the TLS configuration with both versions of HTTP, or nil for
// plain HTTP. A browser gets the first. docs/performance.md gives the reason for the order.
func (a *App) offerProtocols() *tls.Config {
	if a.tls == nil {
		return nil
	}
	config := a.tls.Clone()
	versions := []string{"http/1.1", "h2"}
	if a.Options.PreferHTTP2 {
		slices.Reverse(versions)
	}
	config.NextProtos = append(versions, config.NextProtos...)
	return config
}

func (c *certificate) read() error {
	c.readAt = c.now()
	pair, err := tls.LoadX509KeyPair(c.certFile, c.keyFile)
	if err != nil {
		return fmt.Errorf("reading the certificate %s and its key %s: %w", c.certFile, c.keyFile, err)
	}
	c.current = &pair
	return nil
}

func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.now().Sub(c.readAt).Abs() >= RereadAfter {
		// A renewal writes two files, and may be caught between them.
		if err := c.read(); err != nil {
			c.log.Warn("keeping the old certificate", "error", err)
		}
	}
	return c.current, nil
}
