package http

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"
)

func (s *Server) trusts(addr netip.Addr) bool {
	return slices.ContainsFunc(s.TrustedProxies, func(p netip.Prefix) bool { return p.Contains(addr) })
}

func peer(c echo.Context) netip.Addr {
	addr, _ := netip.ParseAddrPort(c.Request().RemoteAddr) // An odd peer counts as the zero address.
	return addr.Addr().Unmap().WithZone("")
}

// address names a client for throttling. An IPv6 client has a whole /64 to pick from.
func (s *Server) address(c echo.Context) string {
	addr := peer(c)
	hops := strings.Split(strings.Join(c.Request().Header.Values("X-Forwarded-For"), ","), ",")
	for _, hop := range slices.Backward(hops) {
		next, err := netip.ParseAddr(strings.TrimSpace(hop))
		if !s.trusts(addr) || err != nil {
			break
		}
		addr = next.Unmap()
	}
	if addr.Is6() {
		return netip.PrefixFrom(addr, 64).Masked().String()
	}
	return addr.String()
}

// forwarded returns the first value of a header that a trusted proxy set.
func (s *Server) forwarded(c echo.Context, header string) string {
	first, _, _ := strings.Cut(c.Request().Header.Get(header), ",")
	if first == "" || !s.trusts(peer(c)) {
		return ""
	}
	return strings.TrimSpace(first)
}

func (s *Server) secure(c echo.Context) bool {
	return c.Request().TLS != nil || s.forwarded(c, "X-Forwarded-Proto") == "https" ||
		s.BaseURL != nil && s.BaseURL.Scheme == "https" && s.BaseURL.Host == c.Request().Host
}

// base is the start of every absolute link, without a final slash.
func (s *Server) base(c echo.Context) string {
	if s.BaseURL != nil {
		return s.BaseURL.Scheme + "://" + s.BaseURL.Host
	}
	base := url.URL{Scheme: "http", Host: c.Request().Host}
	if host := s.forwarded(c, "X-Forwarded-Host"); host != "" {
		base.Host = host
	}
	if s.secure(c) {
		base.Scheme = "https"
	}
	return base.String()
}

// onlyLocal reports whether a link works on the server's own machine alone.
func onlyLocal(link string) bool {
	parsed, err := url.Parse(link)
	if err != nil {
		return false
	}
	host := strings.ToLower(parsed.Hostname())
	addr, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || err == nil && (addr.IsLoopback() || addr.IsUnspecified())
}
