package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"time"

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
			err := errors.Join(settleACME(flags, &o.Options), checkSchedule(flags, o.Backups), checkWeekend(flags, o.Weekdays), checkCluster(flags, o.cluster))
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

// options is what the flags of a server or an edge set.
type options struct {
	app.Options
	logging        logging
	privateResults bool
	nats           cluster.NATS
	cluster        cluster.Membership
	roomMiB        int64
	openMiB        int64
	dailyMiB       int64
}

func (o *options) declare(flags *flag.FlagSet) {
	o.declareShared(flags)
	dataFlag(flags, &o.Data)
	urlFlag(flags, &o.BaseURL, "base-url", "the `URL` that links start with (default: the address that each request used)")
	zoneFlag(flags, &o.Zone)
	flags.Func("democracy", "`who` plays Democracy: open, members or off (default: open, or members if that was last chosen)", func(text string) error {
		o.Democracy = strings.ToLower(strings.TrimSpace(text))
		if !slices.Contains([]string{"open", "members", "off"}, o.Democracy) {
			return errors.New("it must be open, members or off")
		}
		return nil
	})
	flags.BoolVar(&o.Weekdays, "weekdays", false, "hold no vote of Democracy at the weekend")
	flags.TextVar(&o.Calendar.Weekend, "weekend", o.Calendar.Weekend, "the `days` that --weekdays leaves out, such as fri,sat (default: sat,sun)")
	flags.TextVar(&o.Calendar.DayEnds, "day-ends", o.Calendar.DayEnds, "the `HH:MM` in --zone at which Democracy's days end")
	flags.StringVar(&o.AdminToken, "admin-token", "", "the operator's `token`; it retires the one from the first start or from operator-link")
	flags.StringVar(&o.HostingToken, "hosting-token", "", "a `token` that creating a match needs (default: anyone may host)")
	retentionFlag(flags, &o.RetentionDays)
	scheduleFlags(flags, &o.Backups)
	clusterFlags(flags, &o.cluster)
	contactFlag(flags, &o.Contact)
	signInFlags(flags, &o.SignIn)
	flags.BoolVar(&o.CleanUsernames, "clean-usernames", false, "refuse new usernames that hold a word from the built-in list of offensive ones")
	rangesFlag(flags, &o.WebhookAllow, "webhook-allow", "comma-separated private `ranges` that webhooks may reach, on any port and by plain HTTP")
	flags.BoolVar(&o.privateResults, "private-results", true, "from an hour after a match ends, show its names and texts only to those with one of its tokens")
	flags.IntVar(&o.MaxOpenMatches, "max-open-matches", engine.DefaultMaxOpen, "how many unfinished matches there may be")
	flags.Int64Var(&o.roomMiB, "max-room-mib", 256, "the `MiB` of seats, tickets and settings that an anonymous host's room may store; 0 for no bound")
	flags.Int64Var(&o.openMiB, "max-open-mib", 160, "the `MiB` of those that unfinished matches may hold in memory; 0 for no bound")
	flags.Int64Var(&o.dailyMiB, "max-daily-mib", 1024, "the `MiB` of those that all anonymous hosts may add in a day; 0 for no bound")
}

// declareShared declares the flags that a server and an edge both have.
func (o *options) declareShared(flags *flag.FlagSet) {
	o.Version = version()
	flags.StringVar(&o.Addr, "addr", ":8000", "the `host:port` to listen on")
	proxiesFlag(flags, &o.TrustedProxies)
	flags.IntVar(&o.MaxConnections, "max-connections", 0, "how many connections to hold (default: what the limit on open files allows)")
	flags.StringVar(&o.TLSCert, "tls-cert", "", "a PEM `file` with a certificate chain; with it the server speaks HTTPS")
	flags.StringVar(&o.TLSKey, "tls-key", "", "the PEM `file` with that certificate's key")
	flags.BoolVar(&o.PreferHTTP2, "prefer-http2", false, "over TLS, give browsers HTTP/2: fewer connections, but more memory and CPU for each phone")
	acmeFlags(flags, &o.ACME)
	flags.StringVar(&o.MetricsAddr, "metrics-addr", "", "a private `host:port` for Prometheus metrics and Go profiles (default: none)")
	o.logging.declare(flags)
	natsFlags(flags, &o.nats)
}

// gcPercent replaces Go's 100 unless GOGC is set. Requests make much garbage
// beside a small heap, and each collection scans every connection's stack.
const gcPercent = 250

// paceCollector lowers gcPercent as the heap grows, so that garbage takes about
// 64 MiB at most, or a third as much as what is live.
func paceCollector(ctx context.Context) {
	const garbage, leastPercent = 64 << 20, 33
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	for current := uint64(0); ; {
		metrics.Read(live)
		if percent := min(gcPercent, max(leastPercent, 100*garbage/(1+live[0].Value.Uint64()))); percent != current {
			current = percent
			debug.SetGCPercent(int(percent)) //nolint:gosec // It is at most gcPercent.
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

func serve(ctx context.Context, o options, con console) error {
	if con.getenv("GOGC") == "" {
		go paceCollector(ctx)
	}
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
