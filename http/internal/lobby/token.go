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

type tokenReply struct {
	Token   string `json:"token" doc:"The host's token"`
	Control string `json:"control" doc:"The control page; it signs its visitor in as the host"`
}

func controlURL(base, id, token string) string { return base + "/control/" + id + "?token=" + token }

type rotateBody struct {
	Keep bool `json:"keep" doc:"Replaces only the token, and keeps everything else"`
}

type rotateReply struct {
	tokenReply
	Screen  string `json:"screen" doc:"The projector page"`
	JoinAll string `json:"joinAll,omitempty" doc:"Absent, as is the code, if the host had revoked it"`
	Code    string `json:"code,omitempty"`
}

// rotateToken honours an Idempotency-Key, because a host who lost its reply
// would have no working token left.
func (s *Lobby) rotateToken(c echo.Context, body rotateBody, raw []byte) (rotateReply, error) {
	token := drawToken()
	viewer := s.Viewer(c)
	key, err := web.IdempotencyKey(c, viewer, raw)
	if err != nil {
		return rotateReply{}, err
	}
	cmd := token.command(func(token string) domain.Command {
		return room.RotateToken{HostKey: domain.KeyOf(token), Keep: body.Keep}
	})
	request := engine.Request{To: roomRef(c), Command: cmd, By: viewer, IdempotencyKey: key}
	reply, err := engine.Send(web.Context(c), s.Engine, request, answerRotation(s.Base(c), c.Param("id"), token))
	if err != nil {
		return rotateReply{}, err
	}
	if s.Webhooks != nil {
		_ = s.Webhooks.CatchUp(web.Context(c)) // Only to erase the webhooks before the reply: none posts after the reset.
	}
	if web.Bearer(c) == "" {
		s.setRoomCookie(c, hostCookie, reply.Token) // For a repeat this is the first request's token, not the fresh one.
	}
	return reply, nil
}

func answerRotation(base, id string, drawn newToken) func(match.Game, []domain.Event) rotateReply {
	return func(game match.Game, _ []domain.Event) rotateReply {
		r := game.Base().Room
		token := drawn.in(r.ID())
		host, _ := r.AsHost(domain.Holder(token)) // The command has just made it the host's.
		reply := rotateReply{
			tokenReply: tokenReply{Token: token, Control: controlURL(base, id, token)},
			Screen:     screenURL(base, id, host),
		}
		if all := r.JoinAll(room.Who{Host: true}); all.Secret != "" {
			reply.JoinAll = linkURL(base, r.ID(), all.Secret)
			reply.Code = all.Code
		}
		return reply
	}
}
