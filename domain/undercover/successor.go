package undercover

import (
	"errors"
	"slices"

	"parlor/domain"
)

var _ domain.Carrier = (*Game)(nil)

// Carries implements domain.Carrier: a rematch takes over the room's scores.
func (g *Game) Carries(e domain.Event) bool {
	_, ok := e.(*RoomCarried)
	return ok
}

// AuditCarried implements domain.Carrier.
func (g *Game) AuditCarried(e domain.Event) error {
	carried, before := e.(*RoomCarried), g.View(domain.Viewer{}, g.ChangedAt).(View)
	changed := func(seat SeatView) bool {
		return !seat.Removed && seat.Score != carried.Scores[seat.PlayerID]
	}
	if carried.Number != before.Number+1 || slices.ContainsFunc(slices.Concat(before.Seats, before.Waiting), changed) {
		return errors.New("the room's scores do not carry on from the match before")
	}
	return nil
}
