package web

import (
	"fmt"
	"net/http"
	"runtime/debug"

	"github.com/labstack/echo/v4"

	"parlor/domain"
)

// The slices are shared by every response, which saves allocating them each time.
var safetyHeaders = http.Header{
	// Firefox holds the icons' <use> against default-src, so that cannot be 'none'.
	"Content-Security-Policy": {"default-src 'self'; object-src 'none'; frame-src 'none'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"},
	"X-Content-Type-Options": {"nosniff"},
	// With no-referrer a browser posts forms with "Origin: null", and over plain
	// HTTP that header is all that tells our own pages from another site's.
	"Referrer-Policy": {"same-origin"},
	"Cache-Control":   {"no-store"},
}

// SetSafetyHeaders adds the headers that every response starts with.
func SetSafetyHeaders(h http.Header) {
	for name, values := range safetyHeaders {
		h[name] = values
	}
}

func (s *Site) refuseCrossSite(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if !s.isSameOrigin(c.Request()) {
			return domain.Refuse(domain.Forbidden, "refusal.crossSite")
		}
		return next(c)
	}
}

func (s *Site) isSameOrigin(r *http.Request) bool {
	if s.origins.Check(r) == nil {
		return true
	}
	// Without Sec-Fetch-Site, which older browsers do not send, Origin is compared with the host, which a proxy may have replaced.
	asAsked := &http.Request{Method: r.Method, URL: r.URL, Header: r.Header, Host: s.host(r)}
	return s.origins.Check(asAsked) == nil
}

// RecoverPanics turns a handler's panic into an error.
func RecoverPanics(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			cause := recover()
			switch cause {
			case nil:
			case http.ErrAbortHandler:
				panic(cause) // A handler wants its half-sent response cut off.
			default:
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		return next(c)
	}
}
