package undercover

import (
	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/undercover"
	"parlor/eventstore/engine"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
)

func (s *server) phoneRoutes() {
	type nameBody struct {
		Name string `json:"name"`
	}
	s.post("/add-player", lobby.Command(s.Lobby, func(b nameBody) domain.Command { return undercover.AddPlayer{Name: b.Name} }))
	s.post("/look", s.look)
	s.post("/pass", lobby.Command(s.Lobby, func(b playerBody) domain.Command { return undercover.Pass{Player: b.PlayerID} }))
	s.post("/call-vote", s.callVote)
}

// look is the only reply that holds a word of a game in progress on one phone.
func (s *server) look(c echo.Context) error {
	body, _, err := web.ReadJSON[playerBody](c)
	if err != nil {
		return err
	}
	viewer := s.Reader(c)
	return web.SendResult(c, s.Engine.Do(web.Context(c), engine.Request{
		To: lobby.Ref(c), Command: undercover.Look{Player: body.PlayerID}, By: viewer,
		Answer: func(game domain.Aggregate, _ []domain.Event) []byte {
			return web.Encode(game.(*undercover.Game).Card(viewer, body.PlayerID))
		},
	}))
}

func (s *server) callVote(c echo.Context) error {
	body, _, err := web.ReadJSON[struct {
		Turn     int    `json:"turn"`
		PlayerID string `json:"playerId"`
		Nobody   bool   `json:"nobody"`
	}](c)
	if err != nil {
		return err
	}
	return web.SendResult(c, s.Do(c, undercover.Retriable{Move: undercover.CallVote{Turn: body.Turn, Player: body.PlayerID, Nobody: body.Nobody}}))
}
