package lobby

import (
	"cmp"
	"context"
	"net/http"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore/engine"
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
	if err = cmp.Or(err, body.PlayerID.notNull("playerId")); err != nil {
		return err
	}
	if string(web.TrimBody(raw)) == "null" {
		return domain.Refuse(domain.Invalid, "the body must be a JSON object")
	}
	ctx, viewer := context.WithoutCancel(web.Context(c)), s.Viewer(c) // Half a room must not be left undone.
	var cmd match.Erase
	err = s.ReadMatch(ctx, Ref(c), viewer, func(v Visit) (err error) {
		if _, err = v.Game.Base().AsHost(viewer); err == nil && body.PlayerID.given {
			cmd, err = v.Game.Base().Erasure(body.PlayerID.value)
		}
		return err
	})
	ids := []string{c.Param("id")}
	if err == nil && (body.Room || body.PlayerID.given) {
		// The newest comes first, so a room that is still playing is refused whole.
		ids, err = s.roomMatches(ctx, c.Param("id"))
	}
	if err != nil {
		return err
	}
	reply := eraseReply{Matches: []string{}}
	for _, id := range ids {
		switch err := s.Engine.Do(ctx, engine.Request{To: engine.ID(id), Command: cmd, By: viewer}).Err; {
		case err == nil:
			s.Replays.Forget(id)
			reply.Matches = append(reply.Matches, id)
		case domain.CodeOf(err) == domain.Conflict && id != c.Param("id"):
			return domain.Refuse(domain.Conflict, "the room's latest game is still on; finish or cancel it before erasing the room")
		case domain.CodeOf(err) != domain.NotFound:
			return err
		}
	}
	if s.Webhooks != nil {
		_ = s.Webhooks.CatchUp(ctx) // It removes an erased room's webhooks, and tries again by itself.
	}
	// The statistics hold words too. If they are far behind, they follow by themselves.
	_ = s.AwaitStats(c)
	return c.JSON(http.StatusOK, reply)
}
