package web

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// cookieLife is how long a browser keeps a token without a visit that renews it.
const cookieLife = 90 * 24 * time.Hour

// Cookie is one that scripts cannot read, and that other sites' forms do not send.
type Cookie struct {
	Name string
	// Value is empty to delete the cookie.
	Value string
	Path  string
	Life  time.Duration
	// Secure is set wherever it can be. Plain HTTP on a LAN must work too.
	Secure bool
}

// Set adds the cookie to a response.
func (k Cookie) Set(c echo.Context) {
	maxAge := int(k.Life.Seconds())
	if k.Value == "" {
		maxAge = -1
	}
	c.SetCookie(&http.Cookie{ //nolint:gosec // The caller knows whether it can be Secure.
		Name:     k.Name,
		Value:    k.Value,
		Path:     k.Path,
		MaxAge:   maxAge,
		HttpOnly: true,
		Secure:   k.Secure,
		SameSite: http.SameSiteLaxMode,
	})
}

// SetCookie stores a token for the whole site. An empty one signs out.
func (s *Site) SetCookie(c echo.Context, name, token string) {
	Cookie{Name: name, Value: token, Path: "/", Life: cookieLife, Secure: s.secure(c)}.Set(c)
}
