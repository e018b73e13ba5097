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
	// Connections to the origin take descriptors too, but never most of them.
	possible, err := listen.NewBudget(0, 0)
	if err != nil {
		return nil, err
	}
	outgoing := min(edge.MaxOriginConnections, possible.Connections/4)
	a.Budget, err = listen.NewBudget(o.MaxConnections, outgoing)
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
	node := edge.New(edge.Config{
		Origin:            o.Origin,
		OriginConnections: outgoing,
		Relay:             subscriber,
		TrustedProxies:    o.TrustedProxies,
		Log:               log,
		Hub:               hub.Config{Now: o.Clock(), Heartbeat: o.Heartbeat, MaxStreams: a.Budget.Streams},
	})
	a.OnStop(func() error {
		node.Close()
		return nil
	})
	a.Hub = node.Hub()
	watchEdge(a.Metrics, node, subscriber)
	a.Serve(listener, node)
	return a, nil
}
