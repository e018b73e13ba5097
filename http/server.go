// Package http is Parlor's pages and API. Each area has a package under
// internal, and Echo's types stay inside them.
package http

import (
	"net/http"
	"strings"

	"parlor/http/config"
	"parlor/http/games"
	"parlor/http/internal/admin"
	"parlor/http/internal/analyst"
	"parlor/http/internal/lobby"
	"parlor/http/internal/lobby/guestimport"
	"parlor/http/internal/lobby/report"
	"parlor/http/internal/privacy"
	"parlor/http/internal/signin"
	"parlor/http/internal/web"
	"parlor/http/internal/webhook"
)

// Server is the http.Handler of a Parlor origin.
type Server struct {
	config.Config
	router    *web.Router
	games     web.Games
	untrusted *web.ProxyWarning
}

// New builds the routes.
func New(cfg config.Config) *Server {
	s := &Server{Config: cfg, untrusted: web.NewProxyWarning(cfg.TrustedProxies, cfg.Log)}
	providers := signin.NewProviders(&s.Config)
	site := web.New(&s.Config, providers.Identities(), webhook.Panel(&s.Config))
	matches := lobby.NewMatches(site)
	shared := lobby.New(matches, games.New(matches))
	hooks := webhook.New(site, matches.Viewer)

	router := web.NewRouter(site, shared.Games)
	for _, game := range shared.Games {
		router.Mount(game.Routes)
		if games.All.IsTopic(game.Kind) && game.Path != "" {
			cfg.Webhooks.Offer(game.Kind)
			router.Mount(hooks.TopicRoutes(game.Kind))
		}
	}
	router.Mount(hooks.MatchRoutes())
	router.Mount(site.OperatorRoutes())
	router.Mount(signin.New(site, providers).Routes())
	router.Mount(shared.Routes())
	router.Mount(guestimport.Routes(matches))
	router.Mount(report.Routes(matches))
	router.Mount(admin.New(shared).Routes())
	router.Mount(analyst.New(site, shared.Games).Routes())
	router.Mount(privacy.Routes(site, shared.Games))
	router.Mount(serverRoutes(router))

	s.router = router
	s.games = shared.Games
	return s
}

// ServeHTTP implements http.Handler.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	web.SetSafetyHeaders(w.Header())
	s.untrusted.Check(r)
	if path := r.URL.Path; len(path) > 1 && strings.HasSuffix(path, "/") {
		r.URL.Path = strings.TrimSuffix(path, "/")
		r.URL.RawPath = ""
	}
	// Link checkers send HEAD. net/http drops the body, as it knows the real method.
	if r.Method == http.MethodHead && !strings.HasSuffix(r.URL.Path, "/stream") {
		r = r.WithContext(r.Context())
		r.Method = http.MethodGet
	}
	s.router.ServeHTTP(w, r)
}

// Route is a method and a path, with parameters written as :name.
type Route struct {
	Method string
	Path   string
	// Game is the game whose own route this is, and empty for a shared one.
	Game string
}

// Routes lists everything that the server answers.
func (s *Server) Routes() []Route {
	gameOf := map[string]string{}
	for _, game := range s.games {
		for _, route := range game.Routes {
			gameOf[route.Pattern] = game.Kind
		}
	}
	var routes []Route
	for _, pattern := range s.router.Patterns() {
		method, path, _ := strings.Cut(pattern, " ")
		routes = append(routes, Route{Method: method, Path: path, Game: gameOf[pattern]})
	}
	return routes
}
