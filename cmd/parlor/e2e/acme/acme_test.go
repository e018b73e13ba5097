// These tests get certificates from Pebble, on loopback. It takes every challenge as met, and so dials nothing.
package acme_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/letsencrypt/pebble/v2/ca"
	"github.com/letsencrypt/pebble/v2/db"
	"github.com/letsencrypt/pebble/v2/va"
	"github.com/letsencrypt/pebble/v2/wfe"
	"golang.org/x/crypto/acme"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

const domain = "games.example.org"

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"PEBBLE_VA_ALWAYS_VALID": "1", "PEBBLE_VA_NOSLEEP": "1", "PEBBLE_WFE_NONCEREJECT": "0"} {
		if err := os.Setenv(name, value); err != nil {
			log.Fatal(err)
		}
	}
	apptest.Main(m)
}

type authority struct {
	directory, caFile string
	roots             *x509.CertPool
	orders            atomic.Int64
	// answer, if set, is called with each challenge that a server says it is ready for.
	answer atomic.Pointer[func()]
}

// newAuthority issues certificates that last so many seconds, or with 0 for months.
func newAuthority(t *testing.T, seconds uint64) *authority {
	logger := log.New(io.Discard, "", 0)
	store := db.NewMemoryStore()
	issuer := ca.New(logger, store, "", "ecdsa", 0, 1, map[string]ca.Profile{"default": {ValidityPeriod: seconds}})
	front := wfe.New(logger, store, va.New(logger, 0, 0, false, "", store), issuer, []string{"pebble.example"}, false, false, 0, 0)
	a := &authority{roots: x509.NewCertPool()}
	handler := front.Handler()
	a.roots.AddCert(issuer.GetRootCert(0).Cert)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/order-plz" {
			a.orders.Add(1)
		}
		if answer := a.answer.Load(); answer != nil && strings.HasPrefix(r.URL.Path, "/chalZ/") {
			(*answer)()
		}
		handler.ServeHTTP(w, r)
	}))
	own := apptest.NewCertificate(t)
	a.caFile = own.CertFile
	server.TLS = &tls.Config{Certificates: []tls.Certificate{own.Pair}}
	server.StartTLS()
	t.Cleanup(server.Close)
	a.directory = server.URL + wfe.DirectoryPath
	return a
}

func (a *authority) serve(o *app.Options) {
	o.ACME = app.ACME{Domains: []string{domain}, Email: "operator@example.org", Directory: a.directory, CAFile: a.caFile, RedirectAddr: "127.0.0.1:0"}
	o.MetricsAddr = "127.0.0.1:0"
}

func handshake(ctx context.Context, addr string, config *tls.Config) (tls.ConnectionState, error) {
	conn, err := (&tls.Dialer{Config: config}).DialContext(ctx, "tcp", addr)
	if err != nil {
		return tls.ConnectionState{}, err
	}
	defer conn.Close()
	return conn.(*tls.Conn).ConnectionState(), nil
}

func (a *authority) certificateAt(t *testing.T, addr string) *x509.Certificate {
	t.Helper()
	state, err := handshake(t.Context(), addr, &tls.Config{ServerName: domain, RootCAs: a.roots, NextProtos: []string{"h2", "http/1.1"}})
	if err != nil {
		t.Fatal(err)
	}
	return state.PeerCertificates[0]
}

