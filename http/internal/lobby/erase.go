package lobby

import (
	"slices"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/web"
)

func (s *Lobby) eraseRoutes() []web.Route {
	return []web.Route{
		{
			Pattern: "POST " + MatchPath + "/erase",
			Access:  web.Host | web.Admin,
			Summary: "Erases names and texts for good",
			Description: "With `playerId`, that person's in every match of the room. Without it, all of this match's, which must be " +
				"over. A person's name leaves the disk with the last of their matches, and the room's own texts with its " +
				"latest.",
			Params:  web.MatchID,
			Handler: web.Read(s.erase).Takes(web.JSONBody(eraseBody{})),
		},
		{
			Pattern:     "POST " + MatchPath + "/take-down",
			Access:      web.Admin,
			Summary:     "Ends a room for good, and erases all its names, texts, links and pictures",
			Description: "A match that is on is cancelled, and the room cannot be played again.",
			Params:      web.RoomID,
			Handler:     web.Command(s.takeDown),
		},
	}
}

type eraseBody struct {
	// An id that is null or empty must not pass for the wish to erase everything.
	PlayerID web.Optional[string] `json:"playerId"`
	Room     bool                 `json:"room" doc:"Erase the room's earlier matches and rematches too"`
}

type eraseReply struct {
	// Matches no longer hold the texts, whether this request or an earlier one erased them.
	Matches []string `json:"matches" doc:"The matches that no longer hold the texts"`
}

// erase wipes a match's texts, a whole room's, or one person's throughout the room.
func (s *Lobby) erase(c echo.Context) (eraseReply, error) {
	body, raw, err := web.ReadJSON[eraseBody](c)
	if err != nil {
		return eraseReply{}, err
	}
	if err := body.PlayerID.NotNull("playerId"); err != nil {
		return eraseReply{}, err
	}
	if string(web.TrimBody(raw)) == "null" {
		return eraseReply{}, domain.Refuse(domain.Invalid, "api.bodyNotObject")
	}
	switch {
	case body.PlayerID.Given:
		player := body.PlayerID.Value
		return s.sendErasure(c, room.ErasePerson{Player: player}, func(r *room.Room) []string { return r.MatchesOf(r.Person(player)) })
	case body.Room:
		return s.sendErasure(c, room.EraseMatches{}, (*room.Room).Matches)
	}
	id := c.Param("id")
	return s.sendErasure(c, room.EraseMatches{Match: id}, func(*room.Room) []string { return []string{id} })
}

func (s *Lobby) takeDown(c echo.Context, _ struct{}) (eraseReply, error) {
	return s.sendErasure(c, match.TakeDown{}, (*room.Room).Matches)
}

// sendErasure answers with the matches that an erasure reaches, once the copies of its texts have gone too.
func (s *Lobby) sendErasure(c echo.Context, cmd domain.Command, reached func(*room.Room) []string) (eraseReply, error) {
	reply, err := changeRoom(s, c, cmd, func(game match.Game, _ []domain.Event) eraseReply {
		return eraseReply{Matches: slices.Clone(reached(game.Base().Room))}
	})
	if err != nil {
		return eraseReply{}, err
	}
	s.AwaitErasure(c)
	return reply, nil
}

// AwaitErasure waits a moment for the copies of texts that have just been erased to go too.
func (s *Lobby) AwaitErasure(c echo.Context) {
	if s.Webhooks != nil {
		_ = s.Webhooks.CatchUp(web.Context(c)) // It removes an erased room's webhooks, and tries again by itself.
	}
	// The statistics hold words too. If they are far behind, they follow by themselves.
	_ = s.AwaitStats(c)
}
