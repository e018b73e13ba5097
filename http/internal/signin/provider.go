package signin

import (
	"cmp"
	"context"
	"crypto/cipher"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"parlor/domain"
	"parlor/http/config"
	"parlor/http/internal/web"
)

// Limits on the calls to one provider.
const (
	maxCalls      = 32
	callTimeout   = 10 * time.Second
	maxReplyBytes = 1 << 20
	maxRedirects  = 5
	// maxWait is how long a callback waits for its turn among maxCalls.
	maxWait = 15 * time.Second
	// discoverEvery is the least time between two tries to discover a provider.
	discoverEvery = 5 * time.Second

	// Addresses that send more refused codes than this share maxSuspectCalls.
	// They are not shut out, because a whole hall may be behind one.
	refusedCodeBurst = 100
	refusedCodeEvery = time.Second
	maxSuspectCalls  = 4
)

// provider is a service with its keys and its limits.
type provider struct {
	web.Provider
	attempts     cipher.AEAD
	proofs       cipher.AEAD
	client       *http.Client
	now          func() time.Time
	log          *slog.Logger
	logSometimes rate.Sometimes

	calls        *semaphore.Weighted
	suspectCalls *semaphore.Weighted
	refusedCodes *web.Throttle

	discover func(context.Context) (*service, error)
	// mu is held during discovery, so that a crowd causes one call.
	mu       sync.Mutex
	service  *service
	failedAt time.Time
	failure  error
}

func newProviders(cfg *config.Config) (providers []*provider) {
	in := cfg.SignIn
	now := cfg.Engine.Now
	client := &http.Client{
		Transport:     boundedTransport{cmp.Or(in.Transport, http.DefaultTransport)},
		Timeout:       callTimeout,
		CheckRedirect: checkRedirect,
	}
	add := func(about web.Provider, own config.OAuthClient, discover func(context.Context) (*service, error)) {
		if own.ID == "" {
			return
		}
		settings := fmt.Sprintf("%q %q %q %q", about.Issuer, own, in.Claims, cfg.AdminKey.Load())
		providers = append(providers, &provider{
			Provider:     about,
			discover:     discover,
			client:       client,
			now:          now,
			log:          cfg.Log,
			attempts:     newCipher("attempt", about.ID, settings),
			proofs:       newCipher("proof", about.ID, settings),
			calls:        semaphore.NewWeighted(maxCalls),
			suspectCalls: semaphore.NewWeighted(maxSuspectCalls),
			refusedCodes: web.NewThrottle(refusedCodeBurst, refusedCodeEvery),
			logSometimes: rate.Sometimes{First: 20, Interval: 10 * time.Second},
		})
	}
	// Strangers can register at many providers, and any of them can verify an email address.
	restricted := slices.ContainsFunc(in.Claims, func(claim config.Claim) bool { return claim.Name != "email_verified" })
	add(web.Provider{ID: "oidc", Title: in.Title, Issuer: in.Issuer, Own: restricted}, in.OIDC,
		func(ctx context.Context) (*service, error) { return discoverOpenID(ctx, in, now) })
	add(web.Provider{ID: "twitch", Title: "Twitch", Issuer: twitchIssuer}, in.Twitch,
		func(ctx context.Context) (*service, error) { return twitch(ctx, in.Twitch, now), nil })
	add(web.Provider{ID: "discord", Title: "Discord", Issuer: discordIssuer}, in.Discord,
		func(context.Context) (*service, error) { return discord(in.Discord), nil })
	return providers
}

// connect discovers the service when it is first needed.
func (p *provider) connect(ctx context.Context) (*service, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.service != nil {
		return p.service, nil
	}
	if p.now().Sub(p.failedAt).Abs() < discoverEvery {
		return nil, p.failure
	}
	found, err := p.discover(oidc.ClientContext(context.WithoutCancel(ctx), p.client))
	if err != nil {
		p.failedAt = p.now()
		if !isOutage(err) {
			err = fmt.Errorf("%w: %w", errSetup, err)
		}
		p.failure = p.explain(err)
		return nil, p.failure
	}
	p.service = found
	return found, nil
}

// identify asks the provider whose code this is, in its turn.
func (p *provider) identify(ctx context.Context, address, code, callback string, a attempt) (person, error) {
	service, err := p.connect(ctx)
	if err != nil {
		return person{}, err
	}
	queues := []*semaphore.Weighted{p.calls}
	if p.refusedCodes.Blocked(address, p.now()) {
		queues = []*semaphore.Weighted{p.suspectCalls, p.calls}
	}
	waiting, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	for _, queue := range queues {
		if queue.Acquire(waiting, 1) != nil {
			return person{}, domain.Refuse(domain.Unavailable, "refusal.signInsBusy")
		}
		defer queue.Release(1)
	}
	who, err := service.exchange(oidc.ClientContext(ctx, p.client), code, callback, a)
	if err != nil {
		refusal := p.explain(err)
		if domain.CodeOf(refusal) == domain.Forbidden {
			p.refusedCodes.Charge(address, p.now())
		}
		return person{}, refusal
	}
	return who, nil
}

// checkRedirect follows only a request without a secret, such as Nextcloud's discovery, and never out of HTTPS.
func checkRedirect(next *http.Request, via []*http.Request) error {
	first := via[0]
	public := first.Method == http.MethodGet && first.Header.Get("Authorization") == ""
	safe := next.URL.Scheme == "https" || first.URL.Scheme == "http" && next.URL.Hostname() == first.URL.Hostname()
	if !public || !safe || len(via) > maxRedirects {
		return http.ErrUseLastResponse
	}
	return nil
}

// boundedTransport limits the size of replies, and counts an overloaded provider as one that does not answer.
type boundedTransport struct{ next http.RoundTripper }

func (t boundedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	reply, err := t.next.RoundTrip(r)
	if err != nil {
		return nil, err
	}
	if reply.StatusCode >= http.StatusInternalServerError || reply.StatusCode == http.StatusTooManyRequests {
		return nil, errors.Join(errors.New(reply.Status), reply.Body.Close())
	}
	reply.Body = http.MaxBytesReader(nil, reply.Body, maxReplyBytes)
	return reply, nil
}
