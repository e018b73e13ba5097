package cluster

import (
	"context"
	"errors"
	"log/slog"

	"parlor/cmd/parlor/internal/app"
	"parlor/http/edge"
	"parlor/http/hub"
	"parlor/http/listen"
	"parlor/projections/relay"
)

// StartEdge returns once requests are being served. An edge's app has no store, engine or site.
func StartEdge(ctx context.Context, o app.Options, nats NATS, log *slog.Logger) (_ *app.App, err error) {
	if o.Origin == nil || nats.URL == "" {
		return nil, errors.New("an edge needs both --origin and --nats; see parlor edge --help")
	}
	a := app.New(o, log)
	defer func() {
		if err != nil {
			err = errors.Join(err, a.Stop())
		}
	}()
	outgoing, err := budgetForEdges(a, 1)
	if err != nil {
		return nil, err
	}
	subscriber, err := relay.NewSubscriber(relay.Config(nats), o.Clock(), log)
	if err != nil {
		return nil, err
	}
	listener, err := a.Listen(ctx)
	if err != nil {
		return nil, err
	}
	a.Background(subscriber.Run)
	node := startEdge(a, edge.Config{Origin: o.Origin, OriginConnections: outgoing, Relay: subscriber})
	watchEdge(a.Metrics, node, subscriber)
	a.Serve(listener, node)
	return a, nil
}

// budgetForEdges sets the app's budget, and returns how many connections to the origin an edge
// may have. The process holds an end of so many edges' connections, which never take most of its descriptors.
func budgetForEdges(a *app.App, edges int) (int, error) {
	possible, err := listen.NewBudget(0, 0)
	if err != nil {
		return 0, err
	}
	each := min(edge.MaxOriginConnections, possible.Connections/4/edges)
	a.Budget, err = listen.NewBudget(a.Options.MaxConnections, each*edges)
	if err != nil {
		return 0, err
	}
	return each, nil
}

// startEdge completes cfg from the app's options, and gives the app the edge's hub.
func startEdge(a *app.App, cfg edge.Config) *edge.Edge {
	cfg.TrustedProxies = a.Options.TrustedProxies
	cfg.Log = a.Log
	cfg.Hub = hub.Config{Now: a.Options.Clock(), Heartbeat: a.Options.Heartbeat, MaxStreams: a.Budget.Streams}
	e := edge.New(cfg)
	a.OnStop(func() error {
		e.Close()
		return nil
	})
	a.Hub = e.Hub()
	return e
}
