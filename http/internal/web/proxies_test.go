package web

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
)

func TestAForwardedAddressMayHaveAPort(t *testing.T) {
	proxies := Proxies{netip.MustParsePrefix("10.0.0.0/8")}
	for header, want := range map[string]string{
		"203.0.113.7:4711":                          "203.0.113.7",
		"198.51.100.1, 203.0.113.7:80, 10.0.0.2:80": "203.0.113.7",
		"[2001:db8::1]:4711":                        "2001:db8::1",
		"[2001:db8::1]":                             "2001:db8::1",
		"2001:db8::1:80":                            "2001:db8::1:80",
		"203.0.113.7, unknown":                      "10.0.0.1",
	} {
		r := httptest.NewRequest(http.MethodGet, "/", nil)
		r.RemoteAddr = "10.0.0.1:1234"
		r.Header.Set("X-Forwarded-For", header)
		if got := proxies.Client(r).String(); got != want {
			t.Errorf("%s: got %s, want %s", header, got, want)
		}
	}
}
