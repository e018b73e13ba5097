package delivery

import (
	"errors"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"code.dny.dev/ssrf"

	"parlor/domain"
)

var errBlocked = errors.New("webhooks may not reach this address")

// Guard decides which addresses a webhook may reach.
type Guard struct {
	allowed []netip.Prefix
	public  *ssrf.Guardian
}

// NewGuard lets through public addresses by HTTPS on port 443, and the allowed ranges in any way.
func NewGuard(allowed []netip.Prefix) Guard {
	return Guard{allowed: allowed, public: ssrf.New(ssrf.WithPorts(443))}
}

// Check judges a resolved address, just before it is dialled.
func (g Guard) Check(scheme string, to netip.AddrPort) error {
	addr := to.Addr().Unmap()
	if slices.ContainsFunc(g.allowed, func(p netip.Prefix) bool { return p.Contains(addr) }) {
		return nil
	}
	if scheme != "https" || g.public.SafeAddrPort(netip.AddrPortFrom(addr, to.Port())) != nil {
		return errBlocked
	}
	return nil
}

// CleanURL tidies a typed URL, and refuses one that Check is sure to. It resolves no name.
func (g Guard) CleanURL(typed string) (string, error) {
	u, err := url.Parse(strings.Trim(strings.TrimSpace(typed), `<>"`))
	if err != nil || u.Hostname() == "" || u.Scheme != "https" && u.Scheme != "http" {
		return "", domain.BadField("url", "refusal.urlNotHTTPS")
	}
	usual := u.Scheme == "https" && (u.Port() == "" || u.Port() == "443")
	reachable := usual || len(g.allowed) > 0
	if addr, err := netip.ParseAddr(u.Hostname()); err == nil {
		port := uint16(0)
		if usual {
			port = 443
		}
		reachable = g.Check(u.Scheme, netip.AddrPortFrom(addr, port)) == nil
	}
	if !reachable {
		return "", domain.BadField("url", "refusal.urlNotPublic")
	}
	return u.String(), nil
}
