package web

import (
	"encoding/base64"
	"encoding/json"
	"net/http"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
)

// Every POST from a page ends in a redirect, so that a reload does not act again.

const (
	flashCookie  = "parlor_flash"
	flashSeconds = 60
)

// SetFlash keeps a small value, such as a new link, for the page at a path to
// show once. The value must encode as JSON.
func (s *Site) SetFlash(c echo.Context, path string, value any) {
	s.sendFlash(c, path, base64.RawURLEncoding.EncodeToString(Encode(value)), flashSeconds)
}

// TakeFlash reads what SetFlash kept for this page into a pointer, and reports
// whether there was anything.
func (s *Site) TakeFlash(c echo.Context, into any) bool {
	cookie, err := c.Cookie(flashCookie)
	if err != nil {
		return false
	}
	s.sendFlash(c, c.Request().URL.Path, "", -1)
	data, err := base64.RawURLEncoding.DecodeString(cookie.Value)
	return err == nil && json.Unmarshal(data, into) == nil
}

func (s *Site) sendFlash(c echo.Context, path, value string, maxAge int) {
	c.SetCookie(&http.Cookie{ //nolint:gosec // Secure is set wherever it can be.
		Name: flashCookie, Value: value, Path: path, MaxAge: maxAge,
		HttpOnly: true, Secure: s.secure(c), SameSite: http.SameSiteLaxMode,
	})
}

// LocalPath returns the page that a visitor asked to come back to, or the
// fallback if that is missing or would leave the site.
func LocalPath(to, fallback string) string {
	// Browsers read a backslash as a slash, and Parse refuses the control characters that they drop.
	if _, err := url.Parse(to); err != nil || !strings.HasPrefix(to, "/") || strings.HasPrefix(to, "//") || strings.Contains(to, `\`) {
		return fallback
	}
	return to
}
