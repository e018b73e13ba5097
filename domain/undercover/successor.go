package undercover

import (
	"errors"

	"parlor/domain"
)

// AuditSuccessor implements domain.Predecessor: a rematch takes over the players' scores.
func (g *Game) AuditSuccessor(event domain.Event) error {
	carried, ok := event.(*RoomCarried)
	if !ok {
		return g.Match.AuditSuccessor(event)
	}
	for _, s := range g.Seats {
		if !s.Removed && g.scores[s.ID] != carried.Scores[s.ID] {
			return errors.New("the room's scores do not carry on from the match before")
		}
	}
	return nil
}
