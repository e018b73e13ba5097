// Package relay carries public frames from an origin to its edges over NATS.
//
// Core NATS may lose a message, and says nothing when it does. The origin therefore
// also sends a pulse: a counter, four times a second, that skips whenever a frame may
// have been lost. An edge that sees a skip, or hears no pulse at all, fetches its
// frames from the origin instead.
//
// An empty message in place of a frame says that the topic has changed, and that the
// origin has made no frame of it. An edge that watches the topic then fetches one.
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
	// natsTimeout bounds every wait for the NATS server.
	natsTimeout = 2 * time.Second
	// announceAfter is how long a connection must last to be logged as working. NATS lets
	// in a user who lacks a permission, and only refuses the first pulse.
	announceAfter = 4 * pulseEvery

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
	CAFile   string
	CertFile string
	KeyFile  string
	// Embedded, if set, is a server in this process, and takes the place of URL.
	Embedded nats.InProcessConnProvider
}

// connector keeps one connection to NATS at a time. It does not let the library
// reconnect, so that anything which may have lost a message ends the connection.
type connector struct {
	url     string
	prefix  string
	options []nats.Option
	log     *slog.Logger
}

var validPrefix = regexp.MustCompile(`^[\w-]+(\.[\w-]+)*$`)

func newConnector(cfg Config, name string, log *slog.Logger) (*connector, error) {
	c := &connector{
		url:    cfg.URL,
		prefix: cmp.Or(cfg.Prefix, DefaultPrefix),
		log:    log,
		options: []nats.Option{
			nats.Name(name),
			nats.NoReconnect(),
			nats.Timeout(natsTimeout),
			nats.PingInterval(natsTimeout),
			nats.FlusherTimeout(natsTimeout),
			nats.SkipHostLookup(),
		},
	}
	if !validPrefix.MatchString(c.prefix) {
		return nil, fmt.Errorf("the NATS prefix %q may hold only letters, digits, - and _, with dots between its parts", c.prefix)
	}
	if cfg.Embedded != nil {
		c.options = append(c.options, nats.InProcessServer(cfg.Embedded))
		return c, nil
	}
	if slices.ContainsFunc(strings.Split(cfg.URL, ","), malformed) {
		// The URL is not quoted, because it may hold a password.
		return nil, errors.New("the NATS URL must look like nats://host:4222 or tls://user:password@host:4222, " +
			"with the password percent-encoded")
	}
	if (cfg.CertFile == "") != (cfg.KeyFile == "") {
		return nil, errors.New("a NATS client certificate and its key go together")
	}
	if cfg.CredsFile != "" {
		c.options = append(c.options, nats.UserCredentials(cfg.CredsFile))
	}
	if cfg.CAFile != "" {
		c.options = append(c.options, nats.RootCAs(cfg.CAFile))
	}
	if cfg.CertFile != "" {
		c.options = append(c.options, nats.ClientCert(cfg.CertFile, cfg.KeyFile))
	}
	// Options read their files, so a wrong path fails at start-up and not at each connection.
	var trial nats.Options
	for _, option := range c.options {
		if err := option(&trial); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func malformed(server string) bool {
	server = strings.TrimSpace(server)
	if !strings.Contains(server, "://") {
		server = "nats://" + server
	}
	u, err := url.Parse(server)
	return err != nil || u.Hostname() == "" || strings.Contains(u.Path+u.RawQuery+u.Fragment, "@") ||
		!slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme)
}

func (c *connector) pulseSubject() string { return c.prefix + ".pulse" }

func (c *connector) frameSubject(topic string) string { return c.prefix + ".frames." + topic }

// useFunc uses one connection until its context ends or it meets an error.
type useFunc func(context.Context, *nats.Conn) error

// run makes one connection after another until ctx ends. It logs each change
// between working and not, and a lasting failure once a minute.
func (c *connector) run(ctx context.Context, use useFunc) {
	var warnedAt time.Time
	for {
		err := c.connect(ctx, func(ctx context.Context, conn *nats.Conn) error {
			server := conn.ConnectedAddr()
			announcement := time.AfterFunc(announceAfter, func() { c.log.Info("connected to NATS", "server", server) })
			err := use(ctx, conn)
			if !announcement.Stop() {
				warnedAt = time.Time{}
			}
			return err
		})
		if ctx.Err() == nil && time.Since(warnedAt) > time.Minute {
			warnedAt = time.Now()
			c.log.Warn("cannot use NATS; edges ask the origin meanwhile", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(redialAfter):
		}
	}
}

func (c *connector) connect(ctx context.Context, use useFunc) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	conn, err := nats.Connect(c.url, append(slices.Clone(c.options),
		nats.ClosedHandler(func(closed *nats.Conn) { end(cmp.Or(closed.LastError(), nats.ErrConnectionClosed)) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { end(err) }),
	)...)
	if err != nil {
		return err
	}
	defer conn.Close()
	return cmp.Or(use(ctx, conn), context.Cause(ctx))
}
