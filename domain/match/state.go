// Package match is what the games with a lobby share: a host, links, seats,
// moderation, the start, pausing, cancelling, rematches and erasure.
//
// A game embeds Match, handles its own commands, and passes the rest on to
// Match.Decide. It gives every event to Match.Apply.
package match

import (
	"strconv"
	"strings"
	"time"

	"parlor/domain"
)

// How a match can end.
const (
	Finished  = "finished"
	Cancelled = "cancelled"
)

// Game is a game that is played in matches.
type Game interface {
	domain.Game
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
	// StaysOpen keeps links working after the finish, for a rematch.
	StaysOpen bool
}

// Seat is one player's place in a match.
type Seat struct {
	ID string
	// Index is the seat's place in Match.Seats.
	Index int
	Bot   bool
	// Late marks someone who joined after the start.
	Late    bool
	Removed bool
	// Carried marks someone who had a seat in the match before.
	Carried bool

	naming      Naming
	nameFixed   bool // the host gave the name
	ownRenames  int
	left        bool // removed at their own wish
	erased      bool // nothing of theirs is in the vault
	link        *link
	via         *link // the shared link, if link is a personal one
	freed       bool  // parted from the guest in whose name it was taken
	key         domain.Key
	recoveryKey domain.Key
}

// Name is the player's name, or a placeholder once it is erased.
func (s *Seat) Name() string {
	if s.naming.Name == "" {
		return "Player " + strconv.Itoa(s.Index+1)
	}
	return s.naming.Name
}

type link struct {
	LinkMade
	seat     *Seat    // the latest that it gave
	replaced []string // a guest's earlier secrets
}

func (l *link) usedUp() bool { return l.Uses > 0 && l.Used >= l.Uses }

// Match is the shared part of a match's state. Games read its exported fields
// and leave changing them to Apply.
type Match struct {
	ID      string
	Version int64
	// Seats are in order of joining, removed ones included. A restored player
	// has a new one, and Seat finds that.
	Seats []*Seat
	// Players counts the seats that are not removed.
	Players   int
	StartedAt time.Time
	EndedAt   time.Time
	// ChangedAt is the time of the latest event.
	ChangedAt time.Time
	Paused    bool

	rules           Rules
	created         MatchCreated
	ending          string
	reason          Reason
	next            string
	erased          bool
	locked          bool
	autoPaused      bool
	bots            int
	startedWithBots bool
	changes         SeatChanges
	look            lookState
	crew            crewState
	wantedStart     time.Time // when the host or the schedule wants to start
	readyAt         time.Time // when there were first enough players

	seatByID       map[string]*Seat
	seatByKey      map[domain.Key]*Seat
	seatByRecovery map[domain.Key]*Seat
	names          nameRegistry

	links           []*link
	linkByID        map[string]*link
	linkBySecret    map[string]*link // secrets and codes, which differ in length
	linkByReference map[string]*link
	joinAll         *link
	entry           entry
}

// New returns a match before its first event.
func New(id string, rules Rules) Match {
	return Match{
		ID: id, rules: rules, names: newNameRegistry(), entry: newEntry(),
		seatByID: map[string]*Seat{}, seatByKey: map[domain.Key]*Seat{}, seatByRecovery: map[domain.Key]*Seat{},
		linkByID: map[string]*link{}, linkBySecret: map[string]*link{}, linkByReference: map[string]*link{},
	}
}

// Base implements Game.
func (m *Match) Base() *Match { return m }

// Ending implements domain.Game.
func (m *Match) Ending() string { return m.ending }

// Room is the id of the first match in this chain of rematches.
func (m *Match) Room() string { return m.created.Room }

// Previous is the id of the match that this one is a rematch of, if any.
func (m *Match) Previous() string { return m.created.Previous }

// Started reports whether the lobby is over.
func (m *Match) Started() bool { return !m.StartedAt.IsZero() }

// Seat returns the seat with this player id, or nil.
func (m *Match) Seat(id string) *Seat { return m.seatByID[id] }

// Finish is for a game's Apply, at the event that finishes its match.
func (m *Match) Finish(at time.Time) { m.end(Finished, at) }

func (m *Match) end(ending string, at time.Time) {
	m.ending, m.EndedAt, m.Paused = ending, at, false
}

