package web

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"parlor/templates"
	"parlor/templates/locale"
)

const languageCookie = "parlor_lang"

// Language is the one that a request is answered in.
func Language(c echo.Context) *locale.Language { return languageOf(c.Request()) }

// languageOf asks ?lang=, then the cookie that remembers it, then the browser.
func languageOf(r *http.Request) *locale.Language {
	if l := locale.Match(r.URL.Query().Get("lang")); l != nil {
		return l
	}
	if cookie, err := r.Cookie(languageCookie); err == nil {
		return locale.Named(cookie.Value)
	}
	return locale.Named(r.Header.Get("Accept-Language"))
}

// Say words a message in the request's language.
func Say(c echo.Context, id string, values ...any) string { return Language(c).Say(id, values...) }

// inLanguage settles a page's language. One that the page brings, such as the
// host's on a projector, gives way to ?lang= alone.
func inLanguage(h http.Header, r *http.Request, page templates.Page) templates.Page {
	switch {
	case page.EnglishOnly:
		page.Language = locale.English.Tag
	case page.Language == "" || locale.Match(r.URL.Query().Get("lang")) != nil:
		page.Language = languageOf(r).Tag
	default:
		page.Language = locale.Named(page.Language).Tag
	}
	h.Set("Content-Language", page.Language)
	return page
}

// rememberLanguage keeps a page's ?lang= for later requests, even through a redirect.
func (s *Site) rememberLanguage(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		// A projector may share the host's browser, and must not change their language.
		if strings.Contains(c.QueryString(), "lang=") && !strings.HasPrefix(c.Path(), "/screen/") {
			if l := locale.Match(c.QueryParam("lang")); l != nil {
				s.SetCookie(c, languageCookie, l.Tag)
			}
		}
		return next(c)
	}
}
