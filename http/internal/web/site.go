// Package web is what every area of the site shares: reading requests, sending
// pages and errors, tokens, addresses and throttles. It knows no game.
package web

import (
	"context"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/http/config"
	"parlor/templates"
)

// WebhookPanel sets up the webhooks of a room or a topic, whose routes lie below
// api. It shows their secrets, so the caller checks who asks.
type WebhookPanel func(c echo.Context, scope, api string) templates.Part

// Site is what the handlers of every area embed.
type Site struct {
	*config.Config
	Identities
	WebhookPanel WebhookPanel

	gate         gate
	proxies      Proxies
	origins      *http.CrossOriginProtection
	tokenGuesses *Throttle

	// Pages have compressors of their own, which slow downloads cannot use up.
	pageCompressors     compressors
	downloadCompressors compressors
}

// New returns a site. A Router serves its routes.
func New(cfg *config.Config, identities Identities, webhooks WebhookPanel) *Site {
	s := &Site{
		Config:       cfg,
		Identities:   identities,
		WebhookPanel: webhooks,
		gate:         newGate(),
		proxies:      cfg.TrustedProxies,
		origins:      http.NewCrossOriginProtection(),
		tokenGuesses: NewThrottle(wrongTokenBurst, wrongTokenEvery),

		pageCompressors:     make(compressors, maxCompressing),
		downloadCompressors: make(compressors, maxCompressing),
	}
	if cfg.BaseURL != nil {
		_ = s.origins.AddTrustedOrigin(cfg.BaseURL.Scheme + "://" + cfg.BaseURL.Host) // It is a parsed URL.
	}
	return s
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