// Apply counts every event of the stream, and folds in the shared ones.
func (m *Match) Apply(event domain.Event, at time.Time) {
	m.Version++
	m.ChangedAt = at
	switch e := event.(type) {
	case *MatchCreated:
		m.created, m.wantedStart = *e, e.StartingTime
	case *LinkMade:
		m.addLink(e)
	case *LinkRevoked:
		m.linkByID[e.Link].Revoked = true
	case *PlayerJoined:
		m.addSeat(e, at)
	case *SeatMoved:
		m.setKeys(m.seatByID[e.Player], e.Key, e.RecoveryKey)
		m.MarkSeat(m.seatByID[e.Player])
	case *PlayerRenamed:
		m.applyRename(e)
	case *PlayersRemoved:
		for _, id := range e.Players {
			m.removeSeat(m.seatByID[id], e.By)
		}
	case *EntrySet, *TicketListed, *GuestFreed, *GuestReissued, *GuestErased:
		m.applyEntry(e)
	case *LobbyLocked:
		m.locked = e.Locked
	case *NamesRuled:
		m.names.setRules(e)
	case *TokenRotated:
		m.created.HostKey = e.HostKey
	case *StartScheduled:
		m.created.StartingTime, m.wantedStart = e.StartingTime, e.StartingTime
	case *StartAsked:
		m.wantedStart = at
	case *MatchStarted:
		m.StartedAt, m.startedWithBots = at, m.bots > 0
	case *MatchPaused:
		m.Paused, m.autoPaused = true, e.By == ""
	case *MatchResumed:
		m.Paused = false
	case *MatchCancelled:
		m.reason = e.Reason
		m.end(Cancelled, at)
	case *RematchMade:
		m.next = e.Next
	case *LanguageSet:
		m.created.Language = e.Language
	case *LookSet:
		m.applyLook(*e, m.look.logo, e.By == "")
	case *LogoSet:
		m.applyLook(m.look.set, *e, e.By == "")
	case *CrewAdded:
		m.crew.add(e, m.Room())
	case *CrewRevoked:
		m.crew.revoke(e.Crew)
	case *TextsErased:
		m.erase(e)
	case domain.Vaulted:
		// A player who writes again after an erasure has something to erase again.
		subject, _ := e.Vault()
		if seat := m.seatByID[strings.TrimPrefix(subject, TextsOf(""))]; seat != nil {
			seat.erased = false
		}
	}
}

func (m *Match) addLink(e *LinkMade) {
	l := &link{LinkMade: *e}
	if m.linkByID[l.Link] = l; l.SignIn {
		m.addIdentity(l)
		return
	}
	if m.links = append(m.links, l); l.Guest {
		m.addGuest(l)
	}
	if l.Secret != "" {
		m.linkBySecret[l.Secret] = l
	}
	if l.Reference != "" {
		m.linkByReference[l.Reference] = l
	}
	if l.Code != "" {
		m.linkBySecret[l.Code], m.joinAll = l, l
	}
}

func (m *Match) addSeat(e *PlayerJoined, at time.Time) {
	s := &Seat{ID: e.Player, Index: len(m.Seats), Bot: e.Bot, Late: m.Started(), link: m.linkByID[e.Link]}
	s.Carried, s.nameFixed, s.via = e.Carried, e.NameFixed, m.linkByID[e.Via]
	if old := m.seatByID[s.ID]; old != nil {
		m.setName(old, Naming{})
		s.Carried, s.ownRenames = old.Carried, old.ownRenames
		m.MarkSeat(s)
	}
	m.Seats = append(m.Seats, s)
	m.seatByID[s.ID] = s
	m.setName(s, e.Naming)
	if s.Bot {
		m.bots++
	} else {
		m.setKeys(s, e.Key, e.RecoveryKey)
	}
	for _, l := range [...]*link{s.link, s.via} {
		if l == nil {
			continue
		}
		if l.seat = s; !e.Carried && e.RestoredBy == "" {
			l.Used++
		}
	}
	if m.Players++; m.Players == m.rules.MinPlayers {
		m.readyAt = at
	}
}

func (m *Match) removeSeat(s *Seat, by Role) {
	if by == ByPlayer {
		// Whoever leaves may come back under their name, and from the lobby by their ticket.
		m.names.release(s.naming)
		// A guest or an identity has no other way into the rematch, so theirs always opens again.
		s.left = true
		for _, l := range [...]*link{s.link, s.via} {
			if l != nil && (!m.Started() || l.personal()) {
				l.Used--
			}
		}
	}
	s.Removed = true
	m.Players--
	if s.Bot {
		m.bots--
	} else {
		m.MarkSeat(s)
	}
}

func (m *Match) setKeys(s *Seat, key, recovery domain.Key) {
	delete(m.seatByKey, s.key)
	delete(m.seatByRecovery, s.recoveryKey)
	s.key, s.recoveryKey = key, recovery
	m.seatByKey[key], m.seatByRecovery[recovery] = s, s
}

func (m *Match) setName(s *Seat, naming Naming) {
	if !s.left {
		m.names.release(s.naming)
		m.names.take(naming)
	}
	s.naming, s.erased = naming, false
}

func (m *Match) applyRename(e *PlayerRenamed) {
	s := m.seatByID[e.Player]
	m.setName(s, e.Naming)
	m.MarkSeat(s)
	if s.nameFixed = e.By != ByPlayer; !s.nameFixed {
		s.ownRenames++
	}
}
