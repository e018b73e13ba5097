package app

import (
	"net/netip"
	"net/url"
	"time"

	"parlor/eventstore/engine"
	"parlor/http/config"
	"parlor/projections/live"
)

// Options is how a server or an edge is set up.
type Options struct {
	Addr    string
	Data    string
	BaseURL *url.URL
	Zone    *time.Location
	// ShowsAdminToken says that a person reads the output, so a start that finds no token may make one.
	ShowsAdminToken bool
	AdminToken      string
	HostingToken    string
	TrustedProxies  []netip.Prefix
	MaxOpenMatches  int
	// Bounds limit what anonymous hosts store. With a HostingToken there are no such hosts.
	Bounds engine.Bounds
	// PublicResults lets strangers see an ended match's names and texts for good, not only for an hour.
	PublicResults  bool
	RetentionDays  int
	MaxConnections int
	TLSCert        string
	TLSKey         string
	// PreferHTTP2 gives HTTP/2 to a client of TLS that also offers HTTP/1.1.
	PreferHTTP2 bool
	MetricsAddr string
	ACME        ACME
	Backups     Backups
	// Contact says who runs the server, for the privacy page.
	Contact string
	// SignIn is the providers that people may sign in with.
	SignIn config.SignIn
	// CleanUsernames refuses offensive ones.
	CleanUsernames bool
	// Democracy is "open", "members" or "off", and empty keeps the stored choice of the first two.
	Democracy string
	// With Weekdays, a Calendar that has no weekend gets the usual one.
	Calendar Calendar
	Weekdays bool
	// WebhookAllow is the private ranges that webhooks may reach.
	WebhookAllow []netip.Prefix
	// Version names the build in the log and the metrics.
	Version string
	// Relay is nil on a server without edges.
	Relay Relay
	// Origin is set on an edge.
	Origin *url.URL

	// Now and Heartbeat have no flags: tests replace them.
	Now       func() time.Time
	Heartbeat time.Duration
}

// Clock returns Now, or the system's clock.
func (o *Options) Clock() func() time.Time {
	if o.Now == nil {
		return time.Now
	}
	return o.Now
}

// Relay carries a server's frames to its edges. It is an interface so that this
// package, and the tests that need no edge, do not compile a NATS client.
type Relay interface {
	// Start returns the sink that feeds the edges until the app stops.
	Start(*App) (live.Sink, error)
}
