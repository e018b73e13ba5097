package lobby

import (
	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
)

func (s *Lobby) rollRoutes() []web.Route {
	return []web.Route{
		{
			Pattern:     "POST " + MatchPath + "/roll-call",
			Access:      web.Host | web.Admin | web.Stage,
			Summary:     "Calls the roll, in the lobby",
			Description: "Only those who join or say that they are here from now on are dealt in, and count in the view's `players`.",
			Params:      web.MatchID,
			Handler:     s.SendPlain(match.CallRoll{}),
		},
		{
			Pattern: "POST " + MatchPath + "/here",
			Access:  web.Host | web.Admin | web.Player,
			Summary: "Says that a player is here, in the room's latest match",
			Description: "A player needs no body; the host names the player. After the start it makes someone who was absent a latecomer. " +
				"In Undercover it also ends their being away.",
			Params:  web.RoomID,
			Batched: true,
			Handler: web.Command(s.here),
		},
	}
}

type hereBody struct {
	PlayerID  string `json:"playerId"`
	Automatic bool   `json:"automatic" doc:"Marks what a page says by itself, which does not end being away in Undercover"`
}

type hereReply struct {
	OK   web.OK `json:"ok"`
	Late bool   `json:"late,omitempty" doc:"The player has missed the start"`
}

func (s *Lobby) here(c echo.Context, body hereBody) (hereReply, error) {
	viewer := s.Viewer(c)
	request := engine.Request{To: roomRef(c), By: viewer, Command: match.Here{Player: body.PlayerID, Automatic: body.Automatic}}
	return engine.Send(web.Context(c), s.Engine, request, func(game match.Game, _ []domain.Event) hereReply {
		seat, _, err := game.Base().Answering(body.PlayerID, viewer)
		return hereReply{OK: true, Late: err == nil && seat.Late}
	})
}
