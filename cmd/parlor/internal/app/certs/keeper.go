// Package certs gets and renews certificates with autocert. Left alone, that library lets any
// handshake start an order, and so spend the few failures that an authority allows in an hour.
package certs

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
	"golang.org/x/net/idna"
)

const (
	// checkEvery stays within Let's Encrypt's five failures an hour, at two for each try.
	checkEvery = 30 * time.Minute
	// unansweredRetry follows a try that did not reach the authority. For a minute autocert only repeats its failure.
	unansweredRetry = 2 * time.Minute
	// firstTryWait is how long a handshake just after the start waits for its certificate.
	firstTryWait = 8 * time.Second
	// maxRetries is for one request to the authority.
	maxRetries = 3
)

// Config is what a Keeper runs on.
type Config struct {
	// Domains are in lower-case ASCII.
	Domains   []string
	Email     string
	Directory string
	// Cache holds the certificates and the account.
	Cache autocert.Cache
	// MayOrder, if set, picks one of the keepers that share a cache to order a first certificate.
	MayOrder  func() bool
	Transport http.RoundTripper
	Log       *slog.Logger
}

// Keeper orders certificates on its own schedule, and gives handshakes those that it has.
type Keeper struct {
	manager  *autocert.Manager
	reasons  *reasonRecorder
	log      *slog.Logger
	domains  map[string]*status
	mayOrder func() bool
}

// status is how far one domain has come.
type status struct {
	// tried is closed after the first try.
	tried chan struct{}
	// expiry is in Unix seconds, and 0 until there is a certificate.
	expiry atomic.Int64
}

// NewKeeper calls nobody until Start.
func NewKeeper(cfg Config) *Keeper {
	k := &Keeper{
		reasons:  &reasonRecorder{next: cfg.Transport, byDomain: map[string][]string{}},
		log:      cfg.Log,
		domains:  map[string]*status{},
		mayOrder: cfg.MayOrder,
	}
	for _, domain := range cfg.Domains {
		k.domains[domain] = &status{tried: make(chan struct{})}
	}
	k.manager = &autocert.Manager{
		Prompt:     autocert.AcceptTOS,
		Email:      cfg.Email,
		HostPolicy: autocert.HostWhitelist(cfg.Domains...),
		Cache:      cfg.Cache,
		Client: &acme.Client{
			DirectoryURL: cfg.Directory,
			HTTPClient:   &http.Client{Transport: k.reasons},
			RetryBackoff: backoff,
		},
	}
	return k
}

// backoff gives up at a rate limit, where the library would wait in silence for as long as it is told.
func backoff(failures int, _ *http.Request, reply *http.Response) time.Duration {
	if failures > maxRetries || reply != nil && reply.StatusCode == http.StatusTooManyRequests {
		return 0
	}
	return time.Duration(failures) * time.Second
}

// HTTPHandler answers the authority's challenges, and passes on other requests.
func (k *Keeper) HTTPHandler(other http.Handler) http.Handler { return k.manager.HTTPHandler(other) }

// GetCertificate is for tls.Config. It never starts an order.
func (k *Keeper) GetCertificate(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	if slices.Equal(hello.SupportedProtos, []string{acme.ALPNProto}) {
		return k.manager.GetCertificate(hello)
	}
	domain, err := idna.Lookup.ToASCII(strings.TrimSuffix(hello.ServerName, "."))
	state := k.domains[domain]
	if err != nil || state == nil {
		return nil, fmt.Errorf("%q is not in --acme-domain", hello.ServerName)
	}
	select {
	case <-state.tried:
	case <-time.After(firstTryWait):
	}
	if state.expiry.Load() == 0 {
		return nil, fmt.Errorf("there is no certificate for %s yet", domain)
	}
	return k.get(domain)
}

// get orders the certificate if there is none, and sets its timer for renewal. It always asks for ECDSA,
// which browsers take, or a client that wants RSA would start an order of its own.
func (k *Keeper) get(domain string) (*tls.Certificate, error) {
	return k.manager.GetCertificate(&tls.ClientHelloInfo{
		ServerName:   domain,
		CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256},
	})
}

// EarliestExpiry is in Unix seconds, and 0 while a certificate is missing.
func (k *Keeper) EarliestExpiry() int64 {
	earliest := int64(math.MaxInt64)
	for _, state := range k.domains {
		earliest = min(earliest, state.expiry.Load())
	}
	return earliest
}

// Start asks for each certificate, and keeps checking it until ctx ends.
func (k *Keeper) Start(ctx context.Context) {
	for domain, state := range k.domains {
		go k.watch(ctx, domain, state)
	}
}

func (k *Keeper) watch(ctx context.Context, domain string, state *status) {
	markTried := sync.OnceFunc(func() { close(state.tried) })
	for k.awaitsAnother(ctx, domain) {
		select {
		case <-time.After(time.Second):
		case <-ctx.Done():
			return
		}
	}
	for {
		wait := k.check(domain, state)
		markTried()
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return
		}
	}
}

// awaitsAnother reports whether another keeper has yet to get the certificate. Orders at
// the same time would answer each other's challenges wrongly.
func (k *Keeper) awaitsAnother(ctx context.Context, domain string) bool {
	if k.mayOrder == nil || k.mayOrder() {
		return false
	}
	_, err := k.manager.Cache.Get(ctx, domain)
	return err != nil
}

// check logs what autocert keeps to itself, and returns how long to wait for the next check.
func (k *Keeper) check(domain string, state *status) time.Duration {
	got, err := k.get(domain)
	reason := k.reasons.take(domain)
	if err != nil {
		wait := checkEvery
		if reason == "" {
			reason = err.Error()
			if _, unanswered := errors.AsType[*url.Error](err); unanswered {
				wait = unansweredRetry
			}
		}
		k.log.Error("cannot get a certificate", "domain", domain, "error", reason, "nextTryIn", wait)
		return wait
	}
	leaf := got.Leaf
	isFirst := state.expiry.Swap(leaf.NotAfter.Unix()) == 0
	switch {
	case time.Until(leaf.NotAfter) < min(leaf.NotAfter.Sub(leaf.NotBefore)/6, 15*24*time.Hour):
		k.log.Warn("a certificate is overdue for renewal", "domain", domain, "expires", leaf.NotAfter, "error", reason)
	case isFirst:
		k.log.Info("the certificate is ready", "domain", domain, "expires", leaf.NotAfter)
	}
	return checkEvery
}
