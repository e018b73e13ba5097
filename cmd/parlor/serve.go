package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/app/cluster"
	"parlor/eventstore/engine"
)

var serveCommand = command{
	name:    "serve",
	summary: "runs the server",
	examples: []string{
		"parlor serve --addr :8000 --data ./parlor-data",
		"parlor serve --acme-domain games.example.org --contact you@example.org --backup-dir ./parlor-backups",
		"parlor serve --addr 127.0.0.1:8000 --base-url https://games.example.org --trusted-proxies 127.0.0.1 --zone Europe/Paris",
	},
	setup: func(flags *flag.FlagSet) func(context.Context, console) error {
		var o options
		o.declare(flags)
		return func(ctx context.Context, con console) error {
			err := errors.Join(
				settleACME(flags, &o.Options),
				checkSchedule(flags, o.Backups),
				checkWeekend(flags, o.Weekdays),
				checkCluster(flags, o.cluster),
			)
			if err != nil {
				return err
			}
			return serve(ctx, o, con)
		}
	},
}

func checkWeekend(flags *flag.FlagSet, weekdays bool) error {
	if weekdays {
		return nil
	}
	return needs(flags, "weekdays", "weekend")
}

func serve(ctx context.Context, o options, con console) error {
	if err := checkSignIn(o.SignIn); err != nil {
		return err
	}
	if o.MaxOpenMatches < 1 {
		return errors.New("--max-open-matches must be at least 1")
	}
	const maxMiB = 1 << 30
	if min(o.roomMiB, o.openMiB, o.dailyMiB) < 0 || max(o.roomMiB, o.openMiB, o.dailyMiB) > maxMiB {
		return fmt.Errorf("--max-room-mib, --max-open-mib and --max-daily-mib must be from 0 to %d", maxMiB)
	}
	o.Bounds = engine.Bounds{Room: o.roomMiB << 20, Open: o.openMiB << 20, Daily: o.dailyMiB << 20}
	o.PublicResults = !o.privateResults
	if o.nats.URL != "" {
		o.Relay = o.nats
	}
	o.ShowsAdminToken = con.terminal
	a, err := o.start(ctx, o.logging.open(con.err))
	if err != nil {
		return err
	}
	greet(a, con)
	return a.RunUntil(ctx)
}

func (o *options) start(ctx context.Context, log *slog.Logger) (*app.App, error) {
	if o.cluster.Addr != "" {
		return cluster.StartNode(ctx, o.Options, o.cluster, log)
	}
	return app.Start(ctx, o.Options, log)
}

// greet tells the person who started the server where to go.
func greet(a *app.App, con console) {
	home := a.Home()
	con.printf("Parlor is ready at %s\n", a.URL)
	if a.Options.BaseURL != nil {
		con.printf("Players join at %s\n", home)
	} else if a.LANURL != "" {
		con.printf("Phones on this network can reach it at %s\n", a.LANURL)
	}
	if a.NewAdminToken != "" {
		con.printf("Keep this link, which signs you in as the operator and is shown only once:\n  %s\n", signInLink(home, a.NewAdminToken))
	} else if !a.HasAdminToken() && a.Options.AdminToken == "" {
		con.printf("For a link that signs you in as the operator, run: parlor operator-link --data %s\n", a.Options.Data)
	}
}
