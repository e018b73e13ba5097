package match

import (
	"cmp"
	"strings"
	"time"

	"parlor/domain"
)

func (m *Match) join(c Join, env domain.Env) ([]domain.Event, error) {
	if seat := m.ownSeat(c.Secret, c.Identity); seat != nil {
		return []domain.Event{&SeatMoved{Player: seat.ID, Key: c.Keys.Token, RecoveryKey: c.Keys.Recovery, Rejoined: true}}, nil
	}
	shared, err := m.linkFor(c.Secret, env.Now)
	if err != nil {
		return nil, err
	}
	l, events, err := m.admit(c, shared, env)
	if err != nil {
		return nil, err
	}
	joined := &PlayerJoined{Player: env.NewID(), Link: l.Link, Key: c.Keys.Token, RecoveryKey: c.Keys.Recovery}
	if l != shared {
		joined.Via = shared.Link
	}
	if l.SignIn {
		c.Name = cmp.Or(strings.TrimSpace(c.Name), fitName(c.Identity.Name))
	}
	if joined.NameFixed = l.Name != "" && !m.names.generated; joined.NameFixed {
		joined.Naming = m.names.batch().unique(l.Name, false)
	} else if joined.Naming, err = m.assignName(c.Name, env.Rand); err != nil {
		return nil, err
	}
	return append(events, joined), nil
}

// Invitation is what someone who opens a link sees before joining.
type Invitation struct {
	Intro          string
	GeneratedNames bool
	// Asks is the mode of entry that holds for this link, and is empty if it asks nothing.
	Asks Mode
	// GivenName is the name that a guest's ticket, or a seat that would move, comes with.
	GivenName string
	// SuggestedName is the provider's name for whoever is signed in.
	SuggestedName string
	// Moves says that joining would move a seat here from another browser.
	Moves bool
	// SomeNamed and AllNamed say for which of its guests the list has a name.
	SomeNamed, AllNamed bool
}

// Invite checks a link's secret or a join code without spending it.
func (m *Match) Invite(secret string, now time.Time) (Invitation, error) {
	return m.InviteAs(Identity{}, secret, now)
}

// InviteAs is Invite for someone who may be signed in.
func (m *Match) InviteAs(identity Identity, secret string, now time.Time) (Invitation, error) {
	inv := Invitation{Intro: m.created.Intro, GeneratedNames: m.names.generated}
	if asks := m.asks(m.linkBySecret[secret]); asks != EntryOpen {
		inv.Asks = asks
	}
	if seat := m.ownSeat(secret, identity); seat != nil {
		inv.Moves, inv.GivenName = true, seat.Name()
		return inv, nil
	}
	l, err := m.linkFor(secret, now)
	switch {
	case err != nil:
	case inv.Asks == EntryGuests:
		inv.SomeNamed, inv.AllNamed = m.entry.unnamedGuests < len(m.entry.guestByKey), m.entry.unnamedGuests == 0
	case inv.Asks == EntrySignIn:
		inv.SuggestedName = fitName(identity.Name)
		if own := m.entry.linkByIdentity[identity.key()]; own != nil && own.usedUp() {
			err = errRemoved
		}
	default:
		inv.GivenName = l.Name
	}
	return inv, err
}

// errNoSuchSeat refuses a recovery code that opens no seat.
var errNoSuchSeat = domain.Refuse(domain.NotFound, "no seat in this game has that recovery code")

func (m *Match) recoverSeat(c Recover) ([]domain.Event, error) {
	seat := m.seatByRecovery[c.Recovery]
	if seat == nil || seat.left {
		return nil, errNoSuchSeat
	}
	return []domain.Event{&SeatMoved{Player: seat.ID, Key: c.Keys.Token, RecoveryKey: c.Keys.Recovery}}, nil
}

func (m *Match) leave(env domain.Env) ([]domain.Event, error) {
	for _, key := range env.By.Keys {
		if seat := m.seatByKey[key]; seat != nil && seat.Removed {
			return nil, nil
		}
	}
	seat, err := m.AsPlayer(env.By)
	if err != nil {
		return nil, err
	}
	return []domain.Event{&PlayersRemoved{Players: []string{seat.ID}, By: ByPlayer}}, m.checkJoinable(env.Now)
}

func (s *Seat) restorable() bool { return s.Removed && !s.left && !s.freed && !s.Bot }

