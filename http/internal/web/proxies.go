package web

import (
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"
)

// Proxies are the peers whose X-Forwarded headers count.
type Proxies []netip.Prefix

func (p Proxies) trusts(addr netip.Addr) bool {
	return slices.ContainsFunc(p, func(prefix netip.Prefix) bool { return prefix.Contains(addr) })
}

func peer(r *http.Request) netip.Addr {
	addr, _ := netip.ParseAddrPort(r.RemoteAddr) // An odd peer counts as the zero address.
	return addr.Addr().Unmap().WithZone("")
}

// Client is the nearest address on a request's way that is not a trusted proxy.
func (p Proxies) Client(r *http.Request) netip.Addr {
	addr := peer(r)
	if !p.trusts(addr) {
		return addr
	}
	hops := strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		next, err := parseHop(strings.TrimSpace(hop))
		if !p.trusts(addr) || err != nil {
			break
		}
		addr = next.Unmap().WithZone("")
	}
	return addr
}

// sentByTrusted reports whether a trusted proxy made a request itself, and does not pass on a visitor's.
func (p Proxies) sentByTrusted(r *http.Request) bool { return p.trusts(p.Client(r)) }

// parseHop reads one entry of X-Forwarded-For, to which some proxies add a port or brackets.
func parseHop(hop string) (netip.Addr, error) {
	if plain, err := netip.ParseAddr(strings.Trim(hop, "[]")); err == nil {
		return plain, nil
	}
	withPort, err := netip.ParseAddrPort(hop)
	return withPort.Addr(), err
}

// Forwarded returns the first value of a header, if a trusted proxy set it.
func (p Proxies) Forwarded(r *http.Request, header string) string {
	first, _, _ := strings.Cut(r.Header.Get(header), ",")
	if first == "" || !p.trusts(peer(r)) {
		return ""
	}
	return strings.TrimSpace(first)
}

// Scheme is what the client speaks. A trusted proxy's word counts for more than
// its own connection, which may have TLS where the client's has none. A claim of
// HTTPS counts from anyone, as it only tightens the claimant's own reply.
func (p Proxies) Scheme(r *http.Request) string {
	const header = "X-Forwarded-Proto"
	claimed, _, _ := strings.Cut(r.Header.Get(header), ",")
	if strings.EqualFold(strings.TrimSpace(claimed), "https") || r.TLS != nil && p.Forwarded(r, header) == "" {
		return "https"
	}
	return "http"
}

// ProxyWarning tells the operator of a proxy or an edge that is not trusted.
// All seems to work behind one, until its players meet a limit together.
type ProxyWarning struct {
	trusted Proxies
	log     *slog.Logger
	rarely  rate.Sometimes
}

// NewProxyWarning warns at most once in ten minutes, since anyone can send the headers.
func NewProxyWarning(trusted Proxies, log *slog.Logger) *ProxyWarning {
	return &ProxyWarning{trusted: trusted, log: log, rarely: rate.Sometimes{Interval: 10 * time.Minute}}
}

// Check warns if a request has forwarded headers that do not count.
func (w *ProxyWarning) Check(r *http.Request) {
	if r.Header["X-Forwarded-For"] == nil && r.Header["X-Forwarded-Proto"] == nil || w.trusted.trusts(peer(r)) {
		return
	}
	w.rarely.Do(func() {
		w.log.Warn("ignoring X-Forwarded headers from an untrusted peer; if it is your proxy or edge, add it to --trusted-proxies, "+
			"or everyone behind it shares one address's limits", "peer", peer(r).String())
	})
}
