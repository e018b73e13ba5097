package match

import (
	"iter"
	"slices"

	"parlor/domain"
	"parlor/domain/room"
)

// SeatView is a seat as the host sees it.
type SeatView struct {
	PlayerID  string `json:"playerId"`
	Name      string `json:"name"`
	LinkID    string `json:"linkId,omitempty"`
	Reference string `json:"reference,omitempty" doc:"Masked for a moderator, whose search finds only a whole one"`
	Bot       bool   `json:"bot,omitempty"`
	Late      bool   `json:"late,omitempty"`
	Absent    bool   `json:"absent,omitempty" doc:"They have not answered the roll"`
	Removed   bool   `json:"removed,omitempty"`
	// Left marks a player who is removed at their own wish.
	Left bool `json:"left,omitempty"`
	// These are for pages, which offer only what would work.
	Restorable bool `json:"-"`
	Removable  bool `json:"-"`
	Renamable  bool `json:"-"`
}

// View is the seat as the host sees it.
func (s *Seat) View() SeatView {
	v := s.match.personView(s.Person(), s.Index+1)
	wouldMissStart := !s.Removed && !s.Late && !s.match.InTime(s, s.match.ChangedAt)
	v.Absent = s.Absent || wouldMissStart
	v.Late = s.Late && !s.Absent
	v.Removed = s.Removed
	v.Left = s.left
	return v
}

// personView shows someone as they stand in the room now. The number is that of their placeholder.
func (m *Match) personView(p *room.Person, number int) SeatView {
	return SeatView{
		PlayerID:   p.ID,
		Name:       m.nameOf(p, number),
		LinkID:     p.AdmissionTo(m.Number).Link,
		Reference:  m.referenceOf(p),
		Bot:        p.Bot,
		Removed:    p.Status() != room.In,
		Restorable: p.Restorable() && !m.Room.Closed(),
		Removable:  p.Status() == room.In && !m.Room.Closed(),
		Renamable:  m.Room.MayRename(p),
	}
}

func (m *Match) referenceOf(p *room.Person) string {
	if m.Erased() {
		return ""
	}
	return p.AdmissionTo(m.Number).Reference
}

// Roster is one page of a match's players.
type Roster struct {
	Total   int        `json:"total"`
	Players []SeatView `json:"players"`
}

// Roster lists a page of the players whom a search finds, newest first, with an exact
// reference before the rest.
func (m *Match) Roster(moderator room.Moderator, search string, offset, limit int) Roster {
	if search == "" {
		return Roster{Total: m.rosterSize(moderator), Players: m.rosterPage(moderator, m.rosterEntries(moderator), offset, limit)}
	}
	found := m.searchRoster(moderator, search)
	return Roster{Total: len(found), Players: m.rosterPage(moderator, slices.Values(found), offset, limit)}
}

// FindPlayers is a Roster without its total. Without a search, it costs only as much as is read of it.
func (m *Match) FindPlayers(moderator room.Moderator, search string, offset, limit int) []SeatView {
	if search == "" {
		return m.rosterPage(moderator, m.rosterEntries(moderator), offset, limit)
	}
	return m.Roster(moderator, search, offset, limit).Players
}

// rosterEntry is somebody on a roster. It is cheaper than their view, which only a page needs.
type rosterEntry struct {
	person *room.Person
	// seat is nil for someone without one.
	seat *Seat
	// number is that of their placeholder.
	number int
}

func (m *Match) searchRoster(moderator room.Moderator, search string) []rosterEntry {
	finder := domain.NewFinder[rosterEntry](search)
	for e := range m.rosterEntries(moderator) {
		finder.Offer(e, e.person.ID, moderator.Searchable(m.referenceOf(e.person), search), m.nameOf(e.person, e.number))
	}
	return finder.Results()
}

func (m *Match) rosterPage(moderator room.Moderator, entries iter.Seq[rosterEntry], offset, limit int) []SeatView {
	page := []SeatView{} // An empty page must be [] in JSON, not null.
	for _, e := range room.PageOf(entries, offset, limit) {
		v := m.entryView(e)
		v.Reference = moderator.Reference(v.Reference)
		page = append(page, v)
	}
	return page
}

// entryView says who is removed now, if the match speaks for the room.
func (m *Match) entryView(e rosterEntry) SeatView {
	if e.seat == nil {
		return m.personView(e.person, e.number)
	}
	v := e.seat.View()
	if m.speaksForRoom() {
		v.Removed = e.person.Status() != room.In
	}
	return v
}

func (m *Match) speaksForRoom() bool { return m.next == "" && !m.Erased() }

// unseated yields those whom a roster lists although they have no seat.
func (m *Match) unseated(moderator room.Moderator) iter.Seq[*room.Person] {
	return func(yield func(*room.Person) bool) {
		if !m.speaksForRoom() || m.seatByID.Len() == m.Room.Headcount() {
			return
		}
		for p := range moderator.People() {
			if p.Status() != room.Left && !m.hasSeat(p.ID) && !yield(p) {
				return
			}
		}
	}
}

// rosterSize counts rosterEntries without making them.
func (m *Match) rosterSize(moderator room.Moderator) int {
	size := m.seatByID.Len()
	for range m.unseated(moderator) {
		size++
	}
	return size
}

// rosterEntries has one entry for each person with a seat. The latest match speaks for the
// room, so it also has those who were removed earlier.
func (m *Match) rosterEntries(moderator room.Moderator) iter.Seq[rosterEntry] {
	return func(yield func(rosterEntry) bool) {
		for _, s := range slices.Backward(m.Seats) {
			if !s.Replaced && !yield(rosterEntry{person: s.Person(), seat: s, number: s.Index + 1}) {
				return
			}
		}
		number := m.seatByID.Len()
		for p := range m.unseated(moderator) {
			number++
			if !yield(rosterEntry{person: p, number: number}) {
				return
			}
		}
	}
}

// FindSeats lists the seats that have the search as their player's id, or in their
// name or reference. Exact matches come first; the rest are in order of sitting down.
// An empty search lists everyone. The caller checks who asks.
func (m *Match) FindSeats(search string) []*Seat {
	finder := domain.NewFinder[*Seat](search)
	finder.RanksWholeNames = true
	for _, s := range m.Seats {
		if !s.Replaced {
			p := s.Person()
			finder.Offer(s, s.ID, m.referenceOf(p), m.nameOf(p, s.Index+1))
		}
	}
	return finder.Results()
}
