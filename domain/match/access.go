package match

import (
	"time"

	"parlor/domain"
	"parlor/domain/room"
)

// Who is what a viewer's tokens mean in one match.
type Who struct {
	room.Who
	// Seat is nil for someone who was not in this match, or who left it.
	Seat *Seat
}

// Identify works out who a viewer is in this match.
func (m *Match) Identify(v domain.Viewer) Who {
	who := Who{Who: m.Room.Identify(v)}
	if who.Person == nil {
		return who
	}
	if seat := m.Seat(who.Person.ID); seat != nil && !seat.left {
		who.Seat = seat
	}
	return who
}

// AsPlayer refuses everyone without a seat.
func (m *Match) AsPlayer(v domain.Viewer) (*Seat, error) {
	who := m.Identify(v)
	removed := who.Person != nil && who.Person.Status() == room.Removed
	left := who.Person != nil && who.Person.Status() == room.Left
	switch {
	case who.Seat != nil && !who.Seat.Removed:
		return who.Seat, nil
	case who.Seat != nil, removed:
		return nil, room.ErrRemoved
	case !who.Known(), left && !who.Runs():
		return nil, room.ErrNoPlayerToken
	}
	return nil, room.ErrNotAPlayer
}

// CheckNotOver refuses a match that is over.
func (m *Match) CheckNotOver() error {
	switch {
	case m.next != "":
		return domain.ErrMoved
	case m.ending == Finished:
		return domain.Refuse(domain.Gone, "refusal.finished")
	case m.ending == Cancelled:
		return domain.Refuse(domain.Gone, "refusal.cancelled")
	}
	return nil
}

// CheckInLobby refuses a match that has started or is over.
func (m *Match) CheckInLobby() error {
	if err := m.CheckNotOver(); err != nil {
		return err
	}
	if m.Started() {
		return domain.Refuse(domain.Conflict, "refusal.alreadyStarted")
	}
	return nil
}

// CheckInPlay refuses a match that has not started or is over.
func (m *Match) CheckInPlay() error {
	if m.ending == "" && !m.Started() {
		return domain.Refuse(domain.Conflict, "refusal.notStarted")
	}
	return m.CheckNotOver()
}

// CheckJoinable implements room.Current.
func (m *Match) CheckJoinable(now time.Time) error {
	waitsForRematch := m.rules.StaysOpen && m.ending == Finished && m.next == "" && !m.erased
	if waitsForRematch && now.Sub(m.EndedAt) < Lifetime {
		return nil
	}
	return m.CheckNotOver()
}
