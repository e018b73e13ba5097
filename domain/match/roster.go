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
	v := s.match.personView(s.Person())
	v.Name = s.Name()
	wouldMissStart := !s.Removed && !s.Late && !s.match.InTime(s, s.match.ChangedAt)
	v.Absent = s.Absent || wouldMissStart
	v.Late = s.Late && !s.Absent
	v.Removed = s.Removed
	v.Left = s.left
	return v
}

// personView shows someone as they stand in the room now.
func (m *Match) personView(p *room.Person) SeatView {
	admission := p.AdmissionTo(m.Number)
	v := SeatView{
		PlayerID:   p.ID,
		LinkID:     admission.Link,
		Bot:        p.Bot,
		Removed:    p.Status() != room.In,
		Restorable: p.Restorable() && !m.Room.Closed(),
		Removable:  p.Status() == room.In && !m.Room.Closed(),
		Renamable:  m.Room.MayRename(p),
	}
	if !m.Erased() {
		v.Name = p.Name()
		v.Reference = admission.Reference
	}
	return v
}

// Roster is one page of a match's players.
type Roster struct {
	Total   int        `json:"total"`
	Players []SeatView `json:"players"`
}

// Roster lists a page of the players whom a search finds, newest first, with an exact
// reference before the rest.
func (m *Match) Roster(moderator room.Moderator, search string, offset, limit int) Roster {
	roster := Roster{Players: []SeatView{}} // An empty page must be [] in JSON, not null.
	for v := range m.FindPlayers(moderator, search) {
		if search == "" && len(roster.Players) == limit {
			roster.Total = m.rosterSize(moderator)
			break
		}
		if roster.Total >= offset && len(roster.Players) < limit {
			roster.Players = append(roster.Players, v)
		}
		roster.Total++
	}
	return roster
}

// FindPlayers yields all of a Roster. Without a search, it costs only as much as is read of it.
func (m *Match) FindPlayers(moderator room.Moderator, search string) iter.Seq[SeatView] {
	found := m.rosterViews(moderator)
	if search != "" {
		finder := domain.NewFinder[SeatView](search)
		for v := range found {
			finder.Offer(v, v.PlayerID, moderator.Searchable(v.Reference, search), v.Name)
		}
		found = slices.Values(finder.Results())
	}
	return func(yield func(SeatView) bool) {
		for v := range found {
			v.Reference = moderator.Reference(v.Reference)
			if !yield(v) {
				return
			}
		}
	}
}

func (m *Match) speaksForRoom() bool { return m.next == "" && !m.Erased() }

// unseated yields those whom a roster lists although they have no seat.
func (m *Match) unseated(moderator room.Moderator) iter.Seq[*room.Person] {
	return func(yield func(*room.Person) bool) {
		if !m.speaksForRoom() {
			return
		}
		for p := range moderator.People() {
			if p.Status() != room.Left && !m.hasSeat(p.ID) && !yield(p) {
				return
			}
		}
	}
}

// rosterSize counts rosterViews without making them.
func (m *Match) rosterSize(moderator room.Moderator) int {
	size := 0
	for _, s := range m.Seats {
		if !s.Replaced {
			size++
		}
	}
	for range m.unseated(moderator) {
		size++
	}
	return size
}

// rosterViews has one entry for each person with a seat. The latest match speaks for the
// room, so it also has those who were removed earlier, and says who is removed now.
func (m *Match) rosterViews(moderator room.Moderator) iter.Seq[SeatView] {
	latest := m.speaksForRoom()
	return func(yield func(SeatView) bool) {
		listed := 0
		for _, s := range slices.Backward(m.Seats) {
			if s.Replaced {
				continue
			}
			v := s.View()
			if latest {
				v.Removed = s.Person().Status() != room.In
			}
			if !yield(v) {
				return
			}
			listed++
		}
		for p := range m.unseated(moderator) {
			v := m.personView(p)
			if v.Name == "" {
				v.Name = room.Placeholder(listed + 1)
			}
			if !yield(v) {
				return
			}
			listed++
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
			v := s.View()
			finder.Offer(s, s.ID, v.Reference, v.Name)
		}
	}
	return finder.Results()
}
