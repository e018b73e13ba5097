package match

import (
	"slices"

	"parlor/domain/room"
)

// Concerns reports whether an event of the room changes this match. All do while it is the
// latest. After that only those do that reach into the past: names, tokens, the look and erasure.
func (m *Match) Concerns(event room.Event, isLatest bool) bool {
	if _, ok := event.(*room.ResultRecorded); ok {
		return false // It only restates a match's own events.
	}
	if e, ok := event.(*room.MatchesErased); ok {
		return e.Closes || slices.Contains(e.Matches, m.ID)
	}
	if isLatest {
		return true
	}
	switch e := event.(type) {
	case *room.PlayerRenamed:
		return m.hasSeat(e.Player)
	case *room.SeatMoved:
		return m.hasSeat(e.Player)
	case *room.TapUndone:
		return m.hasSeat(e.Player)
	case *room.PeopleErased:
		return slices.ContainsFunc(e.Players, m.hasSeat)
	case *room.LookSet, *room.LogoSet, *room.TokenRotated, *room.AccessReset, *room.CrewRevoked:
		return true
	}
	return false
}

// applyRoom folds in an event of the room that concerns this match.
func (m *Match) applyRoom(event room.Event) Change {
	m.settings.Apply(event)
	switch e := event.(type) {
	case *room.PlayerJoined:
		return m.join(room.Entrant{ID: e.Player, Bot: e.Bot})
	case *room.PlayerRejoined:
		m.changes.mark(e.Player)
		return m.join(room.Entrant{ID: e.Player})
	case *room.PlayerRestored:
		m.changes.mark(e.Player)
		change := m.seat(room.Entrant{ID: e.Player})
		for _, seat := range change.Seated {
			seat.Comeback = Restored
		}
		return change
	case *room.PlayersRemoved:
		return m.unseat(e)
	case *room.PlayerRenamed:
		m.changes.mark(e.Player)
	case *room.SeatMoved:
		m.changes.mark(e.Player)
		m.arrive(m.Seat(e.Player))
	case *room.TapUndone:
		m.changes.mark(e.Player)
	case *room.RematchMade:
		m.next = e.Next
		m.nextPlan = e.Plan
	case *room.LookSet, *room.LogoSet:
		m.lookChanges++
	case *room.PeopleErased:
		m.peopleErased = true
		m.forgetTexts(e.Players)
	case *room.MatchesErased:
		return m.erase(e)
	}
	return Change{}
}

// join seats someone who has come by themselves, and so is present.
func (m *Match) join(entrant room.Entrant) Change {
	change := m.seat(entrant)
	m.arrive(m.Seat(entrant.ID))
	return change
}

func (m *Match) erase(e *room.MatchesErased) Change {
	m.settings.Names.DenyList = nil
	if !slices.Contains(e.Matches, m.ID) {
		return Change{}
	}
	m.erased = true
	m.created.Name = ""
	m.created.Intro = ""
	m.changes.markAll()
	m.lookChanges++
	for _, s := range m.Seats {
		s.hasTexts = false
	}
	return Change{Erased: true}
}

// Erased reports whether the match shows placeholders for its names and texts, as it then does for good.
// It asks the room too, because a replay stops short of the erasure.
func (m *Match) Erased() bool { return m.erased || m.Room.Erased(m.ID) }
