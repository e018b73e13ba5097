package undercover

import (
	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/domain/undercover"
	"parlor/eventstore/engine"
	"parlor/http/internal/lobby"
	"parlor/http/internal/web"
)

type nameBody struct {
	Name string `json:"name" jsonschema:"required"`
}

type playerBody struct {
	PlayerID string `json:"playerId" jsonschema:"required"`
}

type callBody struct {
	Turn     int    `json:"turn" jsonschema:"required" doc:"The view's turn. A stale one is 409, unless the request repeats what was done in it."`
	PlayerID string `json:"playerId"`
	Nobody   bool   `json:"nobody"`
}

// phoneRoutes are those of a game on one phone.
func (s *server) phoneRoutes() []web.Route {
	return []web.Route{
		{
			Pattern:     "POST " + lobby.MatchPath + "/add-player",
			Access:      web.Host,
			Summary:     "Seats a player by name, on one phone",
			Description: "A name that has a seat already is 409, so a retry seats nobody twice.",
			Params:      web.MatchID,
			Handler: lobby.Send(s.Matches, func(b nameBody) domain.Command {
				return undercover.AddPlayer{Name: b.Name}
			}),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/undo-tap",
			Access:      web.Host | web.Admin,
			Summary:     "Takes a name back from the phone that joined with its playerId",
			Description: "Between games. That phone's token ends, and the name keeps its score.",
			Params:      web.RoomID,
			Handler: lobby.Send(s.Matches, func(b playerBody) domain.Command {
				return room.UndoTap{Player: b.PlayerID}
			}),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/look",
			Access:      web.Host,
			Summary:     "Shows a player their word, on one phone",
			Description: "They hold the phone until /pass, and may ask again meanwhile. Any later look is counted in their seat's lookedAgain.",
			Params:      web.MatchID,
			Handler:     web.Command(s.look),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/pass",
			Access:      web.Host,
			Summary:     "Hides a player's word, on one phone",
			Description: "The view's passTo then names the next player, if any.",
			Params:      web.MatchID,
			Handler: lobby.Send(s.Matches, func(b playerBody) domain.Command {
				return undercover.Pass{Player: b.PlayerID}
			}),
		},
		{
			Pattern:     "POST " + lobby.MatchPath + "/call-vote",
			Access:      web.Host,
			Summary:     "Records a spoken vote, on one phone",
			Description: "Send either playerId or nobody. Everyone must have seen their word first.",
			Params:      web.MatchID,
			Handler: lobby.Send(s.Matches, func(b callBody) domain.Command {
				return undercover.Retriable{Move: undercover.CallVote{Turn: b.Turn, Player: b.PlayerID, Nobody: b.Nobody}}
			}),
		},
	}
}

// look is the only reply that holds a word of a game in progress on one phone.
func (s *server) look(c echo.Context, b playerBody) (undercover.Card, error) {
	viewer := s.Reader(c)
	look := engine.Request{To: lobby.Ref(c), Command: undercover.Look{Player: b.PlayerID}, By: viewer}
	return engine.Send(web.Context(c), s.Engine, look, func(game *undercover.Game, _ []domain.Event) undercover.Card {
		return game.Card(viewer, b.PlayerID)
	})
}
