package web

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
)

const (
	// AdminCookie holds the operator's token.
	AdminCookie   = "parlor_admin"
	hostingCookie = "parlor_hosting"

	// An address may send so many wrong tokens at once, and then one in each period.
	wrongTokenBurst = 100
	wrongTokenEvery = time.Second
)

// Bearer returns the token in the Authorization header, or "".
func Bearer(c echo.Context) string {
	scheme, token, _ := strings.Cut(c.Request().Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// Tokens returns the bearer token or, without one, the values of the cookies
// whose names start with any of the prefixes.
func Tokens(c echo.Context, prefixes ...string) []string {
	if token := Bearer(c); token != "" {
		return []string{token}
	}
	var values []string
	for _, cookie := range c.Cookies() {
		if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(cookie.Name, prefix) }) {
			values = append(values, cookie.Value)
		}
	}
	return values
}

// ViewerOf is whoever shows these tokens, who may be the operator.
func (s *Site) ViewerOf(c echo.Context, tokens []string) domain.Viewer {
	v := domain.Holder(tokens...)
	v.Admin = s.Shows(c, v, s.AdminKey.Load())
	v.Address = s.QuotaAddress(c)
	return v
}

// IsAdmin reports whether a request shows the operator's token.
func (s *Site) IsAdmin(c echo.Context) bool { return s.ViewerOf(c, Tokens(c, AdminCookie)).Admin }

// Shows reports whether a viewer has a token that the operator chose. If that
// may be short, an address that keeps guessing is not told when it is right.
func (s *Site) Shows(c echo.Context, v domain.Viewer, key domain.Key) bool {
	return key != "" && slices.Contains(v.Keys, key) && (!s.Guessable || !s.tokenGuesses.Blocked(s.Address(c), s.Engine.Now()))
}

// RequireAdmin returns the viewer, or refuses anyone but the operator.
func (s *Site) RequireAdmin(c echo.Context) (domain.Viewer, error) {
	v := s.ViewerOf(c, Tokens(c, AdminCookie))
	if !v.Admin {
		return v, domain.Refuse(domain.Unauthorized, "api.operatorTokenNeeded")
	}
	return v, nil
}

// WrongToken counts a guess. Valid tokens are never held up by a neighbour's guesses.
func (s *Site) WrongToken(c echo.Context, refusal error) error {
	if s.tokenGuesses.Charge(s.Address(c), s.Engine.Now()) {
		return refusal
	}
	if s.Guessable {
		s.tokenGuesses.ChargeAfter(s.Address(c), s.Engine.Now()) // Shows may have tried it before the allowance ran out.
	}
	return domain.SlowDown(wrongTokenEvery, "refusal.wrongTokenRate")
}

// LinkToken returns the token in a link's query. Some mailers add their own
// parameters with a second question mark.
func LinkToken(c echo.Context) string {
	token, _, _ := strings.Cut(c.QueryParam("token"), "?")
	return strings.TrimSpace(token)
}

// RedirectWithoutToken takes a link's secret out of the address bar.
func RedirectWithoutToken(c echo.Context) error {
	target := *c.Request().URL
	query := target.Query()
	query.Del("token")
	target.RawQuery = query.Encode()
	return c.Redirect(http.StatusSeeOther, target.RequestURI())
}
