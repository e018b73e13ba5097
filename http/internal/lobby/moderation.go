package lobby

import (
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/web"
)

const (
	rosterPageSize    = 25
	maxRosterPageSize = 1000
)

func (s *Lobby) moderationRoutes() []web.Route {
	return []web.Route{
		{
			Pattern:     "GET " + MatchPath + "/players",
			Access:      web.Host | web.Admin | web.Moderator,
			Summary:     "Lists the seats, newest first and at most 1,000 at a time",
			Description: "Each person is listed once. The room's latest match also lists those who were removed in an earlier one.",
			Params:      web.MatchID,
			Query:       rosterQuery{},
			Handler:     web.Read(s.listPlayers).Compressed(),
		},
		{
			Pattern:     "POST " + MatchPath + "/remove",
			Access:      web.Host | web.Admin | web.Moderator,
			Summary:     "Removes one player, all who came by one link, or all bots",
			Description: "It holds for the latest match and later ones. After a finish the standings stay as they are.",
			Params:      web.RoomID,
			Handler:     Send(s.Matches, removeBody.command),
		},
		{
			Pattern:     "POST " + MatchPath + "/restore",
			Access:      web.Host | web.Admin | web.Moderator,
			Summary:     "Lets a removed person back into the room",
			Description: "It works at any time. In a running match they are a latecomer.",
			Params:      web.RoomID,
			Handler:     Send(s.Matches, restoreBody.command),
		},
		{
			Pattern: "POST " + MatchPath + "/lock",
			Access:  web.Host | web.Admin | web.Moderator,
			Summary: "Stops joins, or allows them again",
			Params:  web.RoomID,
			Handler: web.Command(s.lock),
		},
		{
			Pattern: "POST " + MatchPath + "/bots",
			Access:  web.Host | web.Admin,
			Summary: "Adds rehearsal bots until the lobby has this many",
			Params:  web.RoomID,
			Handler: Send(s.Matches, botsBody.command),
		},
	}
}

type removeBody struct {
	PlayerID string `json:"playerId"`
	LinkID   string `json:"linkId"`
	Bots     bool   `json:"bots"`
}

func (b removeBody) command() domain.Command {
	return room.Remove{Player: b.PlayerID, Link: b.LinkID, Bots: b.Bots}
}

type restoreBody struct {
	PlayerID string `json:"playerId" jsonschema:"required"`
}

func (b restoreBody) command() domain.Command { return room.Restore{Player: b.PlayerID} }

type botsBody struct {
	Count *int `json:"count" jsonschema:"maximum=200" doc:"Without it, 4"`
}

func (b botsBody) command() domain.Command {
	if b.Count == nil {
		return room.FillWithBots{Count: match.RehearsalBots}
	}
	return room.FillWithBots{Count: *b.Count}
}

type rosterQuery struct {
	Search string `json:"search"`
	web.PagerQuery
}

func (s *Lobby) listPlayers(c echo.Context) (match.Roster, error) {
	pager, err := web.ReadLimitedPager(c, maxRosterPageSize)
	if err != nil {
		return match.Roster{}, err
	}
	viewer := s.Viewer(c)
	return readBase(s, c, Ref(c), func(m *match.Match, _ time.Time) (match.Roster, error) {
		moderator, err := m.Room.AsModerator(viewer)
		if err != nil {
			return match.Roster{}, err
		}
		return m.Roster(moderator, c.QueryParam("search"), pager.Offset, pager.Size), nil
	})
}

type lockBody struct {
	Locked web.Optional[bool] `json:"locked" doc:"Without it, true"`
}

func (s *Lobby) lock(c echo.Context, body lockBody) (web.Done, error) {
	if err := body.Locked.NotNull("locked"); err != nil {
		return web.Done{}, err
	}
	return web.DoneOf(s.Do(c, room.Lock{Locked: !body.Locked.Given || body.Locked.Value}))
}
