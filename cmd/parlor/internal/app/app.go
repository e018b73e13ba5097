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
	"time"

	"parlor/domain"
	"parlor/domain/room"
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

// startSite starts all that writes to the store.
func (a *App) startSite(ctx context.Context, relays ...Relay) error {
	if a.Options.Relay != nil {
		relays = append(relays, a.Options.Relay)
	}
	if err := a.startEngine(ctx, relays); err != nil {
		return err
	}
	if err := a.buildSite(ctx); err != nil {
		return err
	}
	a.Background(a.expire)
	always := func() bool { return true }
	a.Background(func(ctx context.Context) { a.WatchTokenRequests(ctx, always, a.ReplaceAdminToken) })
	a.Background(a.Site.Webhooks.Run)
	return nil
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

func (a *App) startEngine(ctx context.Context, relays []Relay) (err error) {
	o := a.Options
	a.Hub = hub.New(hub.Config{
		Source:     func(ctx context.Context, topic string) (live.Frame, error) { return a.views.Frame(ctx, topic) },
		Now:        o.Now,
		Heartbeat:  o.Heartbeat,
		MaxStreams: a.Budget.Streams,
	})
	a.OnStop(func() error {
		a.Hub.Close()
		return nil
	})
	sinks := []live.Sink{a.Hub}
	for _, relay := range relays {
		publisher, err := relay.Start(a)
		if err != nil {
			return err
		}
		sinks = append(sinks, publisher)
	}
	if o.HostingToken != "" {
		o.Bounds = engine.Bounds{}
	}
	observe := a.Metrics.watchCommits()
	standing := games.All.Standing()
	a.Engine, err = engine.New(ctx, engine.Config{
		Store:   a.Store,
		Catalog: Catalog,
		Now:     o.Now,
		Zone:    o.Zone,
		MaxOpen: o.MaxOpenMatches + len(standing),
		Log:     a.Log,
		Bounds:  o.Bounds,
		Publish: func(game domain.Aggregate, now time.Time) { a.views.Publish(ctx, sinks, game, now) },
		Erased:  func(parent domain.State) { a.dropErased(parent.(*room.Room), sinks) },
		Committed: func(c engine.Commit) {
			a.Stats.Wake(c.Head)
			observe(c)
		},
	})
	if err != nil {
		return err
	}
	a.views = live.NewViews(live.Config{
		Engine:         a.Engine,
		Catalog:        Catalog,
		IsTopic:        games.All.IsTopic,
		PrivateResults: !o.PublicResults,
	})
	a.index = index.New(a.Store.Reader, games.All)
	a.replays = games.All.Replays(a.Engine)
	a.Stats = stats.Open(ctx, o.Data, games.All.Schema(), a.Store.Reader, a.Log)
	a.OnStop(a.Stats.Close)
	a.Metrics.watchEngine(a.Engine, a.Stats)
	a.Metrics.watchBounds(a.Engine, o.Bounds)
	a.Background(a.Stats.Run)
	a.Background(a.Engine.Run)
	for _, stream := range standing {
		first := engine.Request{To: engine.OrNew(stream.Kind, stream.ID), Command: stream.Open, By: stream.By}
		if err := a.openOnce(ctx, first); err != nil && !stream.Optional {
			return err
		}
	}
	// On a full disk the server starts all the same, and says what it cannot do.
	_ = a.Engine.Sync()
	return nil
}

// openOnce sends a stream's first command, unless the stream exists: the first
// season may be long over, and need not be read.
func (a *App) openOnce(ctx context.Context, first engine.Request) error {
	_, err := a.Store.Stream(ctx, first.To.ID())
	if errors.Is(err, eventstore.ErrNotFound) {
		return a.Engine.Do(ctx, first).Err
	}
	return err
}

func (a *App) buildSite(ctx context.Context) error {
	o := a.Options
	if err := a.settleAdminToken(ctx); err != nil {
		return err
	}
	membersOnly, err := a.settleAdmission(ctx)
	if err != nil {
		return err
	}
	cfg := config.Config{
		Listed:         games.All,
		Installation:   a.installation,
		Index:          a.index,
		Views:          a.views,
		Replays:        a.replays,
		Webhooks:       a.newCourier(),
		AdminKey:       &a.adminKey,
		Engine:         a.Engine,
		Hub:            a.Hub,
		Stats:          a.Stats,
		Log:            a.Log,
		SignIn:         o.SignIn,
		CleanUsernames: o.CleanUsernames,
		BaseURL:        o.BaseURL,
		LANURL:         a.LANURL,
		TrustedProxies: o.TrustedProxies,
		PrivateResults: !o.PublicResults,
		Privacy:        config.Privacy{Contact: o.Contact, RetentionDays: o.RetentionDays, BackupDays: o.Backups.days()},
		GameOptions: []any{
			games.DemocracyOptions{Off: o.Democracy == "off", MembersOnly: membersOnly, Calendar: a.calendar()},
		},
	}
	const safeLength = 22
	for _, token := range []string{o.AdminToken, o.HostingToken} {
		cfg.Guessable = cfg.Guessable || token != "" && len(token) < safeLength
	}
	if cfg.Guessable {
		a.Log.Warn("a configured token is short enough to guess; use 22 random characters or more")
	}
	if o.HostingToken != "" {
		cfg.HostingKey = domain.KeyOf(o.HostingToken)
	}
	a.Site = web.New(cfg)
	return nil
}
