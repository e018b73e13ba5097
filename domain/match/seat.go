package match

import (
	"container/list"
	"strings"

	"parlor/domain"
	"parlor/domain/room"
)

// Seat is one person's place in a match.
type Seat struct {
	// ID is the person's.
	ID string
	// Index is the seat's place in Match.Seats.
	Index int
	// Comeback is 0 unless they sat down after having gone.
	Comeback Comeback
	Bot      bool
	// Late marks someone who sat down after the start, or was absent at it. Absent says that they still are.
	Late    bool
	Absent  bool
	Removed bool
	// Replaced marks a seat that was removed, and whose person has sat down again since.
	Replaced bool

	// missedStart says that they were absent at the start.
	missedStart  bool
	everAnswered bool
	// left says that they were removed at their own wish.
	left bool
	// hasTexts says that they have written something that is not erased.
	hasTexts bool
	// answer is their place on the roll, if they have one, and answeredAt the Unix second at which they took it.
	answer     *list.Element
	answeredAt int64
	match      *Match
}

// Comeback is how someone who had gone got a seat again.
type Comeback uint8

// The ways back: by a link, to a match that they had a seat in, or because their removal was taken back.
const (
	Rejoined Comeback = iota + 1
	Restored
)

// Person is whose seat this is.
func (s *Seat) Person() *room.Person { return s.match.Room.Person(s.ID) }

// Name is the person's name as it is now, or a placeholder once they or the match are erased.
func (s *Seat) Name() string { return s.match.nameOf(s.Person(), s.Index+1) }

func (m *Match) nameOf(p *room.Person, number int) string {
	if p.Name() != "" && !m.Erased() {
		return p.Name()
	}
	return room.Placeholder(number)
}

// HasPlaceholders reports whether the match may show a placeholder for any name.
func (m *Match) HasPlaceholders() bool { return m.Erased() || m.Room.HasErasedPeople() }

// MissedStart reports whether they had their seat before the start, but were absent at it.
func (s *Seat) MissedStart() bool { return s.missedStart }

// PlayedBefore reports whether they were in the room's previous match too.
func (s *Seat) PlayedBefore() bool { return s.Person().WasIn(s.match.Number - 1) }

// Seat returns a person's seat, or nil.
func (m *Match) Seat(id string) *Seat {
	index, found := m.seatByID.Find(id, m.seatID)
	if !found {
		return nil
	}
	return m.Seats[index]
}

func (m *Match) seatID(index int) string { return m.Seats[index].ID }

func (m *Match) hasSeat(id string) bool { return m.Seat(id) != nil }

// RequireSeat is Seat for an id that someone sent, and refuses one that has none.
func (m *Match) RequireSeat(id string) (*Seat, error) {
	if seat := m.Seat(id); seat != nil {
		return seat, nil
	}
	return nil, room.ErrNoSuchPerson
}

// seatRoster seats those who were in the room as the match opened.
func (m *Match) seatRoster() []*Seat {
	m.Seats = make([]*Seat, 0, len(m.roster))
	for _, entrant := range m.roster {
		m.seat(entrant)
	}
	m.roster = nil
	return m.Seats
}

// TakesSeats implements room.Current. Finished standings never change.
func (m *Match) TakesSeats() bool {
	return m.ending == "" || (m.ending == Finished && m.rules.StaysOpen)
}

func (m *Match) seat(entrant room.Entrant) Change {
	if !m.TakesSeats() {
		return Change{}
	}
	s := &Seat{ID: entrant.ID, Index: len(m.Seats), Bot: entrant.Bot, Late: m.Started(), match: m}
	if old := m.Seat(s.ID); old != nil {
		old.Replaced = true
		s.Comeback = Rejoined
		s.hasTexts = old.hasTexts
	}
	m.Seats = append(m.Seats, s)
	m.seatByID.Put(s.Index, m.seatID)
	if s.Bot {
		m.bots++
	}
	m.Players++
	return Change{Seated: m.Seats[s.Index:]}
}

func (m *Match) unseat(e *room.PlayersRemoved) Change {
	var change Change
	for _, id := range e.Players {
		s := m.Seat(id)
		if s == nil || !s.Bot {
			m.changes.mark(id) // Even after the end, since their page would follow the rematch.
		}
		if !m.TakesSeats() {
			continue
		}
		s.Removed = true
		s.left = e.By == room.ByPlayer
		m.Players--
		m.roll.forget(s)
		if s.Absent {
			s.Absent = false
			m.roll.absent--
		}
		if s.Bot {
			m.bots--
		}
		change.Unseated = append(change.Unseated, s)
	}
	return change
}

// noteTexts notices that a player has written something, which an erasure must then wipe.
func (m *Match) noteTexts(e domain.Vaulted) {
	subject, _ := e.Vault()
	player := strings.TrimPrefix(subject, room.TextsOf(""))
	if seat := m.Seat(player); seat != nil {
		seat.hasTexts = true
	}
}

func (m *Match) forgetTexts(players []string) {
	for _, id := range players {
		if seat := m.Seat(id); seat != nil {
			seat.hasTexts = false
			m.MarkSeat(seat)
		}
	}
}

// HasTexts implements room.Current.
func (m *Match) HasTexts(player string) bool { return m.hasSeat(player) && m.Seat(player).hasTexts }

// CameLate implements room.Current.
func (m *Match) CameLate(player string) bool {
	seat := m.Seat(player)
	return seat != nil && seat.Late && !seat.missedStart
}

// CheckPlaces implements room.Current.
func (m *Match) CheckPlaces(more int) error {
	most := m.rules.MaxPlayers
	if m.Room.Trusted() {
		most = max(most, m.rules.MaxTrustedPlayers)
	}
	if m.Room.PeopleIn()+more > most || len(m.Seats) >= most+maxRemovedSeats {
		return domain.Refuse(domain.Conflict, "refusal.gameFull", "Most", most)
	}
	return nil
}
