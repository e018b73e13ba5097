package cluster

import (
	"crypto/ed25519"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"math/big"
	"time"
)

// A connection says by its server name what it is for. A path would not do, since a forwarded request's is the client's choice.
const (
	nodeName = "node.parlor.invalid"
	siteName = "site.parlor.invalid"
)

// identity is the one certificate that every node derives from the secret, shows and trusts.
type identity struct {
	certificate tls.Certificate
	roots       *x509.CertPool
}

func newIdentity(secret string) (*identity, error) {
	// Anyone who connects sees the public key, and could try guesses against it. This slows them.
	const rounds = 200_000
	seed, err := pbkdf2.Key(sha256.New, secret, []byte("parlor cluster identity"), rounds, ed25519.SeedSize)
	if err != nil {
		return nil, err
	}
	key := ed25519.NewKeyFromSeed(seed)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1),
		DNSNames:     []string{nodeName, siteName},
		NotBefore:    time.Unix(0, 0),
		NotAfter:     time.Date(9999, time.January, 1, 0, 0, 0, 0, time.UTC),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, err
	}
	leaf, err := x509.ParseCertificate(der)
	if err != nil {
		return nil, err
	}
	roots := x509.NewCertPool()
	roots.AddCert(leaf)
	return &identity{certificate: tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: leaf}, roots: roots}, nil
}

// config serves either end of a connection.
func (id *identity) config(serverName string) *tls.Config {
	return &tls.Config{
		MinVersion:   tls.VersionTLS13,
		ServerName:   serverName,
		Certificates: []tls.Certificate{id.certificate},
		RootCAs:      id.roots,
		ClientCAs:    id.roots,
		ClientAuth:   tls.RequireAndVerifyClientCert,
	}
}
