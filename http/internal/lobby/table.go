package lobby

import (
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/web"
)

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
		Handler: web.Read(s.showTable),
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