func TestACertificateIsGotOnceAndAMatchIsPlayedUnderIt(t *testing.T) {
	t.Parallel()
	pebble := newAuthority(t, 0)
	s := apptest.NewServer(t, pebble.serve)
	metrics := apptest.NewClient(t, s.App.MetricsURL)
	apptest.Eventually(t, "the certificate, with no visitor", func() bool {
		return !strings.Contains(metrics.Get("/metrics", "").OK("parlor_certificate_expiry_timestamp_seconds").Body, "expiry_timestamp_seconds 0\n")
	})
	first := pebble.certificateAt(t, s.Options.Addr)
	transport := s.HTTP.Transport.(*http.Transport)
	addr := s.Options.Addr
	transport.TLSClientConfig = &tls.Config{ServerName: domain, RootCAs: pebble.roots}
	// Links name the domain, which must never be looked up.
	transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, addr)
	}
	duel := apptest.Ducks.Open(s.Client, nil, "Ada", "Bob").Start().PlayToEnd()
	s.Get(duel.ViewPath, duel.Seats[0].Token).OK(`"status":"winner"`)

	_, port, _ := net.SplitHostPort(s.Options.Addr)
	site := "https://" + domain + ":" + port
	if m := s.NewMatch(apptest.Obj{"name": "Draw"}); !strings.HasPrefix(m.Screen, site+"/") {
		t.Errorf("a link is %s", m.Screen)
	}
	plain := apptest.NewClient(t, s.App.RedirectURL)
	for _, path := range []string{"/", "/join/AB%2FC?lang=fr", "//other.example/x"} {
		if to := plain.Get(path, "").Is(http.StatusPermanentRedirect).Header.Get("Location"); to != site+path {
			t.Errorf("%s leads to %s", path, to)
		}
	}

	if _, err := handshake(t.Context(), s.Options.Addr, &tls.Config{ServerName: "other.example.org", RootCAs: pebble.roots}); err == nil {
		t.Error("another name got a certificate")
	}
	onlyRSA := &tls.Config{ServerName: domain, MaxVersion: tls.VersionTLS12, CipherSuites: []uint16{tls.TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256}}
	if _, err := handshake(t.Context(), s.Options.Addr, onlyRSA); err == nil {
		t.Error("a handshake got a certificate of its own")
	}
	if _, err := os.Stat(filepath.Join(s.Options.Data, app.CertificatesFolder, domain)); err != nil {
		t.Error(err)
	}
	s.Restart()
	if !pebble.certificateAt(t, s.Options.Addr).Equal(first) || pebble.orders.Load() != 1 {
		t.Errorf("want the same certificate after a restart, and one order, not %d", pebble.orders.Load())
	}
}

func TestACertificateIsRenewedWhileTheServerRuns(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it waits for a renewal")
	pebble := newAuthority(t, 6)
	s := apptest.NewServer(t, pebble.serve)
	expiry := func() int64 {
		// So short a certificate may be over before a busy machine has checked it.
		state, err := handshake(t.Context(), s.Options.Addr, &tls.Config{ServerName: domain, InsecureSkipVerify: true}) //nolint:gosec // See above.
		if err != nil {
			t.Fatal(err)
		}
		return state.PeerCertificates[0].NotAfter.Unix()
	}
	first := expiry()
	apptest.Eventually(t, "a later certificate", func() bool { return expiry() > first })
}

func TestTheBinaryAnswersTheChallengeAndChecksItsOwnHealth(t *testing.T) {
	t.Parallel()
	pebble := newAuthority(t, 0)
	addrs := make(chan string, 1)
	answers := make(chan string, 1)
	answer := func() {
		pebble.answer.Store(nil)
		challenge := &tls.Config{ServerName: domain, NextProtos: []string{acme.ALPNProto}, InsecureSkipVerify: true} //nolint:gosec // Its certificate is self-signed.
		state, _ := handshake(t.Context(), <-addrs, challenge)
		answers <- state.NegotiatedProtocol
	}
	pebble.answer.Store(&answer)
	defer close(addrs)
	p := apptest.NewProcess(t, "--acme-domain", "https://Games.Example.org/", "--acme-directory", pebble.directory,
		"--acme-ca", pebble.caFile, "--acme-redirect-addr", "127.0.0.1:0")
	at, _ := url.Parse(p.URL)
	addrs <- at.Host
	pebble.certificateAt(t, at.Host)
	if protocol := <-answers; protocol != acme.ALPNProto {
		t.Errorf("the challenge was answered with %q", protocol)
	}
	if status, out := apptest.RunBinary(t, "health", "--addr", at.Host, "--acme-domain", domain); status != 0 {
		t.Errorf("status %d: %s", status, out)
	}
}

func TestAnAuthorityThatRefusesIsNamedInTheLog(t *testing.T) {
	t.Parallel()
	pebble := newAuthority(t, 0)
	pebble.directory += "-mistyped"
	s := apptest.NewServer(t, pebble.serve)
	apptest.Eventually(t, "the complaint", func() bool { return strings.Contains(s.Logs.String(), "cannot get a certificate") })
	apptest.NewClient(t, s.App.MetricsURL).Get("/metrics", "").OK("parlor_certificate_expiry_timestamp_seconds 0\n")
}
