package lobby

import (
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/oklog/ulid/v2"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

// A browser keeps one cookie for each room that it hosts, plays or projects,
// named by one of these prefixes and the room's id.
const (
	hostCookie   = "parlor_host_"
	seatCookie   = "parlor_seat_"
	screenCookie = "parlor_screen_"

	// maxRoomCookies bounds each prefix, to keep requests within proxies' limits.
	maxRoomCookies = 16
	// roomCookieLife outlasts a match that is planned a year ahead. Browsers allow no more.
	roomCookieLife = 400 * 24 * time.Hour
)

// Viewer is everything that a request shows for a match.
func (s *Matches) Viewer(c echo.Context) domain.Viewer {
	return s.ViewerOf(c, web.Tokens(c, hostCookie, seatCookie, screenCookie, moderatorCookie, stageCookie, web.AdminCookie))
}

// Reader is Viewer with the request's language, for a view or a move that may have a game's own
// words in it. Finding the language takes time, which a crowd's moves are spared.
func (s *Matches) Reader(c echo.Context) domain.Viewer {
	viewer := s.Viewer(c)
	viewer.Language = web.Language(c).Tag
	return viewer
}

// newToken is a token before its room is known. A request may name a room by its code or by any
// of its matches, so the token is completed only as its command is decided.
type newToken struct{ secret string }

func drawToken() newToken { return newToken{secret: rand.Text()} }

// in is the whole token. It starts with the room, so that a route without an id can find the match.
func (t newToken) in(room string) string { return room + "." + t.secret }

// command makes the command that hands the token out.
func (t newToken) command(build func(token string) domain.Command) domain.Command {
	return engine.Deferred(func(game match.Game) domain.Command { return build(t.in(game.Base().Room.ID())) })
}

// roomOf returns the room that a host's or a player's token belongs to.
func roomOf(token string) string {
	room, _, _ := strings.Cut(token, ".")
	return room
}

// roomToken returns the token that a request has for one room, or "".
func roomToken(c echo.Context, prefix, room string) string {
	for _, token := range web.Tokens(c, prefix) {
		if roomOf(token) == room {
			return token
		}
	}
	return ""
}

// setRoomCookie stores a room's token, and drops another room's if the browser then has too many.
func (s *Matches) setRoomCookie(c echo.Context, prefix, token string) {
	name := prefix + roomOf(token)
	web.Cookie{Name: name, Value: token, Path: "/", Life: roomCookieLife, Secure: s.LinksAreHTTPS(c)}.Set(c)
	var others []string
	for _, cookie := range c.Cookies() {
		if room, ok := strings.CutPrefix(cookie.Name, prefix); ok && cookie.Name != name && len(room) == ulid.EncodedSize {
			others = append(others, room)
		}
	}
	for _, room := range s.leastNeeded(c, others, len(others)+1-maxRoomCookies) {
		s.SetCookie(c, prefix+room, "")
	}
}

// leastNeeded picks so many rooms: first those whose game is over, and then the others, each oldest first.
func (s *Matches) leastNeeded(c echo.Context, rooms []string, count int) []string {
	if count <= 0 {
		return nil
	}
	slices.Sort(rooms) // ULIDs sort by age.
	// A request cannot cause more reads than a browser that follows the limit would, give or take a race.
	checked := min(len(rooms), 2*maxRoomCookies)
	var over, open []string
	for _, id := range rooms[:checked] {
		if s.isOver(c, id) {
			over = append(over, id)
		} else {
			open = append(open, id)
		}
	}
	return slices.Concat(over, open, rooms[checked:])[:count]
}

// isOver reports whether a room's latest match is known to have ended, or there is no such room.
func (s *Matches) isOver(c echo.Context, id string) bool {
	family, err := s.Engine.Log().Newest(web.Context(c), room.StreamID(id))
	if err != nil {
		return errors.Is(err, eventstore.ErrNotFound)
	}
	return family.Latest().Ending != ""
}
