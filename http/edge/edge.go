// Package edge is a stateless node in front of an origin. It holds streams,
// serves polls, assets and logos, and passes everything else on: joins and moves in batches.
package edge

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync"

	"parlor/domain"
	"parlor/http/hub"
	"parlor/http/internal/web"
	"parlor/projections/relay"
	"parlor/templates"
)

// Config is what an edge runs on.
type Config struct {
	Origin *url.URL
	// OriginConnections is the most that the edge may open.
	OriginConnections int
	Relay             *relay.Subscriber
	// Hub sets the hub's clock and limits. Its Now is required.
	Hub            hub.Config
	TrustedProxies web.Proxies
	Log            *slog.Logger
	// Dial, if set, makes every connection to the origin.
	Dial func(ctx context.Context, network, addr string) (net.Conn, error)
	// CutOff, if set, reports that the origin may be going on without this edge. Its streams then end at once.
	CutOff func() bool
}

// Edge is the http.Handler of an edge.
type Edge struct {
	cfg          Config
	hub          *hub.Hub
	origin       *origin
	fetcher      *fetcher
	looks        *lookCache
	proxy        http.Handler
	batched      batchedRoutes
	proxyWarning *web.ProxyWarning
	following    sync.WaitGroup
}

// New starts an edge. Neither the origin nor NATS needs to be there yet.
func New(cfg Config) *Edge {
	e := &Edge{
		cfg:          cfg,
		origin:       newOrigin(cfg, rand.Text()),
		proxyWarning: web.NewProxyWarning(cfg.TrustedProxies, cfg.Log),
	}
	e.fetcher = newFetcher(e.origin.frame)
	e.looks = newLookCache(e.origin)
	e.proxy = e.newProxy()
	cfg.Hub.Source = e.fetcher.fresh
	cfg.Hub.Watch = e.watch
	cfg.Hub.Lagging = true
	e.hub = hub.New(cfg.Hub)
	return e
}

// Hub holds the edge's streams.
func (e *Edge) Hub() *hub.Hub { return e.hub }

// Fetches is how often the origin has been asked for a view.
func (e *Edge) Fetches() int64 { return e.origin.fetches.Load() }

// Close ends every stream and subscription.
func (e *Edge) Close() {
	e.hub.Close()
	e.origin.close()
	e.following.Wait()
}

// ServeHTTP implements http.Handler.
func (e *Edge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.proxyWarning.Check(r)
	if slices.Contains(r.Header.Values(web.EdgeHeader), e.origin.edgeID) {
		e.origin.warnUnreachable(errors.New("--origin leads back to this edge"))
		refuse(w, r, errOriginUnreachable)
		return
	}
	// The origin would take a visitor's batch for this edge's own, and believe the addresses in it.
	if asksForBatch(r) {
		refuse(w, r, domain.Refuse(domain.NotFound, "refusal.noSuchAddress"))
		return
	}
	answer := e.route(r)
	if answer == nil {
		e.proxy.ServeHTTP(w, r)
		return
	}
	web.SetSafetyHeaders(w.Header())
	if err := answer(w); err != nil {
		refuse(w, r, err)
	}
}

// route returns how the edge answers a request, or nil to leave it to the origin.
func (e *Edge) route(r *http.Request) func(http.ResponseWriter) error {
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		return nil
	}
	dir, name := path.Split(strings.TrimSuffix(r.URL.Path, "/"))
	topic := topicAt(dir)
	switch {
	case topic != "" && name == "stream" && r.Method == http.MethodGet:
		return func(w http.ResponseWriter) error { return e.hub.Stream(w, r, topic) }
	case topic != "" && name == "poll":
		return func(w http.ResponseWriter) error {
			f, err := e.fetcher.paced(r.Context(), topic)
			if err != nil {
				return err
			}
			e.hub.Answer(w, r, f)
			return nil
		}
	// An asset's URL includes the build. If the origin runs another build, its assets do
	// not match here and are proxied.
	case strings.HasPrefix(r.URL.Path, templates.AssetURL("")):
		return func(w http.ResponseWriter) error {
			templates.Assets().ServeHTTP(w, r)
			return nil
		}
	case lookPath.MatchString(r.URL.Path):
		if file := e.looks.get(r.URL.Path); file != nil {
			return file.write
		}
	case dir+name == "/healthz":
		return func(w http.ResponseWriter) error {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(`{"ok":true}`)) // A client that has gone needs no answer.
			return nil
		}
	}
	return nil
}

// RefuseUnreachable answers as an edge does whose origin is away.
func RefuseUnreachable(w http.ResponseWriter, r *http.Request) { refuse(w, r, errOriginUnreachable) }

func refuse(w http.ResponseWriter, r *http.Request, err error) {
	refusal, ok := errors.AsType[*domain.Refusal](err)
	if !ok {
		refusal = errOriginUnreachable
	}
	web.SetSafetyHeaders(w.Header())
	web.Refuse(w, r, refusal)
}
