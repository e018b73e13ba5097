package main

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/operator"
	"parlor/domain/undercover"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	web "parlor/http"
	"parlor/http/hub"
	"parlor/http/listen"
	"parlor/projections/live"
	"parlor/projections/replay"
	"parlor/projections/stats"
)

// catalog is every kind of stream that a log can hold.
var catalog = engine.NewCatalog(ducks.Kind, undercover.Kind, democracy.Kind, accounts.Kind, operator.Kind)

// standingStreams are always open and are not matches: the accounts, the season and the operator's.
const standingStreams = 3

// app is a running server or edge.
type app struct {
	options options
	log     *slog.Logger
	store   *eventstore.Store
	engine  *engine.Engine
	hub     *hub.Hub
	stats   *stats.Projector
	site    *web.Server
	metrics metrics
	tls     *tls.Config
	budget  listen.Budget
	// listener counts the connections.
	listener *listen.Listener

	url, lanURL, metricsURL string
	// newAdminToken is set by the start that made it.
	newAdminToken string
	// failed hears if a listener breaks.
	failed chan error
	// cleanups run last to first.
	cleanups []func() error
}

func newApp(o options, log *slog.Logger) *app {
	return &app{options: o, log: log, metrics: newMetrics(), failed: make(chan error, 2)}
}

// start wires everything together, and returns once requests are being served.
func start(ctx context.Context, o options, log *slog.Logger) (_ *app, err error) {
	a := newApp(o, log)
	defer func() {
		if err != nil {
			err = errors.Join(err, a.stop())
		}
	}()
	if a.budget, err = listen.NewBudget(o.maxConnections, 0); err != nil {
		return nil, err
	}
	if a.store, err = eventstore.Open(o.data); err != nil {
		return nil, err
	}
	a.onStop(a.store.Close)
	// The port is taken before anything is written, so that a start that cannot
	// serve does not use up the one showing of the operator's token.
	listener, err := a.listen(ctx)
	if err != nil {
		return nil, err
	}
	if err := a.startEngine(ctx); err != nil {
		return nil, err
	}
	if err := a.buildSite(ctx); err != nil {
		return nil, err
	}
	a.background(a.forget)
	a.serve(listener, a.site)
	a.onStop(func() error { a.engine.StopClock(); return nil })
	return a, nil
}

func (a *app) onStop(cleanup func() error) { a.cleanups = append(a.cleanups, cleanup) }

// background runs work until the app stops.
func (a *app) background(work func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	a.onStop(func() error {
		cancel()
		running.Wait()
		return nil
	})
}

// stop finishes the requests in hand, and then closes the log.
func (a *app) stop() error {
	var errs []error
	for _, cleanup := range slices.Backward(a.cleanups) {
		errs = append(errs, cleanup())
	}
	a.cleanups = nil
	return errors.Join(errs...)
}

func (a *app) startEngine(ctx context.Context) (err error) {
	o := a.options
	a.hub = hub.New(hub.Config{
		Source:     func(ctx context.Context, topic string) (live.Frame, error) { return web.Frames(a.engine)(ctx, topic) },
		Now:        o.now,
		Heartbeat:  o.heartbeat,
		MaxStreams: a.budget.Streams,
	})
	a.onStop(func() error { a.hub.Close(); return nil })
	sinks := []live.Sink{a.hub}
	if o.nats.URL != "" {
		publisher, err := a.startRelay()
		if err != nil {
			return err
		}
		sinks = append(sinks, publisher)
	}
	observe := a.metrics.watchCommits()
	a.engine, err = engine.New(ctx, engine.Config{
		Store: a.store, Catalog: catalog, Now: o.now, Zone: o.zone, MaxOpen: o.maxOpenMatches + standingStreams, Log: a.log,
		Publish:   live.Feed(sinks...),
		Committed: func(c engine.Commit) { a.stats.Wake(c.Head); observe(c) },
	})
	if err != nil {
		return err
	}
	a.stats = stats.Open(ctx, o.data, a.store.Reader, a.log)
	a.onStop(a.stats.Close)
	a.metrics.watchEngine(a.engine, a.stats)
	a.background(a.stats.Run)
	a.background(a.engine.Run)
	for _, first := range []engine.Request{
		{To: engine.OrNew(accounts.Kind, accounts.StreamID), Command: accounts.Open{}},
		{To: engine.OrNew(democracy.Kind, democracy.StreamID(1)), Command: democracy.Open{}},
		{To: engine.OrNew(operator.Kind, operator.StreamID), Command: operator.Open{}, By: domain.Viewer{Admin: true}},
	} {
		if err := a.openOnce(ctx, first); err != nil {
			return err
		}
	}
	// On a full disk the server starts all the same, and says what it cannot do.
	_ = a.engine.Sync()
	return nil
}

// openOnce sends a stream's first command, unless the stream exists: the first
// season may be long over, and need not be read.
func (a *app) openOnce(ctx context.Context, first engine.Request) error {
	_, err := a.store.Stream(ctx, first.To.ID())
	if errors.Is(err, eventstore.ErrNotFound) {
		return a.engine.Do(ctx, first).Err
	}
	return err
}

func (a *app) buildSite(ctx context.Context) error {
	o := a.options
	cfg := web.Config{
		Engine: a.engine, Hub: a.hub, Stats: a.stats, Log: a.log,
		BaseURL: o.baseURL, LANURL: a.lanURL, TrustedProxies: o.trustedProxies,
	}
	const safeLength = 22
	for _, token := range []string{o.adminToken, o.hostingToken} {
		cfg.Guessable = cfg.Guessable || token != "" && len(token) < safeLength
	}
	if cfg.Guessable {
		a.log.Warn("a configured token is short enough to guess; use 22 random characters or more")
	}
	if o.hostingToken != "" {
		cfg.HostingKey = domain.KeyOf(o.hostingToken)
	}
	var err error
	cfg.AdminKey, err = a.adminKey(ctx)
	cfg.Replays = replay.New(a.engine)
	a.site = web.New(cfg)
	return err
}

// adminKey is the hash of the configured token, or of the stored one, or of a new one.
func (a *app) adminKey(ctx context.Context) (key domain.Key, err error) {
	if a.options.adminToken != "" {
		return domain.KeyOf(a.options.adminToken), nil
	}
	ref := engine.OrNew(operator.Kind, operator.StreamID)
	err = a.engine.Read(ctx, ref, func(game domain.Game, _ time.Time) error {
		key = game.(*operator.Game).AdminKey()
		return nil
	})
	if key != "" || err != nil && !errors.Is(err, engine.ErrNoStream) {
		return key, err
	}
	a.newAdminToken = rand.Text()
	key = domain.KeyOf(a.newAdminToken)
	return key, a.engine.Do(ctx, engine.Request{To: ref, Command: operator.SetAdminToken{Key: key}, By: domain.Viewer{Admin: true}}).Err
}
