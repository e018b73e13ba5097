package web

import (
	"net/http"

	"github.com/labstack/echo/v4"
)

// Router serves a site's routes, and describes them in OpenAPI.
type Router struct {
	site   *Site
	echo   *echo.Echo
	routes []Route
}

// NewRouter returns a router without routes, whose pages have the games in their header.
func NewRouter(site *Site, games Games) *Router {
	e := echo.New()
	e.Renderer = layout{games: games}
	e.HTTPErrorHandler = site.sendError
	e.Use(RecoverPanics, site.refuseCrossSite, site.rememberLanguage)
	return &Router{site: site, echo: e}
}

// Mount serves routes, and keeps them for the OpenAPI document.
func (r *Router) Mount(routes []Route) {
	r.routes = append(r.routes, routes...)
	for _, route := range routes {
		if route.Handler.serve == nil {
			continue
		}
		method, path := route.methodAndPath()
		r.echo.Add(method, path, r.site.handlerOf(route))
	}
}

// ServeHTTP implements http.Handler.
func (r *Router) ServeHTTP(w http.ResponseWriter, req *http.Request) { r.echo.ServeHTTP(w, req) }

// Patterns lists the method and the path of every route that is served.
func (r *Router) Patterns() []string {
	var patterns []string
	for _, route := range r.routes {
		if route.Handler.serve != nil {
			patterns = append(patterns, route.Pattern)
		}
	}
	return patterns
}
