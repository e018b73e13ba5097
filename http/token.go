package http

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/oklog/ulid/v2"

	"parlor/domain"
)

// A browser keeps one cookie for each room that it hosts, plays or projects,
// named by one of these prefixes and the room's id.
const (
	hostCookie   = "parlor_host_"
	seatCookie   = "parlor_seat_"
	screenCookie = "parlor_screen_"

	adminCookie   = "parlor_admin"
	hostingCookie = "parlor_hosting"

	cookieLife = 90 * 24 * time.Hour
	// maxRoomCookies bounds each prefix, to keep requests within proxies' limits.
	maxRoomCookies = 16
)

// newRoomToken makes a host's or a player's token. It starts with the room, so
// that a route without an id can find the match.
func newRoomToken(room string) string { return room + "." + rand.Text() }

func roomOf(token string) string {
	room, _, _ := strings.Cut(token, ".")
	return room
}

func bearer(c echo.Context) string {
	scheme, token, _ := strings.Cut(c.Request().Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// tokens returns the bearer token or, without one, the values of the cookies
// whose names start with any of the prefixes.
func tokens(c echo.Context, prefixes ...string) []string {
	if token := bearer(c); token != "" {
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

// roomToken returns the token that a request has for one room, or "".
func roomToken(c echo.Context, prefix, room string) string {
	for _, token := range tokens(c, prefix) {
		if roomOf(token) == room {
			return token
		}
	}
	return ""
}

// viewer is everything that a request shows for a match.
func (s *Server) viewer(c echo.Context) domain.Viewer {
	v := domain.Holder(tokens(c, hostCookie, seatCookie, screenCookie, adminCookie)...)
	v.Admin = s.shows(c, v, s.AdminKey)
	return v
}

// shows reports whether a viewer has a token that the operator chose. If that
// may be short, an address that keeps guessing is not told when it is right.
func (s *Server) shows(c echo.Context, v domain.Viewer, key domain.Key) bool {
	return key != "" && slices.Contains(v.Keys, key) && (!s.Guessable || !s.tokenGuesses.blocked(s.address(c), s.Engine.Now()))
}

// requireAdmin returns the viewer, or refuses anyone but the operator.
func (s *Server) requireAdmin(c echo.Context) (domain.Viewer, error) {
	v := s.viewer(c)
	if !v.Admin {
		return v, domain.Refuse(domain.Unauthorized, "that needs the operator's token")
	}
	return v, nil
}

// wrongToken counts a guess. Valid tokens are never held up by a neighbour's guesses.
func (s *Server) wrongToken(c echo.Context, refusal error) error {
	if s.tokenGuesses.charge(s.address(c), s.Engine.Now()) {
		return refusal
	}
	return domain.SlowDown(wrongTokenEvery, "too many wrong tokens have come from your address; wait a moment")
}

// setCookie stores a token where scripts cannot read it. An empty one signs out.
func (s *Server) setCookie(c echo.Context, name, token string) {
	cookie := &http.Cookie{ //nolint:gosec // Secure is set wherever it can be: plain HTTP on a LAN must work too.
		Name: name, Value: token, Path: "/", MaxAge: int(cookieLife.Seconds()),
		HttpOnly: true, Secure: s.secure(c), SameSite: http.SameSiteLaxMode,
	}
	if token == "" {
		cookie.MaxAge = -1
	}
	c.SetCookie(cookie)
}

// setRoomCookie stores a room's token, and drops those of the oldest rooms.
func (s *Server) setRoomCookie(c echo.Context, prefix, token string) {
	name := prefix + roomOf(token)
	s.setCookie(c, name, token)
	var others []string
	for _, cookie := range c.Cookies() {
		if room, ok := strings.CutPrefix(cookie.Name, prefix); ok && cookie.Name != name && len(room) == ulid.EncodedSize {
			others = append(others, cookie.Name)
		}
	}
	slices.Sort(others) // ULIDs sort by age.
	for _, old := range others[:max(0, len(others)+1-maxRoomCookies)] {
		s.setCookie(c, old, "")
	}
}

// linkToken returns the token in a link's query. Some mailers add their own
// parameters with a second question mark.
func linkToken(c echo.Context) string {
	token, _, _ := strings.Cut(c.QueryParam("token"), "?")
	return strings.TrimSpace(token)
}

// redirectWithoutToken takes a link's secret out of the address bar.
func redirectWithoutToken(c echo.Context) error {
	target := *c.Request().URL
	query := target.Query()
	query.Del("token")
	target.RawQuery = query.Encode()
	return c.Redirect(http.StatusSeeOther, target.RequestURI())
}
