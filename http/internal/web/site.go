// Package web is what every area of the site shares: reading requests, sending
// pages and errors, tokens, addresses and throttles. It knows no game.
package web

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/eventstore/engine"
	"parlor/http/hub"
	"parlor/projections"
	"parlor/projections/delivery"
	"parlor/projections/index"
	"parlor/projections/live"
	"parlor/projections/replay"
	"parlor/projections/stats"
	"parlor/templates"
)

// Config is what a server runs on.
type Config struct {
	Engine *engine.Engine
	Hub    *hub.Hub
	Stats  *stats.Projector
	Log    *slog.Logger
	// Listed is every game, even one that the operator has turned off.
	Listed projections.Games
	// Index finds matches and seasons.
	Index *index.Index
	// Views is what strangers see of games.
	Views *live.Views
	// Replays is the cache of decoded histories.
	Replays *replay.Library
	// Webhooks delivers to webhooks.
	Webhooks *delivery.Courier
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
	// SignIn is the providers that people may sign in with.
	SignIn SignIn
	// CleanUsernames holds new usernames against the built-in list of offensive words.
	CleanUsernames bool
	// GameOptions are the operator's choices for single games. Each game finds its own with OptionsOf.
	GameOptions []any
	// PrivateResults shows placeholders for the names and texts of a match, from an hour
	// after its end, to anyone without one of its tokens.
	PrivateResults bool
	Privacy        Privacy
}

// Site is what the handlers of every area embed.
type Site struct {
	*Config
	Identities
	Echo *echo.Echo
	// Games are those on offer, in the order in which pages list them.
	Games []Game
	// NewWebhookPanel is behind WebhookPanel.
	NewWebhookPanel func(c echo.Context, scope, api string) templates.Part

	routes       []Route
	origins      *http.CrossOriginProtection
	tokenGuesses *Throttle
}

// New returns a site without routes.
func New(cfg *Config, identities Identities) *Site {
	s := &Site{
		Config:       cfg,
		Echo:         echo.New(),
		Identities:   identities,
		origins:      http.NewCrossOriginProtection(),
		tokenGuesses: NewThrottle(wrongTokenBurst, wrongTokenEvery),
	}
	if cfg.BaseURL != nil {
		_ = s.origins.AddTrustedOrigin(cfg.BaseURL.Scheme + "://" + cfg.BaseURL.Host) // It is a parsed URL.
	}
	s.Echo.HTTPErrorHandler = s.sendError
	s.Echo.Use(RecoverPanics, s.refuseCrossSite, s.rememberLanguage)
	return s
}

// LiveRoutes adds the stream and the poll of the view at a path.
func (s *Site) LiveRoutes(path string, topic func(echo.Context) string, before ...echo.MiddlewareFunc) {
	s.Echo.GET(path+"/stream", func(c echo.Context) error {
		return s.Hub.Stream(c.Response().Writer, c.Request(), topic(c))
	}, before...)
	s.Echo.GET(path+"/poll", func(c echo.Context) error {
		return s.Hub.Poll(c.Response(), c.Request(), topic(c))
	}, before...)
}

// AwaitStats gives the statistics a moment to take in all that is committed.
func (s *Site) AwaitStats(c echo.Context) error {
	const patience = 3 * time.Second
	ctx, cancel := context.WithTimeout(Context(c), patience)
	defer cancel()
	return s.Stats.Wait(ctx)
}

// Context is the request's context.
func Context(c echo.Context) context.Context { return c.Request().Context() }
