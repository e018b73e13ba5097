package cluster_test

import (
	"crypto/tls"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestABrowserGetsThePreferredProtocol(t *testing.T) {
	t.Parallel()
	cert := apptest.NewCertificate(t)
	browser := tls.Dialer{Config: &tls.Config{RootCAs: cert.Pool, NextProtos: []string{"h2", "http/1.1"}}}
	for preferHTTP2, want := range map[bool]string{false: "http/1.1", true: "h2"} {
		s := apptest.NewServer(t, cert.Serve, func(o *app.Options) { o.PreferHTTP2 = preferHTTP2 })
		conn, err := browser.DialContext(t.Context(), "tcp", strings.TrimPrefix(s.URL, "https://"))
		if err != nil {
			t.Fatal(err)
		}
		if got := conn.(*tls.Conn).ConnectionState().NegotiatedProtocol; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		conn.Close()
	}
}
