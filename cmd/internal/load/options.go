// Package load plays matches of Ducks over the public API, and checks what the
// server made of every move. It shares no code with the server's rules.
package load

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"parlor/cmd/internal/child"
	"parlor/cmd/internal/wire"
)

// The bounds of a run.
const (
	MaxPlayers   = 100_000
	MaxMatches   = 2000
	MaxProcesses = 64
	MaxPool      = 4096
	MaxTimeout   = 2 * time.Hour
)

// Options describes a run.
type Options struct {
	// Sites are an origin, or its edges. The bots are spread over them.
	Sites []*url.URL
	wire.Access
	// Phones makes each bot a whole phone: it loads both pages and their assets, moves on
	// a connection of its own, and at the end follows Play again.
	Phones bool
	// Connections is how many a phone opens for its assets over HTTP/1.1.
	Connections int
	// Players is the total, shared evenly among Matches.
	Players int
	Matches int
	// Rounds, if set, cancels a match that has no winner after so many.
	Rounds        int
	RoundSeconds  int
	ResultSeconds int
	// Think is the span, from the opening of a round, over which the bots move.
	Think time.Duration
	// Processes above 1 are copies of this program, which must call ServeCrowd.
	Processes int
	// Pool is how many connections each process has for POSTs.
	Pool int
	// Sources is how many of 127.0.0.1, 127.0.0.2 and so on to connect from. 0 lets the system pick.
	Sources      int
	Seed         uint64
	Timeout      time.Duration
	HostingToken string

	// Servers are the processes whose cost is reported.
	Servers []*child.Process
	// Progress, if set, hears how far the run is, several times a second.
	Progress func(Progress)
}

// Defaults is a run that any machine can take.
func Defaults() Options {
	return Options{
		Players:       1000,
		Matches:       1,
		RoundSeconds:  3,
		ResultSeconds: 1,
		Think:         1500 * time.Millisecond,
		Connections:   2,
		Processes:     1,
		Pool:          256,
		Seed:          1,
		Timeout:       15 * time.Minute,
	}
}

// Progress is how far a run is.
type Progress struct {
	// Seated is the bots that have joined and opened their streams.
	Seated int64 `json:"seated"`
	// Round is the latest that any match has opened.
	Round int64 `json:"round"`
	Moves int64 `json:"moves"`
	// Followed is the phones that are live in the rematch, the last since LastLive, in Unix microseconds.
	Followed int64 `json:"followed"`
	LastLive int64 `json:"lastLive"`
}

// Check reports options that are out of bounds, by their flags' names.
func (o Options) Check() error {
	errs := []error{
		Within("players", o.Players, 2, MaxPlayers),
		Within("matches", o.Matches, 1, max(1, min(MaxMatches, o.Players/2))),
		Within("rounds", o.Rounds, 0, 1000),
		Within("round-seconds", o.RoundSeconds, 2, 120),
		Within("result-seconds", o.ResultSeconds, 1, 30),
		Within("processes", o.Processes, 1, max(1, min(MaxProcesses, o.Players))),
		Within("pool", o.Pool, 1, MaxPool),
		Within("sources", o.Sources, 0, 254),
		Within("connections", o.Connections, 1, 6),
	}
	if o.Think < 0 || o.Think >= time.Duration(o.RoundSeconds)*time.Second {
		errs = append(errs, errors.New("--think must be shorter than a round"))
	}
	if o.Timeout <= 0 || o.Timeout > MaxTimeout {
		errs = append(errs, fmt.Errorf("--timeout must be above 0 and at most %s", MaxTimeout))
	}
	for _, site := range o.Sites {
		if o.HTTP2 && site.Scheme != "https" {
			errs = append(errs, fmt.Errorf("--http2 needs TLS, which %s does not have", site))
		}
		if o.Sources > 0 && !loopback(site) {
			errs = append(errs, fmt.Errorf("--sources are loopback addresses, which cannot reach %s", site))
		}
	}
	return errors.Join(errs...)
}

// Within reports a flag whose value is out of bounds.
func Within(flag string, value, low, high int) error {
	if value < low || value > high {
		return fmt.Errorf("--%s must be from %d to %d", flag, low, high)
	}
	return nil
}

// ParseSites reads comma-separated URLs. Hosts other than this machine need remote.
func ParseSites(list string, remote bool) ([]*url.URL, error) {
	var sites []*url.URL
	for _, text := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		if !strings.Contains(text, "://") {
			text = "http://" + text
		}
		site, err := url.Parse(strings.TrimSuffix(text, "/"))
		if err != nil || site.Scheme != "http" && site.Scheme != "https" || site.Hostname() == "" ||
			site.Path != "" || strings.ContainsAny(text, "?#@") {
			return nil, fmt.Errorf("--url must look like http://127.0.0.1:8000, not %q", text)
		}
		if !remote && !loopback(site) {
			return nil, fmt.Errorf("%s is not this machine; add --allow-remote if it is yours to load", site.Hostname())
		}
		sites = append(sites, site)
	}
	return sites, nil
}

func loopback(site *url.URL) bool {
	addr, err := netip.ParseAddr(site.Hostname())
	return strings.EqualFold(site.Hostname(), "localhost") || err == nil && addr.IsLoopback()
}
