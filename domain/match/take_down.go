package match

import (
	"slices"

	"parlor/domain"
	"parlor/domain/room"
)

// TakeDown ends a room for good, in one commit. Only the admin may send it, to the room's latest match.
//
// It erases every match, since what is not stored cannot show by any route, and an erased room cannot be played again.
type TakeDown struct{ domain.IsCommand }

func (m *Match) takeDown(env domain.Env) ([]domain.Event, error) {
	if err := env.By.NeedAdmin(); err != nil {
		return nil, err
	}
	if m.next != "" {
		return nil, domain.ErrMoved
	}
	var events []domain.Event
	if m.ending == "" {
		events = append(events, &MatchCancelled{Reason: TakenDown, By: room.ByAdmin})
	}
	if kept := slices.DeleteFunc(m.Room.Matches(), m.Room.Erased); len(kept) > 0 {
		erasure := m.Room.ErasureOfMatches(kept, room.ByAdmin)
		erasure.TakenDown = true
		events = append(events, erasure)
	}
	return events, nil
}
