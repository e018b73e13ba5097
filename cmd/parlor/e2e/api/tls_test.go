package api_test

import (
	"os"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestTLSOnAProxysHopDoesNotMakeLinksHTTPS(t *testing.T) {
	t.Parallel()
	cert := apptest.NewCertificate(t)
	s := apptest.NewServer(t, cert.Serve, apptest.TrustLoopback)
	m := apptest.Decode[apptest.Match](cert.Client(t, s.URL, false).Post("/api/newMatch", "", obj{"name": "Friday"}, "X-Forwarded-Proto", "http"))
	if !strings.HasPrefix(m.JoinAll, "http://") {
		t.Errorf("the link is %s", m.JoinAll)
	}
}

func TestARenewedCertificateNeedsNoRestart(t *testing.T) {
	t.Parallel()
	old, renewed := apptest.NewCertificate(t), apptest.NewCertificate(t)
	s := apptest.NewServer(t, old.Serve)
	for _, step := range []struct {
		from, to string
		served   apptest.Certificate
	}{{renewed.CertFile, old.CertFile, old}, {renewed.KeyFile, old.KeyFile, renewed}} {
		if err := os.Rename(step.from, step.to); err != nil {
			t.Fatal(err)
		}
		s.Advance(app.RereadAfter)
		step.served.Client(t, s.URL, false).Get("/healthz", "").OK()
	}
}
