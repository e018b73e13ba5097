package http

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
)

const (
	rosterPageSize    = 25
	maxRosterPageSize = 1000
	// rehearsalBots make a game worth watching that ends within a minute.
	rehearsalBots = 4
)

func (s *Server) moderationRoutes() {
	type removeBody struct {
		PlayerID string `json:"playerId"`
		LinkID   string `json:"linkId"`
		Bots     bool   `json:"bots"`
	}
	type lockBody struct {
		Locked *bool `json:"locked"`
	}
	type namesBody struct {
		Generated bool     `json:"generatedNames"`
		DenyList  []string `json:"denyList"`
	}
	type botsBody struct {
		Count *int `json:"count"`
	}
	s.echo.GET(matchPath+"/players", s.listPlayers)
	s.echo.POST(matchPath+"/rename", s.rename)
	s.echo.POST(matchPath+"/remove", command(s, func(b removeBody) domain.Command {
		return match.Remove{Player: b.PlayerID, Link: b.LinkID, Bots: b.Bots}
	}))
	s.echo.POST(matchPath+"/lock", command(s, func(b lockBody) domain.Command {
		return match.Lock{Locked: b.Locked == nil || *b.Locked}
	}))
	s.echo.POST(matchPath+"/names", command(s, func(b namesBody) domain.Command {
		return match.RuleNames{Generated: b.Generated, DenyList: b.DenyList}
	}))
	s.echo.POST(matchPath+"/bots", command(s, func(b botsBody) domain.Command {
		if b.Count == nil {
			return match.FillWithBots{Count: rehearsalBots}
		}
		return match.FillWithBots{Count: *b.Count}
	}))
}

func (s *Server) listPlayers(c echo.Context) error {
	offset, err := number("offset", c.QueryParam("offset"), 0)
	if err != nil {
		return err
	}
	limit, err := number("limit", c.QueryParam("limit"), maxRosterPageSize)
	if err != nil {
		return err
	}
	var roster match.Roster
	err = readGame(s, c, func(game match.Game, viewer domain.Viewer) (err error) {
		roster, err = game.Base().Roster(viewer, c.QueryParam("search"), offset, min(limit, maxRosterPageSize))
		return err
	})
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, roster)
}

// rename gives the player the same new name in every match of the room.
func (s *Server) rename(c echo.Context) error {
	body, _, err := readJSON[struct {
		PlayerID string `json:"playerId"`
		Name     string `json:"name"`
	}](c)
	if err != nil {
		return err
	}
	cmd := match.Rename{Player: body.PlayerID, Name: body.Name}
	result := s.do(c, cmd)
	for _, event := range result.Events {
		if renamed, ok := event.(*match.PlayerRenamed); ok {
			cmd.Name = renamed.Name
		}
	}
	if result.Err == nil {
		result.Err = s.doInRoom(c, cmd)
	}
	return sendResult(c, result)
}
