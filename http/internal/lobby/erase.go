package lobby

import (
	"cmp"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/http/internal/web"
)

func (s *Lobby) eraseRoutes() { s.Echo.POST(MatchPath+"/erase", s.erase) }

type eraseBody struct {
	// An id that is null or empty must not pass for the wish to erase everything.
	PlayerID optional[string] `json:"playerId"`
	Room     bool             `json:"room"`
}

type eraseReply struct {
	// Matches no longer hold the texts, whether this request or an earlier one erased them.
	Matches []string `json:"matches"`
}

// erase wipes a match's texts, a whole room's, or one person's throughout the room.
func (s *Lobby) erase(c echo.Context) error {
	body, raw, err := web.ReadJSON[eraseBody](c)
	if err := cmp.Or(err, body.PlayerID.notNull("playerId")); err != nil {
		return err
	}
	if string(web.TrimBody(raw)) == "null" {
		return domain.Refuse(domain.Invalid, "api.bodyNotObject")
	}
	switch {
	case body.PlayerID.given:
		player := body.PlayerID.value
		return s.sendErasure(c, room.ErasePerson{Player: player}, func(r *room.Room) []string { return r.MatchesOf(r.Person(player)) })
	case body.Room:
		return s.sendErasure(c, room.EraseMatches{}, (*room.Room).Matches)
	}
	id := c.Param("id")
	return s.sendErasure(c, room.EraseMatches{Match: id}, func(*room.Room) []string { return []string{id} })
}

// sendErasure answers with the matches that an erasure reaches, once the copies of its texts have gone too.
func (s *Lobby) sendErasure(c echo.Context, cmd room.Command, reached func(*room.Room) []string) error {
	result := s.changeRoom(c, cmd, func(m *match.Match, _ []domain.Event) []byte {
		return web.Encode(eraseReply{Matches: reached(m.Room)})
	})
	if result.Err != nil {
		return result.Err
	}
	if s.Webhooks != nil {
		_ = s.Webhooks.CatchUp(web.Context(c)) // It removes an erased room's webhooks, and tries again by itself.
	}
	// The statistics hold words too. If they are far behind, they follow by themselves.
	_ = s.AwaitStats(c)
	return web.SendResult(c, result)
}
