package child

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"os"
	"path/filepath"
	"time"
)

// Certificate is a pair of files, self-signed for 127.0.0.1.
type Certificate struct {
	CertFile string
	KeyFile  string
	// PEM is the certificate, for clients to trust.
	PEM []byte
}

// NewCertificate writes a certificate with a P-256 key, as ACME clients ask for, into a folder.
func NewCertificate(dir string) (Certificate, error) {
	c := Certificate{CertFile: filepath.Join(dir, "cert.pem"), KeyFile: filepath.Join(dir, "key.pem")}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return c, err
	}
	template := &x509.Certificate{
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore:   time.Now(),
		NotAfter:    time.Now().AddDate(0, 0, 1),
	}
	template.Subject.CommonName = "Parlor under load"
	certDER, certErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	keyDER, keyErr := x509.MarshalPKCS8PrivateKey(key)
	c.PEM = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certDER})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER})
	return c, errors.Join(certErr, keyErr, os.WriteFile(c.CertFile, c.PEM, 0o600), os.WriteFile(c.KeyFile, keyPEM, 0o600))
}

// Flags make Parlor serve with the certificate.
func (c Certificate) Flags() []string {
	return []string{"--tls-cert", c.CertFile, "--tls-key", c.KeyFile}
}
