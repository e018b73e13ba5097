package main

import (
	"errors"
	"flag"
	"slices"
	"strings"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/app/cluster"
	"parlor/eventstore/engine"
)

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
