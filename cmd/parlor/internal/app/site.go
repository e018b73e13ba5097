package app

import (
	"context"
	"errors"
	"time"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	web "parlor/http"
	"parlor/http/config"
	"parlor/http/games"
	"parlor/http/hub"
	"parlor/projections/index"
	"parlor/projections/live"
	"parlor/projections/stats"
)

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

// startSinks starts the hub and the relays, which take the engine's frames.
func (a *App) startSinks(relays []Relay) ([]live.Sink, error) {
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
			return nil, err
		}
		sinks = append(sinks, publisher)
	}
	return sinks, nil
}

// startEngine also starts the projections that follow it.
func (a *App) startEngine(ctx context.Context, relays []Relay) error {
	o := a.Options
	sinks, err := a.startSinks(relays)
	if err != nil {
		return err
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
	cfg.Guessable = isGuessable(o.AdminToken) || isGuessable(o.HostingToken)
	if cfg.Guessable {
		a.Log.Warn("a configured token is short enough to guess; use 22 random characters or more")
	}
	if o.HostingToken != "" {
		cfg.HostingKey = domain.KeyOf(o.HostingToken)
	}
	a.Site = web.New(cfg)
	return nil
}

func isGuessable(token string) bool {
	const safeLength = 22
	return token != "" && len(token) < safeLength
}
