// Package app wires Parlor's layers into a running server.
package app

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"

	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/eventstore/migrate"
	web "parlor/http"
	"parlor/http/config"
	"parlor/http/games"
	"parlor/http/hub"
	"parlor/http/listen"
	"parlor/projections/index"
	"parlor/projections/live"
	"parlor/projections/replay"
	"parlor/projections/stats"
)

// Catalog is every kind of stream that a log can hold.
var Catalog = games.All.Catalog()

// App is a running server or edge.
type App struct {
	Options Options
	Log     *slog.Logger
	Store   *eventstore.Store
	Engine  *engine.Engine
	Hub     *hub.Hub
	Stats   *stats.Projector
	Site    *web.Server
	Metrics Metrics
	tls     *tls.Config
	Budget  listen.Budget
	// Listener counts the connections.
	Listener *listen.Listener
	// Cluster is set on a node.
	Cluster Cluster
	// node is the app that holds the ports, if this one is a term from Lead.
	node *App

	URL        string
	LANURL     string
	MetricsURL string
	// RedirectURL is set with automatic certificates.
	RedirectURL string
	// NewAdminToken is set by the start that made it.
	NewAdminToken string
	adminKey      config.ReplaceableKey
	// failed receives the error of a listener that breaks.
	failed  chan error
	index   *index.Index
	replays *replay.Library
	views   *live.Views
	// latestBackup is when the latest good one began, in Unix seconds, or 0.
	latestBackup  atomic.Int64
	backupFailing atomic.Bool
	// cleanups run last to first.
	cleanups []func() error
}

// New returns an app with nothing running. Start, cluster.StartEdge and cluster.StartNode fill it.
func New(o Options, log *slog.Logger) *App {
	return &App{Options: o, Log: log, Metrics: newMetrics(o.Version), failed: make(chan error, 5)}
}

// Start wires everything together, and returns once requests are being served.
func Start(ctx context.Context, o Options, log *slog.Logger) (_ *App, err error) {
	a := New(o, log)
	defer func() {
		if err != nil {
			err = errors.Join(err, a.Stop())
		}
	}()
	a.Budget, err = listen.NewBudget(o.MaxConnections, 0)
	if err != nil {
		return nil, err
	}
	if err := migrate.Folder(ctx, o.Data, MigrationOptions(log)); err != nil {
		return nil, err
	}
	a.Store, err = eventstore.Open(o.Data)
	if err != nil {
		return nil, err
	}
	a.OnStop(a.Store.Close)
	backups, err := a.PlanBackups()
	if err != nil {
		return nil, err
	}
	// The port is taken before anything is written, so that a start that cannot
	// serve does not make an operator's token that is never shown.
	listener, err := a.Listen(ctx)
	if err != nil {
		return nil, err
	}
	if err := a.startSite(ctx); err != nil {
		return nil, err
	}
	a.Background(backups)
	a.Serve(listener, a.Site)
	a.OnStop(func() error {
		a.Engine.StopClock()
		return nil
	})
	return a, nil
}

// OnStop adds a cleanup, which runs before those added earlier.
func (a *App) OnStop(cleanup func() error) { a.cleanups = append(a.cleanups, cleanup) }

// Background runs work until the app stops.
func (a *App) Background(work func(context.Context)) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { work(ctx) })
	a.OnStop(func() error {
		cancel()
		running.Wait()
		return nil
	})
}

// Stop finishes the requests in flight, and then closes the log.
func (a *App) Stop() error {
	var errs []error
	for _, cleanup := range slices.Backward(a.cleanups) {
		errs = append(errs, cleanup())
	}
	a.cleanups = nil
	return errors.Join(errs...)
}
