package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// testCertificate is self-signed for loopback, and good for a server or a client.
type testCertificate struct {
	certFile, keyFile string
	pair              tls.Certificate
	pool              *x509.CertPool
}

func newTestCertificate(t testing.TB) testCertificate {
	t.Helper()
	dir := t.TempDir()
	c := testCertificate{certFile: filepath.Join(dir, "cert.pem"), keyFile: filepath.Join(dir, "key.pem"), pool: x509.NewCertPool()}
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	certDER, certErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	certPEM, keyPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})
	var err error
	c.pair, err = tls.X509KeyPair(certPEM, keyPEM)
	if err := errors.Join(certErr, keyErr, err, os.WriteFile(c.certFile, certPEM, 0o600), os.WriteFile(c.keyFile, keyPEM, 0o600)); err != nil {
		t.Fatal(err)
	}
	c.pool.AppendCertsFromPEM(certPEM)
	return c
}

func (c testCertificate) serve(o *options) { o.tlsCert, o.tlsKey = c.certFile, c.keyFile }

// client trusts this certificate alone, and speaks only the one version of HTTP.
func (c testCertificate) client(t testing.TB, url string, http2 bool) *client {
	visitor := newClient(t, url)
	transport := visitor.http.Transport.(*http.Transport)
	transport.TLSClientConfig, transport.Protocols = &tls.Config{RootCAs: c.pool}, &http.Protocols{}
	transport.Protocols.SetHTTP1(!http2)
	transport.Protocols.SetHTTP2(http2)
	return visitor
}

func TestAMatchOverTLS(t *testing.T) {
	t.Parallel()
	cert := newTestCertificate(t)
	origin := newServer(t, cert.serve, func(o *options) { o.metricsAddr = "127.0.0.1:0" })
	edge := newServer(t, viaNATS(newBroker(t).addr), trustLoopback).newEdge(cert.serve)
	for _, url := range []string{origin.url, edge.url} {
		for major, c := range map[int]*client{1: cert.client(t, url, false), 2: cert.client(t, url, true)} {
			res, err := c.http.Get(url + "/healthz")
			if err != nil || res.Body.Close() != nil || res.ProtoMajor != major {
				t.Fatalf("HTTP/%d: %v, %v", major, res, err)
			}
			m := c.newMatch(obj{"name": "Friday"})
			if cookie := c.get(m.Control, "").header.Get("Set-Cookie"); !strings.HasPrefix(m.JoinAll, "https://") || !strings.Contains(cookie, "Secure") {
				t.Errorf("the link is %s and the cookie %s", m.JoinAll, cookie)
			}
			watching := c.rising(m.api("/stream"))
			seats := c.join(m, "Ada", "Bob")
			c.post(m.api("/start"), m.Token, nil).ok()
			watching.until(`"choosing"`)
			c.playRound(m, 1, seats, "rock", "paper")
			watching.until(`"finished"`)
			watching.close()
		}
	}
	eventually(t, "the streams to end", func() bool { return origin.metric("parlor_streams")+edge.metric("parlor_streams") == 0 })
}

func TestTLSOnAProxysHopDoesNotMakeLinksHTTPS(t *testing.T) {
	t.Parallel()
	cert := newTestCertificate(t)
	s := newServer(t, cert.serve, trustLoopback)
	m := decode[hosted](cert.client(t, s.url, false).post("/api/newMatch", "", obj{"name": "Friday"}, "X-Forwarded-Proto", "http"))
	if !strings.HasPrefix(m.JoinAll, "http://") {
		t.Errorf("the link is %s", m.JoinAll)
	}
}

func TestARenewedCertificateNeedsNoRestart(t *testing.T) {
	t.Parallel()
	old, renewed := newTestCertificate(t), newTestCertificate(t)
	s := newServer(t, old.serve)
	for _, step := range []struct {
		from, to string
		served   testCertificate
	}{{renewed.certFile, old.certFile, old}, {renewed.keyFile, old.keyFile, renewed}} {
		if err := os.Rename(step.from, step.to); err != nil {
			t.Fatal(err)
		}
		s.advance(rereadAfter)
		step.served.client(t, s.url, false).get("/healthz", "").ok()
	}
}

func TestMistakesInTheTLSFlagsStopTheStart(t *testing.T) {
	t.Parallel()
	one, other := newTestCertificate(t), newTestCertificate(t)
	for want, flags := range map[string][]string{
		"go together":    {"--tls-cert", one.certFile},
		"does not match": {"--tls-cert", one.certFile, "--tls-key", other.keyFile},
	} {
		if out := runInProcess(t, 1, append([]string{"--addr", "127.0.0.1:0", "--data", t.TempDir()}, flags...)...); !strings.Contains(out, want) {
			t.Errorf("%v: no %q in %s", flags, want, out)
		}
	}
}
