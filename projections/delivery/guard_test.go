package delivery

import (
	"net/netip"
	"testing"

	"parlor/domain"
)

func TestTheGuardLetsThroughPublicHTTPSAndAllowedRanges(t *testing.T) {
	guard := NewGuard([]netip.Prefix{netip.MustParsePrefix("10.1.0.0/16")})
	for _, c := range []struct {
		scheme, to string
		passes     bool
	}{
		{"https", "8.8.8.8:443", true}, {"https", "[2600::1]:443", true}, {"http", "10.1.2.3:8065", true},
		{"http", "8.8.8.8:443", false}, {"https", "8.8.8.8:8443", false}, {"https", "10.2.0.1:443", false},
		{"https", "127.0.0.1:443", false}, {"https", "[::ffff:127.0.0.1]:443", false}, {"https", "[::1]:443", false},
		{"https", "169.254.0.1:443", false}, {"https", "[fd00::1]:443", false}, {"https", "0.0.0.0:443", false},
	} {
		if err := guard.Check(c.scheme, netip.MustParseAddrPort(c.to)); (err == nil) != c.passes {
			t.Errorf("%s to %s: %v", c.scheme, c.to, err)
		}
	}
	for _, typed := range []string{"", "chat.example", "ftp://chat.example", "http://chat.example", "https://chat.example:8443", "https://127.0.0.1/"} {
		if _, err := NewGuard(nil).CleanURL(typed); domain.CodeOf(err) != domain.Invalid {
			t.Errorf("%q: %v", typed, err)
		}
	}
}
