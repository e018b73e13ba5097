package app

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
	"golang.org/x/net/netutil"

	"parlor/cmd/parlor/internal/app/certs"
)

const (
	// CertificatesFolder is where, in the data folder, the certificates and the authority's account are kept.
	CertificatesFolder     = "certificates"
	maxRedirectConnections = 512
)

// ACME is how certificates are got from an authority. Without Domains none are.
type ACME struct {
	// Domains are in lower-case ASCII. Links start with the first.
	Domains   []string
	Email     string
	Directory string
	// CAFile, if set, has the roots that vouch for the Directory.
	CAFile string
	// RedirectAddr is where plain HTTP is sent on to HTTPS.
	RedirectAddr string
}

// useACME makes an authority the source of the certificates.
func (a *App) useACME() (*certs.Keeper, error) {
	o := a.Options
	if a.tls != nil {
		return nil, errors.New("give either --acme-domain or --tls-cert, not both")
	}
	// autocert ignores a cache that it cannot write, and each start would then use up a certificate.
	cache := filepath.Join(o.Data, CertificatesFolder)
	if err := makeWritable(cache); err != nil {
		return nil, fmt.Errorf("cannot keep certificates: %w", err)
	}
	transport := http.DefaultTransport
	if o.ACME.CAFile != "" {
		roots := x509.NewCertPool()
		pem, err := os.ReadFile(o.ACME.CAFile)
		if err != nil {
			return nil, fmt.Errorf("--acme-ca: %w", err)
		}
		if !roots.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("--acme-ca: %s has no PEM certificate", o.ACME.CAFile)
		}
		transport = &http.Transport{
			TLSClientConfig:   &tls.Config{RootCAs: roots},
			DisableKeepAlives: true,
		}
	}
	cfg := certs.Config{
		Domains:   o.ACME.Domains,
		Email:     o.ACME.Email,
		Directory: o.ACME.Directory,
		Cache:     autocert.DirCache(cache),
		Transport: transport,
		Log:       a.Log,
	}
	if a.Cluster != nil {
		cfg.Cache = a.Cluster.ShareCertificates(cfg.Cache)
		cfg.MayOrder = a.Cluster.Leading
	}
	keeper := certs.NewKeeper(cfg)
	// net/http adds the protocols that it speaks.
	a.tls = &tls.Config{
		MinVersion:     tls.VersionTLS12,
		GetCertificate: keeper.GetCertificate,
		NextProtos:     []string{acme.ALPNProto},
	}
	return keeper, nil
}

// makeWritable makes a private folder if it is missing, and checks that files can be made in it.
func makeWritable(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	probe, err := os.MkdirTemp(dir, "probe-")
	if err != nil {
		return err
	}
	return os.Remove(probe)
}

// startACME serves the port of plain HTTP, and asks for the certificates before the first visitor does.
func (a *App) startACME(ctx context.Context, public net.Addr) error {
	keeper, err := a.useACME()
	if err != nil {
		return err
	}
	o := &a.Options
	if o.BaseURL == nil {
		_, port, _ := net.SplitHostPort(public.String())
		o.BaseURL = &url.URL{Scheme: "https", Host: strings.TrimSuffix(net.JoinHostPort(o.ACME.Domains[0], port), ":443")}
	}
	plain, err := a.bind(ctx, o.ACME.RedirectAddr)
	if err != nil {
		return fmt.Errorf("--acme-redirect-addr: %w", err)
	}
	a.RedirectURL, _ = reachableURLs("http", plain.Addr())
	server := a.httpServer(keeper.HTTPHandler(redirectTo(*o.BaseURL)))
	server.SetKeepAlivesEnabled(false)
	// Its connections are open files too.
	share := max(1, min(maxRedirectConnections, a.Budget.Streams/16))
	a.Budget.Connections -= share
	a.Budget.Streams -= share
	go func() { a.Fail(server.Serve(netutil.LimitListener(plain, share))) }()
	a.OnStop(server.Close)

	// A stop does not wait for this, as a call to the authority cannot be cancelled.
	watching, cancel := context.WithCancel(context.WithoutCancel(ctx))
	a.OnStop(func() error {
		cancel()
		return nil
	})
	a.Metrics.Gauge("parlor_certificate_expiry_timestamp_seconds",
		"When the first automatic certificate expires, or 0 while one is missing.",
		func() int { return int(keeper.EarliestExpiry()) })
	keeper.Start(watching)
	return nil
}

func redirectTo(site url.URL) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		target := site
		target.Path = r.URL.Path
		target.RawPath = r.URL.RawPath
		target.RawQuery = r.URL.RawQuery
		http.Redirect(w, r, target.String(), http.StatusPermanentRedirect)
	})
}
