// Package http is Parlor's pages and API. Echo's types stay inside it.
package http

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
	"parlor/http/hub"
	"parlor/projections/analyst"
	"parlor/projections/live"
	"parlor/projections/replay"
	"parlor/projections/stats"
)

// Config is what a server runs on.
type Config struct {
	Engine *engine.Engine
	Hub    *hub.Hub
	Stats  *stats.Projector
	Log    *slog.Logger
	// Replays is the cache of decoded histories.
	Replays *replay.Library
	// BaseURL starts every link. Without it links follow each request's host.
	BaseURL *url.URL
	// LANURL is where phones on the same network can reach the server, if known.
	LANURL string
	// AdminKey is the hash of the operator's token. HostingKey, if set, is the
	// hash of the token that creating a match needs.
	AdminKey, HostingKey domain.Key
	// Guessable says that one of those two tokens is short.
	Guessable bool
	// TrustedProxies include the edges.
	TrustedProxies Proxies
}

// Server is the http.Handler of a Parlor origin.
type Server struct {
	Config
	echo         *echo.Echo
	origins      *http.CrossOriginProtection
	desk         *analyst.Desk
	codeGuesses  *throttle
	tokenGuesses *throttle
	creations    *throttle
	strangers    *ProxyWarning
	decks        *throttle
	lists        listGate
	doorman      doorman
}

// New builds the routes.
func New(cfg Config) *Server {
	s := &Server{
		Config: cfg, echo: echo.New(), origins: http.NewCrossOriginProtection(), desk: analyst.NewDesk(cfg.Stats, cfg.Log),
		codeGuesses:  newThrottle(wrongCodeBurst, wrongCodeEvery),
		tokenGuesses: newThrottle(wrongTokenBurst, wrongTokenEvery),
		creations:    newThrottle(creationBurst, creationEvery),
		strangers:    NewProxyWarning(cfg.TrustedProxies, cfg.Log),
		decks:        newThrottle(deckBurst, deckEvery),
		lists:        newListGate(),
		doorman:      newDoorman(),
	}
	if cfg.BaseURL != nil {
		_ = s.origins.AddTrustedOrigin(cfg.BaseURL.Scheme + "://" + cfg.BaseURL.Host) // It is a parsed URL.
	}
	s.echo.HTTPErrorHandler = s.sendError
	s.echo.Use(s.recoverPanics, s.refuseCrossSite)

	s.siteRoutes()
	s.signInRoutes()
	s.analystRoutes()
	s.matchRoutes()
	s.linkRoutes()
	s.joinRoutes()
	s.seatRoutes()
	s.controlRoutes()
	s.moderationRoutes()
	s.screenRoutes()
	s.ducksRoutes()
	s.prizeRoutes()
	s.adminRoutes()
	s.replayRoutes()
	s.eraseRoutes()
	s.undercoverRoutes()
	s.dataRoutes()
	s.democracyRoutes()
	return s
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	SetSafetyHeaders(w.Header())
	s.strangers.Check(r)
	if path := r.URL.Path; len(path) > 1 && strings.HasSuffix(path, "/") {
		r.URL.Path, r.URL.RawPath = strings.TrimSuffix(path, "/"), ""
	}
	// Link checkers send HEAD. net/http drops the body, as it knows the real method.
	if r.Method == http.MethodHead && !strings.HasSuffix(r.URL.Path, "/stream") {
		r = r.WithContext(r.Context())
		r.Method = http.MethodGet
	}
	s.echo.ServeHTTP(w, r)
}

// Route is a method and a path, with parameters written as :name.
type Route struct{ Method, Path string }

// Routes lists everything that the server answers.
func (s *Server) Routes() []Route {
	var routes []Route
	for _, r := range s.echo.Routes() {
		routes = append(routes, Route{r.Method, r.Path})
	}
	return routes
}

// Frames is the hub's source of frames on an origin.
func Frames(e *engine.Engine) func(context.Context, string) (live.Frame, error) {
	return func(ctx context.Context, topic string) (frame live.Frame, err error) {
		ref := engine.ID(topic)
		if topic == democracy.Alias {
			ref = engine.Alias(topic)
		}
		err = e.Read(ctx, ref, func(game domain.Game, now time.Time) error {
			view := game.View(domain.Viewer{}, now)
			if view.Mark().Topic != topic {
				return engine.ErrNoStream
			}
			frame, err = live.Encode(view, now)
			return err
		})
		return frame, err
	}
}

// liveRoutes adds the stream and the poll of the view at a path.
func (s *Server) liveRoutes(path string, topic func(echo.Context) string) {
	s.echo.GET(path+"/stream", func(c echo.Context) error {
		return s.Hub.Stream(c.Response().Writer, c.Request(), topic(c))
	})
	s.echo.GET(path+"/poll", func(c echo.Context) error {
		return s.Hub.Poll(c.Response(), c.Request(), topic(c))
	})
}

func contextOf(c echo.Context) context.Context { return c.Request().Context() }
