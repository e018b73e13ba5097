package web

import (
	"net/http"

	"github.com/labstack/echo/v4"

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
