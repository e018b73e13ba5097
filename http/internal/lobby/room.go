package lobby

import (
	"cmp"
	"context"
	"slices"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/http/internal/web"
	"parlor/projections/index"
)

// shownOfRoom is how many of a room's matches a host's list has. Each replay
// links to the match before it.
const shownOfRoom = 5

// roomMatches lists the ids of a match and its rematches, earlier and later, newest first.
func (s *Lobby) roomMatches(ctx context.Context, id string) ([]string, error) {
	var room string
	err := s.ReadMatch(ctx, engine.ID(id), domain.Viewer{}, func(v Visit) error {
		room = v.Game.Base().Room()
		return nil
	})
	if err != nil {
		return nil, err
	}
	// The chain is read from each match's first event, so that no match is loaded for it.
	var ids []string
	for id, err = s.Engine.Log().Resolve(ctx, match.RoomAlias(room)); id != "" && err == nil; id, err = index.Previous(ctx, s.Engine.Log(), id) {
		ids = append(ids, id)
	}
	return ids, err
}

// doInRoom repeats a command in the other matches of the room. Those that it
// does not apply to, as when a player was not in them, are passed over.
func (s *Lobby) doInRoom(c echo.Context, cmd domain.Command) error {
	ctx := context.WithoutCancel(web.Context(c)) // Half a room must not be left undone.
	ids, err := s.roomMatches(ctx, c.Param("id"))
	for _, id := range ids {
		defer s.Replays.Forget(id) // A cached history may hold a name that has just been replaced.
		if id == c.Param("id") {
			continue
		}
		result := s.Engine.Do(ctx, engine.Request{To: engine.ID(id), Command: cmd, By: s.Viewer(c)})
		if code := domain.CodeOf(result.Err); result.Err != nil && (code == "" || code == domain.Unavailable) {
			return result.Err
		}
	}
	return err
}

// seatMove is the move of a seat that a command has led to, or nil.
func seatMove(result engine.Result) *room.SeatMoved {
	if len(result.Events) == 0 {
		return nil
	}
	moved, _ := result.Events[0].(*room.SeatMoved)
	return moved
}

// followMove repeats the move of a player's seat in the room's other matches. Loading a match can be
// costly, so it leaves out those from before the player came, and older cancelled ones, which have no result.
func (s *Lobby) followMove(c echo.Context, from engine.Ref, player string, cmd domain.Command) error {
	const alwaysFollow = 2                       // The newest matches, where pages are still open.
	ctx := context.WithoutCancel(web.Context(c)) // Half a room must not be left undone.
	var origin string
	err := s.ReadMatch(ctx, from, domain.Viewer{}, func(v Visit) error {
		origin = v.Game.Base().ID
		return nil
	})
	if err != nil {
		return err
	}
	ids, err := s.roomMatches(ctx, origin)
	if err != nil {
		return err
	}
	originAt := slices.Index(ids, origin)
	for i, id := range ids {
		stream, err := s.Engine.Log().Stream(ctx, id)
		if err != nil {
			return err
		}
		if i != originAt {
			if i >= alwaysFollow && stream.Ending == match.Cancelled {
				continue
			}
			err = s.Engine.Do(ctx, engine.Request{To: engine.ID(id), Command: cmd}).Err
			if err != nil && domain.CodeOf(err) != domain.NotFound {
				return err
			}
		}
		var carried bool
		err = s.ReadMatch(ctx, engine.ID(id), domain.Viewer{}, func(v Visit) error {
			seat := v.Game.Base().Seat(player)
			carried = seat != nil && seat.Carried
			return nil
		})
		if err != nil || i >= originAt && !carried {
			return err
		}
	}
	return nil
}

// Hosted lists the matches that a browser holds the host's token for, newest first.
func (s *Lobby) Hosted(c echo.Context) ([]index.Entry, error) {
	var own []index.Entry
	held := web.Tokens(c, hostCookie)
	for _, token := range held[:min(len(held), maxRoomCookies)] {
		ref, host := engine.Alias(match.RoomAlias(roomOf(token))), domain.Holder(token)
		for range shownOfRoom {
			var id, previous string
			err := s.ReadMatch(web.Context(c), ref, host, func(v Visit) error {
				id, previous = v.Game.Base().ID, v.Game.Base().Previous()
				_, err := v.Game.Base().AsHost(host)
				return err
			})
			if domain.CodeOf(err) != "" {
				break // A token that was replaced, or is from another data folder.
			} else if err != nil {
				return nil, err
			}
			entry, err := index.Get(web.Context(c), s.Engine.Log(), id)
			if err != nil {
				return nil, err
			}
			if own, ref = append(own, entry), engine.ID(previous); previous == "" {
				break
			}
		}
	}
	slices.SortStableFunc(own, func(a, b index.Entry) int { return cmp.Compare(b.OpenedAt.UnixMilli(), a.OpenedAt.UnixMilli()) })
	return own, nil
}
