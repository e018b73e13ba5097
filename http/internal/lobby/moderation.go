package lobby

import (
	"cmp"
	"net/http"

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

func (s *Lobby) moderationRoutes() {
	type removeBody struct {
		PlayerID string `json:"playerId"`
		LinkID   string `json:"linkId"`
		Bots     bool   `json:"bots"`
	}
	type restoreBody struct {
		PlayerID string `json:"playerId"`
	}
	type botsBody struct {
		Count *int `json:"count"`
	}
	s.Echo.GET(MatchPath+"/players", s.listPlayers)
	s.Echo.POST(MatchPath+"/restore", Command(s, func(b restoreBody) domain.Command { return room.Restore{Player: b.PlayerID} }))
	s.Echo.POST(MatchPath+"/remove", Command(s, func(b removeBody) domain.Command {
		return room.Remove{Player: b.PlayerID, Link: b.LinkID, Bots: b.Bots}
	}))
	s.Echo.POST(MatchPath+"/lock", s.lock)
	s.Echo.POST(MatchPath+"/bots", Command(s, func(b botsBody) domain.Command {
		if b.Count == nil {
			return room.FillWithBots{Count: match.RehearsalBots}
		}
		return room.FillWithBots{Count: *b.Count}
	}))
}

func (s *Lobby) listPlayers(c echo.Context) error {
	offset, err := web.Number("offset", c.QueryParam("offset"), 0)
	if err != nil {
		return err
	}
	limit, err := web.Number("limit", c.QueryParam("limit"), maxRosterPageSize)
	if err != nil {
		return err
	}
	var roster match.Roster
	err = ReadGame(s, c, func(game match.Game, viewer domain.Viewer) error {
		moderator, err := game.Base().Room.AsModerator(viewer)
		if err != nil {
			return err
		}
		roster = game.Base().Roster(moderator, c.QueryParam("search"), offset, min(limit, maxRosterPageSize))
		return nil
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, roster)
}

func (s *Lobby) lock(c echo.Context) error {
	body, _, err := web.ReadJSON[struct {
		Locked optional[bool] `json:"locked"`
	}](c)
	if err = cmp.Or(err, body.Locked.notNull("locked")); err != nil {
		return err
	}
	return web.SendResult(c, s.Do(c, room.Lock{Locked: !body.Locked.given || body.Locked.value}))
}
