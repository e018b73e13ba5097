package match

import (
	"time"

	"parlor/domain"
	"parlor/domain/room"
)

// Setup is what the Create command of every game has: its room's part, and the first match's.
type Setup struct {
	Room  room.Setup
	Name  string
	Intro string
	// StartingTime is zero for a match that the host starts.
	StartingTime time.Time
}

// The commands of every match. A game that adds events of its own to Start or Rematch
// decides those itself, with the help of the methods of the same names.
type (
	// Schedule moves the starting time, or clears it.
	Schedule struct {
		domain.IsCommand
		StartingTime time.Time
	}
	// Start ends the lobby.
	Start struct{ domain.IsCommand }
	// Pause stops the timers.
	Pause struct{ domain.IsCommand }
	// Resume goes on after a pause.
	Resume struct{ domain.IsCommand }
	// Cancel ends the match without a winner.
	Cancel struct{ domain.IsCommand }
	// Rematch opens the room's next match.
	Rematch struct {
		domain.IsCommand
		Plan
	}
)

// Decide handles the commands that mean the same in every game, the room's included. A game
// passes on whatever is not its own, so any other command is another game's: it gets
// domain.ErrWrongGame, unless the sender's tokens mean nothing in this room.
func (m *Match) Decide(cmd domain.Command, env domain.Env) (domain.Decision, error) {
	switch c := cmd.(type) {
	case domain.Interrupted:
		return m.Interrupt(m.Started(), env.Now), nil
	case Rematch:
		host, err := m.Room.AsHost(env.By)
		if err != nil {
			return domain.Decision{}, err
		}
		return m.Rematch(host.Role, c.Plan, false, env)
	}
	events, err := m.decide(cmd, env)
	if err != nil {
		return domain.Decision{}, err
	}
	return domain.Emit(events...), nil
}

func (m *Match) decide(cmd domain.Command, env domain.Env) ([]domain.Event, error) {
	switch c := cmd.(type) {
	case room.Command:
		if m.next != "" {
			return nil, domain.ErrMoved // Only the latest match speaks for the room.
		}
		return m.Room.Decide(c, m, env)
	case Start:
		events, _, err := m.Start(env)
		return events, err
	case ChangeDetails:
		return m.changeDetails(c, env)
	case CallRoll:
		return m.callRoll(env)
	case Here:
		return m.here(c, env)
	case Schedule:
		return m.schedule(c, env)
	case Pause:
		return m.pause(env)
	case Resume:
		return m.resume(env)
	case Cancel:
		return m.cancel(env)
	case TakeDown:
		return m.takeDown(env)
	}
	if !m.Identify(env.By).Known() {
		return nil, room.ErrNoHostToken
	}
	return nil, domain.ErrWrongGame
}

func (m *Match) pause(env domain.Env) ([]domain.Event, error) {
	by, err := m.Room.AsStage(env.By)
	if err != nil {
		return nil, err
	}
	if err := m.CheckInPlay(); err != nil || m.Paused {
		return nil, err
	}
	return []domain.Event{&MatchPaused{By: by}}, nil
}

func (m *Match) resume(env domain.Env) ([]domain.Event, error) {
	by, err := m.Room.AsStage(env.By)
	if err != nil {
		return nil, err
	}
	if err := m.CheckInPlay(); err != nil || !m.Paused {
		return nil, err
	}
	return []domain.Event{&MatchResumed{By: by}}, nil
}

func (m *Match) cancel(env domain.Env) ([]domain.Event, error) {
	host, err := m.Room.AsHost(env.By)
	if err != nil || m.ending == Cancelled {
		return nil, err
	}
	if err := m.CheckNotOver(); err != nil {
		return nil, err
	}
	return []domain.Event{&MatchCancelled{Reason: Asked, By: host.Role}}, nil
}

// Exempt implements domain.Child. Whatever fills a room counts against the quotas. Whatever
// starts, ends, erases or takes back is never refused, and neither is a move.
func (m *Match) Exempt(events []domain.Event) bool {
	for _, event := range events {
		switch e := event.(type) {
		case *PresenceNoted:
			// Only a first answer is free in a lobby, where answers can be repeated without end.
			return !m.Seat(e.Player).everAnswered || m.Started()
		case *MatchCreated, *room.Opened, *room.LookSet, *room.LogoSet, *room.CrewAdded, *room.NamesRuled,
			*room.LinkMade, *room.GuestsListed, *room.ReportShared, *room.TicketListed, *room.GuestReissued,
			*room.PlayerJoined, *room.PlayerRejoined, *room.PlayerRestored:
			return false
		case *MatchStarted, *MatchCancelled, *room.PeopleErased, *room.MatchesErased,
			*room.PlayersRemoved, *room.SeatMoved, *room.TokenRotated, *room.CrewRevoked, *room.ReportRevoked:
			return true
		}
	}
	return (m.Started() || m.ending != "") && len(events) <= maxMoveEvents
}
