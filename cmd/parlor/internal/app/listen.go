package app

import (
	"context"
	"errors"
	"fmt"
	"log"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"parlor/http/listen"
)

// stopLimit is how long a stop waits for the requests in flight.
const stopLimit = 5 * time.Second

// Ports are taken early, so that a start that cannot serve fails before it writes.
type Ports struct {
	public net.Listener
	// metrics is nil unless asked for.
	metrics net.Listener
}

// Listen reads the certificate and takes the ports.
func (a *App) Listen(ctx context.Context) (p Ports, err error) {
	a.tls, err = tlsConfig(a.Options, a.Log)
	if err != nil {
		return Ports{}, err
	}
	p.public, err = a.bind(ctx, a.Options.Addr)
	if err != nil {
		return Ports{}, err
	}
	if len(a.Options.ACME.Domains) > 0 {
		if err := a.startACME(ctx, p.public.Addr()); err != nil {
			return Ports{}, err
		}
	}
	scheme := "http"
	if a.tls != nil {
		scheme = "https"
	}
	a.URL, a.LANURL = reachableURLs(scheme, p.public.Addr())
	if a.Options.MetricsAddr == "" {
		return p, nil
	}
	p.metrics, err = a.bind(ctx, a.Options.MetricsAddr)
	if err != nil {
		return Ports{}, fmt.Errorf("--metrics-addr: %w", err)
	}
	a.MetricsURL, _ = reachableURLs("http", p.metrics.Addr())
	return p, nil
}

func (a *App) bind(ctx context.Context, addr string) (net.Listener, error) {
	if _, _, err := net.SplitHostPort(addr); err != nil {
		return nil, fmt.Errorf("%q is not an address to listen on: write it like :8000 or 127.0.0.1:8000", addr)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if errors.Is(err, os.ErrPermission) {
		return nil, fmt.Errorf("%w; a port below 1024 needs root or the capability CAP_NET_BIND_SERVICE", err)
	}
	if err != nil {
		return nil, err
	}
	a.OnStop(func() error {
		_ = listener.Close() // Serving closes it first.
		return nil
	})
	return listener, nil
}

func (a *App) httpServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler:           handler,
		ErrorLog:          log.New(httpLog{a.Log}, "", 0),
		ReadHeaderTimeout: 10 * time.Second,
		ReadTimeout:       time.Minute,
		IdleTimeout:       time.Minute,
		MaxHeaderBytes:    32 << 10,
		HTTP2: &http.HTTP2Config{
			// Uploads that wait unread for their turn must not use up the window of the one that has it.
			MaxReceiveBufferPerStream:     128 << 10,
			MaxReceiveBufferPerConnection: 3 << 20,
			// A connection keeps its buffer for frames and its table of sent headers for as long as it is open.
			MaxReadFrameSize:          16 << 10,
			MaxEncoderHeaderTableSize: 1,
		},
	}
}

// Serve answers requests on the ports until the app stops.
func (a *App) Serve(p Ports, handler http.Handler) {
	a.Listener = listen.New(p.public, a.Budget, a.offerProtocols())
	if p.metrics != nil {
		a.Metrics.watchClients(a.Hub, a.Listener, a.Budget)
		handler = a.Metrics.countRequests(handler)
		a.ServePrivately(p.metrics, a.Metrics.handler())
		a.Log.Info("serving metrics", "url", a.MetricsURL+"/metrics")
	}
	server := a.httpServer(handler)
	a.Listener.Guard(server, a.Hub.Reclaim)
	go func() { a.Fail(server.Serve(a.Listener)) }()
	a.OnStop(func() error {
		a.Hub.Close() // Streams never finish by themselves.
		ctx, cancel := context.WithTimeout(context.Background(), stopLimit)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			return server.Close()
		}
		return nil
	})
}

// ServePrivately answers requests on a port that the public cannot use, until the app stops.
func (a *App) ServePrivately(listener net.Listener, handler http.Handler) {
	server := a.httpServer(handler)
	go func() { a.Fail(server.Serve(listener)) }()
	a.OnStop(server.Close)
}

// Fail makes RunUntil stop with an error. Each listener may call it once, and so may a node.
func (a *App) Fail(err error) { a.failed <- err }

// RunUntil serves until ctx ends or a listener breaks, and then stops.
func (a *App) RunUntil(ctx context.Context) (err error) {
	a.Log.Info("serving", "url", a.URL, "version", a.Options.Version, "streams", a.Budget.Streams)
	select {
	case <-ctx.Done():
		a.Log.Info("stopping")
	case err = <-a.failed:
	}
	return errors.Join(err, a.Stop())
}

// httpLog takes net/http's messages. Those that any client can cause are logged
// at the debug level, so that they do not hide the rest.
type httpLog struct{ log *slog.Logger }

func (h httpLog) Write(line []byte) (int, error) {
	text := strings.TrimSpace(string(line))
	level := slog.LevelWarn
	if strings.HasPrefix(text, "http: TLS handshake") || strings.HasPrefix(text, "http2: ") && !strings.Contains(text, "panic") {
		level = slog.LevelDebug
	}
	h.log.Log(context.Background(), level, "a connection failed", "error", text)
	return len(line), nil
}
