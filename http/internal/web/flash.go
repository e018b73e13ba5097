package web

import (
	"encoding/base64"
	"encoding/json"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
)

// Every POST from a page ends in a redirect, so that a reload does not act again.

const (
	flashCookie = "parlor_flash"
	flashLife   = time.Minute
)

// SetFlash keeps a small value, such as a new link, for the page at a path to
// show once. The value must encode as JSON.
func (s *Site) SetFlash(c echo.Context, path string, value any) {
	s.sendFlash(c, path, base64.RawURLEncoding.EncodeToString(Encode(value)))
}

// TakeFlash reads what SetFlash kept for this page into a pointer, and reports
// whether there was anything.
func (s *Site) TakeFlash(c echo.Context, into any) bool {
	cookie, err := c.Cookie(flashCookie)
	if err != nil {
		return false
	}
	s.sendFlash(c, c.Request().URL.Path, "")
	data, err := base64.RawURLEncoding.DecodeString(cookie.Value)
	return err == nil && json.Unmarshal(data, into) == nil
}

func (s *Site) sendFlash(c echo.Context, path, value string) {
	Cookie{Name: flashCookie, Value: value, Path: path, Life: flashLife, Secure: s.secure(c)}.Set(c)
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
