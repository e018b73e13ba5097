// Package relay carries public frames from an origin to its edges over NATS.
//
// Core NATS may lose a message, and says nothing when it does. The origin
// therefore also sends a numbered pulse, and skips a number wherever it may
// have lost a frame. An edge that misses a number, or hears no pulse at all,
// asks the origin instead.
package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// DefaultPrefix starts every subject unless another prefix is configured.
const DefaultPrefix = "parlor"

const (
	pulseEvery  = 250 * time.Millisecond
	redialAfter = 500 * time.Millisecond
	// patience bounds every wait for the NATS server.
	patience = 2 * time.Second
	// settleAfter is how long a session must last to be logged as working. NATS
	// lets in a user who lacks a permission, and objects at the first pulse.
	settleAfter = 4 * pulseEvery

	versionHeader = "Parlor-Version"
	beatHeader    = "Parlor-Beat"
)

// Config says how to reach NATS. Only URL is required.
type Config struct {
	// URL lists servers, with commas between them. Each may hold a user and a
	// password, or a token.
	URL string
	// Prefix keeps apart the sites that share a server.
	Prefix string
	// CredsFile holds a user's JWT and key.
	CredsFile string
	// CAFile vouches for the server, and CertFile and KeyFile for this client.
	CAFile, CertFile, KeyFile string
}

// link keeps one connection to NATS at a time. It does not let the library
// reconnect, so that anything which may have lost a message ends a session.
type link struct {
	url, prefix string
	options     []nats.Option
	log         *slog.Logger
}

var validPrefix = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)

func newLink(cfg Config, name string, log *slog.Logger) (*link, error) {
	l := &link{url: cfg.URL, prefix: cmp.Or(cfg.Prefix, DefaultPrefix), log: log, options: []nats.Option{
		nats.Name(name), nats.NoReconnect(), nats.Timeout(patience), nats.PingInterval(patience),
		nats.FlusherTimeout(patience), nats.SkipHostLookup(),
	}}
	if !validPrefix.MatchString(l.prefix) {
		return nil, fmt.Errorf("the NATS prefix %q may hold only letters, digits, - and _, with dots between its parts", l.prefix)
	}
	if slices.ContainsFunc(strings.Split(cfg.URL, ","), malformed) {
		// The URL is not quoted, because it may hold a password.
		return nil, errors.New("the NATS URL must look like nats://host:4222 or tls://user:password@host:4222, with the password percent-encoded")
	}
	if (cfg.CertFile == "") != (cfg.KeyFile == "") {
		return nil, errors.New("a NATS client certificate and its key go together")
	}
	if cfg.CredsFile != "" {
		l.options = append(l.options, nats.UserCredentials(cfg.CredsFile))
	}
	if cfg.CAFile != "" {
		l.options = append(l.options, nats.RootCAs(cfg.CAFile))
	}
	if cfg.CertFile != "" {
		l.options = append(l.options, nats.ClientCert(cfg.CertFile, cfg.KeyFile))
	}
	// Options read their files, so a wrong path stops the start and not only the link.
	var trial nats.Options
	for _, option := range l.options {
		if err := option(&trial); err != nil {
			return nil, err
		}
	}
	return l, nil
}

func malformed(server string) bool {
	if server = strings.TrimSpace(server); !strings.Contains(server, "://") {
		server = "nats://" + server
	}
	u, err := url.Parse(server)
	return err != nil || u.Hostname() == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") ||
		!slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme)
}

func (l *link) pulseSubject() string { return l.prefix + ".pulse" }

func (l *link) frameSubject(topic string) string { return l.prefix + ".frames." + topic }

// session uses one connection until its context ends or it meets an error.
type session func(context.Context, *nats.Conn) error

// run starts one session after another until ctx ends. It logs each change
// between working and not, and a lasting failure once a minute.
func (l *link) run(ctx context.Context, use session) {
	var warnedAt time.Time
	for {
		err := l.connect(ctx, func(ctx context.Context, conn *nats.Conn) error {
			server := conn.ConnectedAddr()
			announcement := time.AfterFunc(settleAfter, func() { l.log.Info("connected to NATS", "server", server) })
			err := use(ctx, conn)
			if !announcement.Stop() {
				warnedAt = time.Time{}
			}
			return err
		})
		if ctx.Err() == nil && time.Since(warnedAt) > time.Minute {
			warnedAt = time.Now()
			l.log.Warn("cannot use NATS; edges ask the origin meanwhile", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(redialAfter):
		}
	}
}

func (l *link) connect(ctx context.Context, use session) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	conn, err := nats.Connect(l.url, append(slices.Clone(l.options),
		nats.ClosedHandler(func(c *nats.Conn) { end(cmp.Or(c.LastError(), nats.ErrConnectionClosed)) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { end(err) }),
	)...)
	if err != nil {
		return err
	}
	defer conn.Close()
	return cmp.Or(use(ctx, conn), context.Cause(ctx))
}
