package apptest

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
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
)

// Certificate is self-signed for loopback, and good for a server or a client.
type Certificate struct {
	CertFile, KeyFile string
	Pair              tls.Certificate
	Pool              *x509.CertPool
}

// NewCertificate makes a certificate and writes its files.
func NewCertificate(t testing.TB) Certificate {
	t.Helper()
	dir := t.TempDir()
	c := Certificate{CertFile: filepath.Join(dir, "cert.pem"), KeyFile: filepath.Join(dir, "key.pem"), Pool: x509.NewCertPool()}
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: rand.Text()}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	certDER, certErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	certPEM, keyPEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER}), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})
	var err error
	c.Pair, err = tls.X509KeyPair(certPEM, keyPEM)
	if err := errors.Join(certErr, keyErr, err, os.WriteFile(c.CertFile, certPEM, 0o600), os.WriteFile(c.KeyFile, keyPEM, 0o600)); err != nil {
		t.Fatal(err)
	}
	c.Pool.AppendCertsFromPEM(certPEM)
	return c
}

// Serve is the option that makes a server use the certificate.
func (c Certificate) Serve(o *app.Options) { o.TLSCert, o.TLSKey = c.CertFile, c.KeyFile }

// Client trusts this certificate alone, and speaks only the one version of HTTP.
func (c Certificate) Client(t testing.TB, url string, http2 bool) *Client {
	visitor := NewClient(t, url)
	transport := visitor.HTTP.Transport.(*http.Transport)
	transport.TLSClientConfig, transport.Protocols = &tls.Config{RootCAs: c.Pool}, &http.Protocols{}
	transport.Protocols.SetHTTP1(!http2)
	transport.Protocols.SetHTTP2(http2)
	return visitor
}
