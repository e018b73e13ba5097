// Package match is one playing in a room, as far as the games share it: its name,
// who has a seat, the start, pausing, cancelling and the rematch.
//
// A game embeds Match, handles its own commands, and passes the rest on to
// Match.Decide. It gives every event to Match.Apply first.
package match

import (
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/lookup"
	"parlor/domain/room"
)

// How a match can end.
const (
	Finished  = "finished"
	Cancelled = "cancelled"
)

// Game is a game that is played in matches.
type Game interface {
	domain.Child
	// Base returns the embedded Match.
	Base() *Match
	// Disclose returns what a host or the admin may read of one of this
	// match's events, judged by the match as it stands now. It reports false
	// if only the event's type and time may be shown.
	Disclose(e domain.Event) (domain.Event, bool)
}

// Rules are the few ways in which the games' lobbies differ.
type Rules struct {
	Game       string
	MinPlayers int
	MaxPlayers int
	// MaxTrustedPlayers, if it is more, replaces MaxPlayers in a room that the operator trusts.
	MaxTrustedPlayers int
	// Crowd is how many bots a rehearsal wants, if that is more than RehearsalBots.
	Crowd int
	// StaysOpen lets people come and go after the finish, for a rematch.
	StaysOpen bool
}

// NewKind describes a game to the engine, given how to make it around a Match, and its own events.
func NewKind(rules Rules, newGame func(Match) Game, events ...func() domain.Event) domain.Kind {
	return domain.Kind{
		Name:   rules.Game,
		Events: slices.Concat(sharedEvents, events),
		Parent: room.Kind,
		NewChild: func(parent domain.State, id string) domain.Child {
			r := parent.(*room.Room)
			return newGame(New(id, rules, r, r.Opening(id)))
		},
	}
}

// Match is the shared part of a match's state. Games read its exported fields
// and leave changing them to Apply.
type Match struct {
	ID string
	// Room is the room as it stands now, which may be later than this match. Apply must not use it.
	Room *room.Room
	// Number counts the room's matches from 1.
	Number int
	// Seats are in order of sitting down, removed ones included. Someone who
	// goes and comes back sits down anew, and their old seat is Replaced.
	Seats []*Seat
	// Players counts the seats that are not removed. See CountPresent for those who count.
	Players   int
	StartedAt time.Time
	EndedAt   time.Time
	// ChangedAt is the time of the latest event.
	ChangedAt time.Time
	Paused    bool

	rules    Rules
	previous string
	// roster is who has a seat from the opening. It is dropped once they are seated.
	roster   []room.Entrant
	settings room.Settings
	version  int64
	created  MatchCreated
	ending   string
	reason   Reason
	next     string
	// nextPlan is the checksum of the plan that the next match was made by.
	nextPlan uint16
	erased   bool
	// peopleErased says that an erasure of people has concerned this match.
	peopleErased bool

	seatByID        lookup.Table
	bots            int
	startedWithBots bool
	changes         changeLog
	lookChanges     int
	roll            roll
	// unrecorded is what the room's table has yet to take in.
	unrecorded []credit

	autoPaused bool
	hasPrizes  bool
	// activeAt is when somebody last did something.
	activeAt time.Time
	// wantedStart is when the host or the schedule wants to start, and readyAt when there were first enough players.
	wantedStart time.Time
	readyAt     time.Time
}

// New returns a match before its first event.
func New(id string, rules Rules, r *room.Room, opening room.Opening) Match {
	return Match{
		ID:       id,
		Room:     r,
		Number:   opening.Number,
		rules:    rules,
		previous: opening.Previous,
		roster:   opening.Roster,
		settings: opening.Settings,
	}
}

// Base implements Game.
func (m *Match) Base() *Match { return m }

// Version implements domain.Child. It counts the match's own events, and those of the room that concern it.
func (m *Match) Version() int64 { return m.version }

// Ending implements domain.Aggregate.
func (m *Match) Ending() string { return m.ending }

// Started implements domain.Child.
func (m *Match) Started() bool { return !m.StartedAt.IsZero() }

// Previous is the id of the match that this one is a rematch of, if any.
func (m *Match) Previous() string { return m.previous }

// Successor implements domain.Predecessor. It is the id of the rematch, if there is one.
func (m *Match) Successor() string { return m.next }

// Language is the BCP 47 tag for what the whole room shares, such as the projector.
func (m *Match) Language() string { return m.settings.Tag() }

// Finish is for a game's Apply, at the event that finishes its match.
func (m *Match) Finish(at time.Time) { m.end(Finished, at) }

func (m *Match) end(ending string, at time.Time) {
	m.ending = ending
	m.EndedAt = at
	m.Paused = false
}

// Change is what an event did to a match, as far as its game must follow.
type Change struct {
	// Ignored says that it is an event of the room that does not concern this match.
	Ignored bool
	// Seated and Unseated have sat down, and been removed.
	Seated   []*Seat
	Unseated []*Seat
	// Absent were absent at the start, and are Late from now on.
	Absent []*Seat
	// Erased says that the match's texts are wiped.
	Erased bool
}

// Apply counts every event that concerns the match, and folds in the shared ones.
func (m *Match) Apply(event domain.Event, at time.Time) Change {
	if e, ok := event.(*room.ResultRecorded); ok && e.Match == m.ID {
		m.unrecorded = nil
	}
	if shared, ofRoom := event.(room.Event); ofRoom && !m.Concerns(shared, m.next == "") {
		return Change{Ignored: true}
	}
	var absent []*Seat
	if _, starts := event.(*MatchStarted); starts {
		absent = m.closeRoll(at)
	}
	m.version++
	m.ChangedAt = at
	m.dropLapsedAnswers()
	wasReady := m.enoughAt(at)
	change := m.apply(event, at)
	m.noteReadiness(wasReady)
	change.Absent = absent
	return change
}

func (m *Match) apply(event domain.Event, at time.Time) Change {
	switch e := event.(type) {
	case room.Event:
		m.activeAt = at
		return m.applyRoom(e)
	case *MatchCreated:
		m.created = *e
		m.version += e.SkippedVersions
		m.wantedStart = e.StartingTime
		return Change{Seated: m.seatRoster()}
	case *domain.Skipped:
		m.version += e.Count - 1
	case *DetailsChanged:
		m.created.Name = e.Name
		m.created.Intro = e.Intro
	case *RollCalled:
		m.applyRollCall()
	case *PresenceNoted:
		m.arrive(m.Seat(e.Player))
	case *StartScheduled:
		m.created.StartingTime = e.StartingTime
		m.wantedStart = e.StartingTime
	case *StartAsked:
		m.wantedStart = at
	case *MatchStarted:
		m.StartedAt = at
		m.activeAt = at
		m.startedWithBots = m.bots > 0
	case *MatchPaused:
		m.Paused = true
		m.autoPaused = e.By == ""
		if !m.autoPaused {
			m.activeAt = at
		}
	case *MatchResumed:
		m.activeAt = at
		m.Paused = false
	case *MatchCancelled:
		m.reason = e.Reason
		m.end(Cancelled, at)
	case domain.Vaulted:
		m.noteTexts(e)
	}
	return Change{}
}
