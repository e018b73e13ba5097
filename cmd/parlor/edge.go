package main

import (
	"context"
	"flag"

	"parlor/cmd/parlor/internal/app/cluster"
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
		flags.StringVar(&o.Data, "data", "parlor-data", "the `folder` that holds the certificates, with --acme-domain")
		urlFlag(flags, &o.Origin, "origin", "the `URL` at which the edge reaches parlor serve")
		return func(ctx context.Context, con console) error {
			if err := settleACME(flags, &o.Options); err != nil {
				return err
			}
			a, err := cluster.StartEdge(ctx, o.Options, o.nats, o.logging.open(con.err))
			if err != nil {
				return err
			}
			con.printf("A Parlor edge for %s is ready at %s\n", o.Origin, a.URL)
			return a.RunUntil(ctx)
		}
	},
}

func natsFlags(flags *flag.FlagSet, cfg *cluster.NATS) {
	flags.StringVar(&cfg.URL, "nats", "", "comma-separated `URLs` of the NATS servers that carry frames to edges, with any user and password or token")
	flags.StringVar(&cfg.Prefix, "nats-prefix", relay.DefaultPrefix, "the `name` that starts every subject; give each site on one NATS server its own")
	flags.StringVar(&cfg.CredsFile, "nats-creds", "", "a NATS credentials `file`")
	flags.StringVar(&cfg.CAFile, "nats-ca", "", "a PEM `file` of the authorities that vouch for NATS (default: the system's)")
	flags.StringVar(&cfg.CertFile, "nats-cert", "", "a PEM `file` with a client certificate for NATS")
	flags.StringVar(&cfg.KeyFile, "nats-key", "", "the PEM `file` with that certificate's key")
}