// again is the join that seats a player once more, as they are.
func (s *Seat) again() *PlayerJoined {
	joined := &PlayerJoined{Player: s.ID, Key: s.key, RecoveryKey: s.recoveryKey, Bot: s.Bot, NameFixed: s.nameFixed, Naming: s.naming}
	if s.link != nil {
		joined.Link = s.link.Link
	}
	if s.via != nil {
		joined.Via = s.via.Link
	}
	return joined
}

func (m *Match) restore(c Restore, by Role) ([]domain.Event, error) {
	seat, err := m.SeatNamed(c.Player)
	switch {
	case err != nil || !seat.Removed:
		return nil, err
	case m.InLobby() != nil:
		return nil, m.InLobby()
	case seat.freed:
		return nil, domain.Refuse(domain.Conflict, "this seat was freed for its guest, so it cannot be restored")
	case !seat.restorable():
		return nil, domain.Refuse(domain.Conflict, "only a person whom the host removed can be restored; one who left can join again")
	case m.full():
		return nil, m.errFull()
	}
	joined := seat.again()
	joined.RestoredBy = by
	return []domain.Event{joined}, nil
}

// KeepsSeat reports whether opening a link leads a viewer back to their seat. A removed
// player gets a new one only by another ticket, or by being the host.
func (m *Match) KeepsSeat(v domain.Viewer, secret string) bool {
	who, l := m.Identify(v), m.linkBySecret[secret]
	if who.Seat == nil || !who.Seat.Removed {
		return who.Seat != nil
	}
	return !who.Runs() && !who.Seat.freed && (l == nil || l == who.Seat.link || l.Code != "")
}

func (m *Match) full() bool { return m.Players >= m.rules.MaxPlayers || len(m.Seats) >= m.maxSeats() }

func (m *Match) errFull() error {
	return domain.Refuse(domain.Conflict, "this game is full: it has room for %d players", m.rules.MaxPlayers)
}

func (m *Match) fillWithBots(c FillWithBots, env domain.Env) ([]domain.Event, error) {
	if c.Count < 1 || c.Count > maxBots {
		return nil, domain.BadField("count", "must be from 1 to %d", maxBots)
	}
	if err := m.InLobby(); err != nil {
		return nil, err
	}
	missing := c.Count - m.bots
	if m.Players+missing > m.rules.MaxPlayers || len(m.Seats) >= m.maxSeats() {
		return nil, domain.Refuse(domain.Conflict, "this game has room for %d players", m.rules.MaxPlayers)
	}
	var events []domain.Event
	batch := m.names.batch()
	names := env.Rand.Perm(len(botNames)) // There are more than maxBots.
	for i := range missing {
		events = append(events, &PlayerJoined{Player: env.NewID(), Bot: true, Naming: batch.unique("Bot "+botNames[names[i]], true)})
	}
	return events, nil
}

// maxSeats bounds the seats of a match in which players are removed and others join.
func (m *Match) maxSeats() int { return m.rules.MaxPlayers + 10_000 }

// Remove returns the removal and the seats that it takes away, so that the
// game can add what follows. Both are empty for a repeat.
func (m *Match) Remove(c Remove, env domain.Env) ([]domain.Event, []*Seat, error) {
	by, err := m.AsModerator(env.By)
	if err != nil {
		return nil, nil, err
	}
	chosen, err := m.seatsFor(c)
	if err != nil {
		return nil, nil, err
	}
	removed := &PlayersRemoved{By: by}
	var seats []*Seat
	for _, s := range chosen {
		if !s.Removed {
			seats, removed.Players = append(seats, s), append(removed.Players, s.ID)
		}
	}
	if len(seats) == 0 {
		return nil, nil, nil
	}
	return []domain.Event{removed}, seats, m.checkJoinable(env.Now)
}

func (m *Match) seatsFor(c Remove) ([]*Seat, error) {
	var wanted func(*Seat) bool
	switch {
	case c.Player != "" && c.Link == "" && !c.Bots:
		seat, err := m.SeatNamed(c.Player)
		return []*Seat{seat}, err
	case c.Link != "" && c.Player == "" && !c.Bots:
		l, err := m.findLink(c.Link)
		if err != nil {
			return nil, err
		}
		wanted = func(s *Seat) bool { return s.link == l || s.via == l }
	case c.Bots && c.Player == "" && c.Link == "":
		wanted = func(s *Seat) bool { return s.Bot }
	default:
		return nil, domain.Refuse(domain.Invalid, "say whom to remove with one of playerId, linkId and bots")
	}
	var seats []*Seat
	for _, s := range m.Seats {
		if wanted(s) {
			seats = append(seats, s)
		}
	}
	return seats, nil
}
