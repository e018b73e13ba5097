package match

import (
	"errors"
	"fmt"

	"parlor/domain"
)

// Amend returns an event with its player's present name, so that a rename
// holds in replays too.
func (m *Match) Amend(event domain.Event) domain.Event {
	switch e := event.(type) {
	case *PlayerJoined:
		if seat := m.seatByID[e.Player]; seat != nil && seat.naming != e.Naming {
			amended := *e
			amended.Naming = seat.naming
			return &amended
		}
	case *PlayerRenamed:
		if seat := m.seatByID[e.Player]; seat != nil && seat.naming != e.Naming {
			amended := *e
			amended.Naming = seat.naming
			return &amended
		}
	}
	return event
}

// Disclose implements Game for the shared events: it leaves out every key,
// secret and code, and withholds any event that it does not know.
func (m *Match) Disclose(event domain.Event) (domain.Event, bool) {
	switch e := m.Amend(event).(type) {
	case *MatchCreated:
		return &MatchCreated{
			Game: e.Game, Room: e.Room, Previous: e.Previous, StartingTime: e.StartingTime, Name: e.Name, Intro: e.Intro,
			Language: e.Language,
		}, true
	case *LinkMade:
		return &LinkMade{
			Link: e.Link, Uses: e.Uses, Used: e.Used, Revoked: e.Revoked, By: e.By, Reference: e.Reference, Guest: e.Guest, SignIn: e.SignIn,
		}, true
	case *TicketListed:
		return &TicketListed{Link: e.Link, Renamed: e.Renamed, By: e.By}, true
	case *GuestReissued:
		return &GuestReissued{Link: e.Link, By: e.By}, true
	case *EntrySet, *GuestFreed, *GuestErased:
		return e, true
	case *PlayerJoined:
		return &PlayerJoined{Player: e.Player, Link: e.Link, Bot: e.Bot, Carried: e.Carried, RestoredBy: e.RestoredBy, Naming: e.Naming}, true
	case *LogoSet:
		return &LogoSet{Logo: e.Logo, By: e.By}, true
	case *CrewAdded:
		return &CrewAdded{Crew: e.Crew, Role: e.Role, Number: e.Number, By: e.By}, true
	case *LanguageSet, *LookSet, *CrewRevoked:
		return e, true
	case *SeatMoved:
		return &SeatMoved{Player: e.Player, Rejoined: e.Rejoined}, true
	case *TokenRotated:
		return &TokenRotated{By: e.By}, true
	case *LinkRevoked, *PlayerRenamed, *PlayersRemoved, *LobbyLocked, *NamesRuled, *StartScheduled, *StartAsked,
		*MatchStarted, *MatchPaused, *MatchResumed, *TimersRestarted, *MatchCancelled, *RematchMade, *TextsErased:
		return e, true
	}
	return nil, false
}

// Audit checks that a shared event follows from those before it.
func (m *Match) Audit(event domain.Event) error {
	if _, first := event.(*MatchCreated); first != (m.Version == 0) {
		return errors.New("a match begins with MatchCreated, and has it once")
	}
	switch e := event.(type) {
	case *EntrySet, *LinkMade, *TicketListed, *GuestFreed, *GuestReissued, *GuestErased:
		return m.auditEntry(e)
	case *LinkRevoked:
		_, err := m.findLink(e.Link)
		return err
	case *PlayerJoined:
		return m.auditJoin(e)
	case *SeatMoved:
		return m.auditSeats(e.Player)
	case *PlayerRenamed:
		if seat := m.seatByID[e.Player]; seat != nil && e.By == ByPlayer {
			return m.CheckRenameSelf(seat)
		}
		return m.auditSeats(e.Player)
	case *PlayersRemoved:
		if e.By == ByPlayer && len(e.Players) != 1 {
			return errors.New("a player can only leave alone")
		}
		return m.auditSeats(e.Players...)
	case *MatchStarted:
		if m.Players < m.rules.MinPlayers {
			return fmt.Errorf("the match starts with %d players", m.Players)
		}
		return m.InLobby()
	case *LanguageSet:
		_, err := cleanLanguage(e.Language)
		return err
	case *LookSet:
		return m.auditLook(e.Accent)
	case *LogoSet:
		return m.auditLook("")
	case *CrewAdded:
		return m.checkNewCrew(e.Role)
	case *CrewRevoked:
		return m.auditRevoked(e)
	case *MatchCancelled:
		return m.Running()
	}
	return nil
}

func (m *Match) auditJoin(e *PlayerJoined) error {
	l := m.linkByID[e.Link]
	switch {
	case e.RestoredBy != "":
		if seat := m.seatByID[e.Player]; seat == nil || !seat.restorable() {
			return fmt.Errorf("player %s was not removed by the host", e.Player)
		}
		return m.InLobby()
	case m.seatByID[e.Player] != nil:
		return fmt.Errorf("player %s has a seat already", e.Player)
	case !e.Bot && !e.Carried && (l == nil || l.Revoked || l.usedUp()):
		return fmt.Errorf("player %s joins by link %q, which is not open", e.Player, e.Link)
	case !e.Bot && !e.Carried && m.asks(l) != EntryOpen:
		return fmt.Errorf("player %s joins by a shared link, which the mode of entry does not allow", e.Player)
	}
	return nil
}

func (m *Match) auditSeats(players ...string) error {
	for _, id := range players {
		if m.seatByID[id] == nil {
			return fmt.Errorf("player %s has no seat", id)
		}
	}
	return nil
}
