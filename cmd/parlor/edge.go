package main

import (
	"context"
	"errors"
	"flag"
	"log/slog"
	"time"

	"parlor/http/edge"
	"parlor/http/hub"
	"parlor/http/listen"
	"parlor/projections/relay"
)

var edgeCommand = command{
	name:    "edge",
	summary: "holds players' connections in front of a server that runs with --nats",
	examples: []string{
		"parlor edge --addr :8001 --origin http://10.0.0.2:8000 --nats nats://10.0.0.2:4222",
		"parlor edge --addr :443 --tls-cert fullchain.pem --tls-key privkey.pem --origin http://10.0.0.2:8000 --nats tls://nats.example.org --nats-creds edge.creds",
	},
	setup: func(flags *flag.FlagSet) func(context.Context, console) error {
		var o options
		o.declareShared(flags)
		urlFlag(flags, &o.origin, "origin", "the `URL` at which the edge reaches parlor serve")
		return func(ctx context.Context, con console) error {
			a, err := startEdge(ctx, o, o.logging.open(con.err))
			if err != nil {
				return err
			}
			con.printf("A Parlor edge for %s is ready at %s\n", o.origin, a.url)
			return a.runUntil(ctx)
		}
	},
}

// startEdge returns once requests are being served. An edge's app has no store, engine or site.
func startEdge(ctx context.Context, o options, log *slog.Logger) (_ *app, err error) {
	if o.origin == nil || o.nats.URL == "" {
		return nil, errors.New("an edge needs both --origin and --nats; see parlor edge --help")
	}
	a := newApp(o, log)
	defer func() {
		if err != nil {
			err = errors.Join(err, a.stop())
		}
	}()
	// Connections to the origin take descriptors too, but never most of them.
	possible, err := listen.NewBudget(0, 0)
	if err != nil {
		return nil, err
	}
	outgoing := min(edge.MaxOriginConnections, possible.Connections/4)
	if a.budget, err = listen.NewBudget(o.maxConnections, outgoing); err != nil {
		return nil, err
	}
	subscriber, err := relay.NewSubscriber(o.nats, o.clock(), log)
	if err != nil {
		return nil, err
	}
	listener, err := a.listen(ctx)
	if err != nil {
		return nil, err
	}
	a.background(subscriber.Run)
	node := edge.New(edge.Config{
		Origin: o.origin, OriginConnections: outgoing, Relay: subscriber, TrustedProxies: o.trustedProxies, Log: log,
		Hub: hub.Config{Now: o.clock(), Heartbeat: o.heartbeat, MaxStreams: a.budget.Streams},
	})
	a.onStop(func() error { node.Close(); return nil })
	a.hub = node.Hub()
	a.metrics.watchEdge(node, subscriber)
	a.serve(listener, node)
	return a, nil
}

// startRelay returns the sink that feeds the edges. NATS need not be up.
func (a *app) startRelay() (*relay.Publisher, error) {
	publisher, err := relay.NewPublisher(a.options.nats, a.options.clock(), a.log)
	if err != nil {
		return nil, err
	}
	a.background(publisher.Run)
	a.metrics.watchPublisher(publisher)
	return publisher, nil
}

func natsFlags(flags *flag.FlagSet, cfg *relay.Config) {
	flags.StringVar(&cfg.URL, "nats", "", "comma-separated `URLs` of the NATS servers that carry frames to edges, with any user and password or token")
	flags.StringVar(&cfg.Prefix, "nats-prefix", relay.DefaultPrefix, "the `name` that starts every subject; give each site on one NATS server its own")
	flags.StringVar(&cfg.CredsFile, "nats-creds", "", "a NATS credentials `file`")
	flags.StringVar(&cfg.CAFile, "nats-ca", "", "a PEM `file` of the authorities that vouch for NATS (default: the system's)")
	flags.StringVar(&cfg.CertFile, "nats-cert", "", "a PEM `file` with a client certificate for NATS")
	flags.StringVar(&cfg.KeyFile, "nats-key", "", "the PEM `file` with that certificate's key")
}

func (o *options) clock() func() time.Time {
	if o.now == nil {
		return time.Now
	}
	return o.now
}
