package main

import (
	"context"
	"errors"
	"flag"
	"net"
	"net/netip"
	"net/url"
	"runtime/debug"
	"time"

	"parlor/eventstore/engine"
	"parlor/projections/relay"
)

var serveCommand = command{
	name:    "serve",
	summary: "runs the server",
	examples: []string{
		"parlor serve --addr :8000 --data ./parlor-data",
		"parlor serve --addr 127.0.0.1:8000 --base-url https://games.example.org --trusted-proxies 127.0.0.1 --zone Europe/Paris",
	},
	setup: func(flags *flag.FlagSet) func(context.Context, console) error {
		var o options
		o.declare(flags)
		return func(ctx context.Context, con console) error { return serve(ctx, o, con) }
	},
}

// options is how a server or an edge is set up.
type options struct {
	addr, data      string
	baseURL         *url.URL
	zone            *time.Location
	adminToken      string
	hostingToken    string
	trustedProxies  []netip.Prefix
	maxOpenMatches  int
	retentionDays   int
	maxConnections  int
	tlsCert, tlsKey string
	metricsAddr     string
	logging         logging
	nats            relay.Config
	// origin is set on an edge.
	origin *url.URL

	// now and heartbeat have no flags: tests replace them.
	now       func() time.Time
	heartbeat time.Duration
}

func (o *options) declare(flags *flag.FlagSet) {
	o.declareShared(flags)
	dataFlag(flags, &o.data)
	urlFlag(flags, &o.baseURL, "base-url", "the `URL` that links start with (default: the address that each request used)")
	zoneFlag(flags, &o.zone)
	flags.StringVar(&o.adminToken, "admin-token", "", "the operator's `token`; without it the first start makes one")
	flags.StringVar(&o.hostingToken, "hosting-token", "", "a `token` that creating a match needs (default: anyone may host)")
	retentionFlag(flags, &o.retentionDays)
	flags.IntVar(&o.maxOpenMatches, "max-open-matches", engine.DefaultMaxOpen, "how many unfinished matches there may be")
}

// declareShared declares the flags that a server and an edge both have.
func (o *options) declareShared(flags *flag.FlagSet) {
	flags.StringVar(&o.addr, "addr", ":8000", "the `host:port` to listen on")
	proxiesFlag(flags, &o.trustedProxies)
	flags.IntVar(&o.maxConnections, "max-connections", 0, "how many connections to hold (default: what the limit on open files allows)")
	flags.StringVar(&o.tlsCert, "tls-cert", "", "a PEM `file` with a certificate chain; with it the server speaks HTTPS and HTTP/2")
	flags.StringVar(&o.tlsKey, "tls-key", "", "the PEM `file` with that certificate's key")
	flags.StringVar(&o.metricsAddr, "metrics-addr", "", "a private `host:port` for Prometheus metrics and Go profiles (default: none)")
	o.logging.declare(flags)
	natsFlags(flags, &o.nats)
}

// gcPercent replaces Go's 100 unless GOGC is set. Requests make much garbage
// beside a small heap, and each collection scans every connection's stack.
const gcPercent = 250

func serve(ctx context.Context, o options, con console) error {
	if con.getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	if o.maxOpenMatches < 1 {
		return errors.New("--max-open-matches must be at least 1")
	}
	a, err := start(ctx, o, o.logging.open(con.err))
	if err != nil {
		return err
	}
	a.greet(con)
	return a.runUntil(ctx)
}

// greet tells the person who started the server where to go.
func (a *app) greet(con console) {
	home := a.url
	if a.options.baseURL != nil {
		home = a.options.baseURL.String()
	}
	con.printf("Parlor is ready at %s\n", a.url)
	if a.options.baseURL != nil {
		con.printf("Players join at %s\n", home)
	} else if a.lanURL != "" {
		con.printf("Phones on this network can reach it at %s\n", a.lanURL)
	}
	if a.newAdminToken != "" {
		con.printf("Keep this link, which signs you in as the operator and is shown only once:\n  %s/signin?token=%s\n", home, a.newAdminToken)
	}
}

// reachableURLs returns a listener's URL for this machine and, if it has one,
// for others on the network.
func reachableURLs(scheme string, listening net.Addr) (local, lan string) {
	at := listening.(*net.TCPAddr).AddrPort()
	urlOf := func(addr netip.Addr) string {
		return scheme + "://" + netip.AddrPortFrom(addr.Unmap(), at.Port()).String()
	}
	switch {
	case at.Addr().IsLoopback():
		return urlOf(at.Addr()), ""
	case !at.Addr().Unmap().IsUnspecified():
		return urlOf(at.Addr()), urlOf(at.Addr())
	}
	_, port, _ := net.SplitHostPort(listening.String())
	if addr, ok := lanAddress(); ok {
		lan = urlOf(addr)
	}
	return scheme + "://localhost:" + port, lan
}

// lanAddress picks this machine's likeliest address on a home or venue network.
func lanAddress() (best netip.Addr, found bool) {
	// Containers and VPNs tend to take their addresses from 172.16/12 and 10/8.
	rank := func(addr netip.Addr) int { return map[byte]int{192: 3, 10: 2}[addr.As4()[0]] }
	interfaces, _ := net.Interfaces() // Without them there is simply no address to suggest.
	for _, face := range interfaces {
		addrs, _ := face.Addrs()
		for _, a := range addrs {
			prefix, err := netip.ParsePrefix(a.String())
			addr := prefix.Addr()
			if err == nil && face.Flags&net.FlagRunning != 0 && addr.Is4() && addr.IsGlobalUnicast() && (!found || rank(addr) > rank(best)) {
				best, found = addr, true
			}
		}
	}
	return best, found
}
