package match

import (
	"errors"
	"fmt"
	"time"

	"parlor/domain"
	"parlor/domain/room"
)

// Disclose implements Game for the shared events and the room's. It withholds any that it does not know.
func (m *Match) Disclose(event domain.Event) (domain.Event, bool) {
	switch e := event.(type) {
	case room.Event:
		return m.discloseRoom(e), true
	case *MatchCreated, *StartScheduled, *StartAsked, *MatchStarted, *MatchPaused, *MatchResumed, *TimersRestarted, *MatchCancelled,
		*DetailsChanged, *RollCalled, *PresenceNoted:
		return e, true
	}
	return nil, false
}

// discloseRoom gives a player the name that they have now, so that a rename holds in replays
// too. The room outlives a match's erasure, so an erased match hides the room's texts itself.
func (m *Match) discloseRoom(event room.Event) room.Event {
	switch e := event.Disclosed().(type) {
	case *room.PlayerJoined:
		e.Naming = m.namingOf(e.Player)
		return e
	case *room.PlayerRenamed:
		return &room.PlayerRenamed{Player: e.Player, By: e.By, Naming: m.namingOf(e.Player)}
	default:
		if m.Erased() {
			return withoutTexts(e)
		}
		return e
	}
}

func (m *Match) namingOf(player string) room.Naming {
	naming := m.Room.Person(player).Naming()
	if m.Erased() {
		naming.Name = ""
	}
	return naming
}

func withoutTexts(event room.Event) room.Event {
	switch e := event.(type) {
	case *room.LinkMade:
		return &room.LinkMade{Link: e.Link, Uses: e.Uses, By: e.By, Guest: e.Guest, SignIn: e.SignIn}
	case *room.NamesRuled:
		return &room.NamesRuled{Generated: e.Generated, WholeWords: e.WholeWords, Clean: e.Clean, By: e.By}
	case *room.LookSet:
		return &room.LookSet{By: e.By}
	}
	return event
}

// Audit checks that a shared event, or one of the room's, follows from those before it.
func (m *Match) Audit(event domain.Event, at time.Time) error {
	created, first := event.(*MatchCreated)
	isEmpty := m.version == 0
	if first != isEmpty {
		return errors.New("a match begins with MatchCreated, and has it once")
	}
	if first {
		return m.auditCreated(created)
	}
	switch e := event.(type) {
	case *MatchStarted:
		if present := m.CountPresent(at); present < m.rules.MinPlayers {
			return fmt.Errorf("the match starts with %d players", present)
		}
		return m.CheckInLobby()
	case *DetailsChanged, *RollCalled:
		return m.CheckInLobby()
	case *PresenceNoted:
		return m.auditPresence(e, at)
	case *room.ResultRecorded:
		return m.auditResult(e)
	case *MatchCancelled:
		return m.CheckNotOver()
	case room.Event:
		if m.next == "" {
			return m.auditRoom(e)
		}
	}
	return nil
}

func (m *Match) auditCreated(e *MatchCreated) error {
	if m.Room.Latest() != m.ID || e.Room != m.Room.ID() || e.Previous != m.previous {
		return errors.New("the match is not the one that its room has opened")
	}
	return nil
}

// auditRoom checks what the room cannot: that its latest match allows an event.
func (m *Match) auditRoom(event room.Event) error {
	switch e := event.(type) {
	case *room.PlayerRenamed:
		if e.By == room.ByPlayer && m.Room.Person(e.Player).Status() == room.In {
			return m.CheckInLobby()
		}
	case *room.RematchMade:
		if m.ending == "" {
			return errors.New("a rematch follows a match that is still on")
		}
	case *room.MatchesErased:
		if e.Closes && m.ending == "" {
			return errors.New("a match is erased while it is still on")
		}
	}
	return nil
}

// AuditSuccessor implements domain.Predecessor.
func (m *Match) AuditSuccessor(event domain.Event) error {
	created, ok := event.(*MatchCreated)
	if !ok {
		return nil
	}
	knowsEnd := created.PreviousEndedAt.IsZero() || created.PreviousEndedAt.Equal(domain.Stamp(m.EndedAt))
	if created.Previous != m.ID || !knowsEnd {
		return errors.New("the rematch does not carry on from the match before")
	}
	return nil
}
