package lobby

import (
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

// roomRef is the latest match of the room that the match in the path belongs to.
func roomRef(c echo.Context) engine.Ref { return engine.Latest(c.Param("id")) }

// readBase is readVisit for a caller that needs no view.
func readBase[T any](s *Lobby, c echo.Context, ref engine.Ref, read func(*match.Match, time.Time) (T, error)) (T, error) {
	return engine.Read(web.Context(c), s.Engine, ref, func(game match.Game, now time.Time) (T, error) {
		return read(game.Base(), now)
	})
}

// readAsHost lends the room in the path to its host or the admin, and refuses anyone else.
func readAsHost[T any](s *Lobby, c echo.Context, read func(*room.Room, room.Host) (T, error)) (T, error) {
	viewer := s.Viewer(c)
	return readBase(s, c, roomRef(c), func(m *match.Match, _ time.Time) (T, error) {
		host, err := m.Room.AsHost(viewer)
		if err != nil {
			var none T
			return none, err
		}
		return read(m.Room, host)
	})
}

// requireHost refuses anyone who does not run a room, before work that a stranger must not cause.
func (s *Lobby) requireHost(c echo.Context, ref engine.Ref) error {
	viewer := s.Viewer(c)
	_, err := readBase(s, c, ref, func(m *match.Match, _ time.Time) (room.Host, error) { return m.Room.AsHost(viewer) })
	return err
}

// guardHost refuses anyone who does not run the room in the path.
func (s *Lobby) guardHost(c echo.Context) error { return s.requireHost(c, roomRef(c)) }

// changeRoom sends a command to the room in the path. Answer makes the reply from its latest match.
func changeRoom[T any](s *Lobby, c echo.Context, cmd domain.Command, answer func(match.Game, []domain.Event) T) (T, error) {
	request := engine.Request{To: roomRef(c), Command: cmd, By: s.Viewer(c)}
	return engine.Send(web.Context(c), s.Engine, request, answer)
}

// maxTableRows is the most rows of a room's table on one page.
const maxTableRows = 1000

func (s *Lobby) tableRoutes() []web.Route {
	return []web.Route{{
		Pattern: "GET " + MatchPath + "/table",
		Access:  web.Host | web.Admin | web.Moderator | web.Stage | web.Player | web.Screen,
		Summary: "Lists each person's record in the room, by wins and then points",
		Description: "The host and the admin see everyone, up to 1,000 on a page. Any other token of the room sees the top ten, " +
			"and a player their own row too.",
		Params:  web.RoomID,
		Query:   web.PagerQuery{},
		Handler: web.Read(s.showTable).Compressed(),
	}}
}

func (s *Lobby) showTable(c echo.Context) (room.Table, error) {
	pager, err := web.ReadLimitedPager(c, maxTableRows)
	if err != nil {
		return room.Table{}, err
	}
	viewer := s.Viewer(c)
	return readBase(s, c, roomRef(c), func(m *match.Match, _ time.Time) (room.Table, error) {
		return m.Room.Table(viewer, pager.Offset, pager.Size)
	})
}
