package web

import (
	"cmp"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
)

// Address names a client for throttling. An IPv6 client has a whole /64 to pick from.
func (s *Site) Address(c echo.Context) string { return s.network(c, 64) }

// QuotaAddress names a client for its share of the quotas. A share is large, so a whole IPv6 /48, which
// one subscriber can get, has one. It is empty where only those whom the operator trusts may host.
func (s *Site) QuotaAddress(c echo.Context) string {
	if s.HostingKey != "" {
		return ""
	}
	return s.network(c, 48)
}

// network is a client's IPv4 address, or the first bits of its IPv6 address.
func (s *Site) network(c echo.Context, bits int) string {
	addr := s.proxies.Client(c.Request())
	if addr.Is6() {
		return netip.PrefixFrom(addr, bits).Masked().String()
	}
	return addr.String()
}

func (s *Site) secure(c echo.Context) bool {
	return s.proxies.Scheme(c.Request()) == "https" ||
		s.BaseURL != nil && s.BaseURL.Scheme == "https" && s.BaseURL.Host == s.host(c.Request())
}

// host is the one that the client asked for, which a proxy may have replaced with its upstream's.
func (s *Site) host(r *http.Request) string {
	return cmp.Or(s.proxies.Forwarded(r, "X-Forwarded-Host"), r.Host)
}

// Base is the start of every absolute link, without a final slash.
func (s *Site) Base(c echo.Context) string {
	if s.BaseURL != nil {
		return s.BaseURL.Scheme + "://" + s.BaseURL.Host
	}
	base := url.URL{Scheme: "http", Host: s.host(c.Request())}
	if s.secure(c) {
		base.Scheme = "https"
	}
	return base.String()
}

// LinksAreHTTPS reports whether Base is, whatever the request's own connection.
func (s *Site) LinksAreHTTPS(c echo.Context) bool { return strings.HasPrefix(s.Base(c), "https:") }

// OnlyLocal reports whether a link works on the server's own machine alone.
func OnlyLocal(link string) bool {
	parsed, err := url.Parse(link)
	if err != nil {
		return false
	}
	host := strings.ToLower(parsed.Hostname())
	addr, err := netip.ParseAddr(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || err == nil && (addr.IsLoopback() || addr.IsUnspecified())
}
