package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"parlor/http/listen"
)

// stopLimit is how long a stop waits for the requests in hand.
const stopLimit = 5 * time.Second

// ports are taken early, so that a start that cannot serve fails before it writes.
type ports struct {
	public net.Listener
	// metrics is nil unless asked for.
	metrics net.Listener
}

func (a *app) listen(ctx context.Context) (p ports, err error) {
	if a.tls, err = tlsConfig(a.options, a.log); err != nil {
		return p, err
	}
	if p.public, err = a.bind(ctx, a.options.addr); err != nil {
		return p, err
	}
	scheme := "http"
	if a.tls != nil {
		scheme = "https"
	}
	a.url, a.lanURL = reachableURLs(scheme, p.public.Addr())
	if a.options.metricsAddr == "" {
		return p, nil
	}
	if p.metrics, err = a.bind(ctx, a.options.metricsAddr); err != nil {
		return p, fmt.Errorf("--metrics-addr: %w", err)
	}
	a.metricsURL, _ = reachableURLs("http", p.metrics.Addr())
	return p, nil
}

func (a *app) bind(ctx context.Context, addr string) (net.Listener, error) {
	if _, _, err := net.SplitHostPort(addr); err != nil {
		return nil, fmt.Errorf("%q is not an address to listen on: write it like :8000 or 127.0.0.1:8000", addr)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err == nil {
		a.onStop(func() error { _ = listener.Close(); return nil }) // Serving closes it first.
	}
	return listener, err
}

func (a *app) httpServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, ErrorLog: log.New(httpLog{a.log}, "", 0),
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: time.Minute, MaxHeaderBytes: 32 << 10,
	}
}

func (a *app) serve(p ports, handler http.Handler) {
	a.listener = listen.New(p.public, a.budget)
	if p.metrics != nil {
		a.metrics.watchClients(a.hub, a.listener, a.budget)
		handler = a.metrics.countRequests(handler)
		private := a.httpServer(a.metrics.handler())
		go func() { a.failed <- private.Serve(p.metrics) }()
		a.onStop(private.Close)
		a.log.Info("serving metrics", "url", a.metricsURL+"/metrics")
	}
	server := a.httpServer(handler)
	server.TLSConfig = a.tls
	a.listener.Guard(server)
	go func() {
		if a.tls != nil {
			a.failed <- server.ServeTLS(a.listener, "", "")
		} else {
			a.failed <- server.Serve(a.listener)
		}
	}()
	a.onStop(func() error {
		a.hub.Close() // Streams never finish by themselves.
		ctx, cancel := context.WithTimeout(context.Background(), stopLimit)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			return server.Close()
		}
		return nil
	})
}

// runUntil serves until ctx ends or a listener breaks, and then stops.
func (a *app) runUntil(ctx context.Context) (err error) {
	a.log.Info("serving", "url", a.url, "version", version(), "streams", a.budget.Streams)
	select {
	case <-ctx.Done():
		a.log.Info("stopping")
	case err = <-a.failed:
	}
	return errors.Join(err, a.stop())
}
