package match

import (
	"slices"
	"strings"

	"parlor/domain"
)

func (m *Match) eraseTexts(c Erase, by Role) ([]domain.Event, error) {
	if c.Retention {
		by = ""
	}
	if c.Player == "" {
		if m.ending == "" {
			return nil, domain.Refuse(domain.Conflict, "this game is still on; finish or cancel it before erasing it")
		}
		return eventUnless(m.erased, &TextsErased{By: by}), nil
	}
	own, err := m.Erasure(c.Player)
	if err == nil {
		c.Ticket, c.Reissued = own.Ticket, own.Reissued+" "+c.Reissued
	}
	var tickets []string
	repeat := err != nil || m.seatByID[c.Player].erased
	for id := range strings.FieldsSeq(c.Ticket + " " + c.Reissued) {
		if l := m.linkByID[id]; l != nil && !slices.Contains(tickets, id) {
			tickets, repeat = append(tickets, id), repeat && l.Reference == "" && l.Identity == ""
		}
	}
	erased := &TextsErased{Player: c.Player, By: by}
	if len(tickets) == 0 {
		return eventUnless(repeat, erased), err
	}
	erased.Ticket, erased.Reissued = tickets[0], strings.Join(tickets[1:], " ")
	events := eventUnless(repeat, erased)
	// A guest or an identity who left and came back has had other seats.
	for _, s := range m.Seats {
		if s.left && !s.erased && s.ID != c.Player && s.link != nil && s.link.personal() && s.link.Link == erased.Ticket {
			events = append(events, &TextsErased{Player: s.ID, By: by})
		}
	}
	return events, nil
}

// Erasure is the command that erases one of this match's players, here and in
// the room's other matches.
func (m *Match) Erasure(player string) (Erase, error) {
	seat, err := m.SeatNamed(player)
	c := Erase{Player: player}
	if err != nil || seat.link == nil || seat.link.Uses != 1 {
		return c, err
	}
	var others []string
	for _, l := range m.links {
		if l != seat.link && l.Reference != "" && l.Reference == seat.link.Reference {
			others = append(others, l.Link)
		}
	}
	c.Ticket, c.Reissued = seat.link.Link, strings.Join(others, " ")
	return c, nil
}

func (e *TextsErased) tickets() []string { return strings.Fields(e.Ticket + " " + e.Reissued) }

func (m *Match) erase(e *TextsErased) {
	if e.Player != "" {
		if seat := m.seatByID[e.Player]; seat != nil {
			m.eraseSeat(seat)
			m.MarkSeat(seat)
		}
		for _, id := range e.tickets() {
			m.eraseLink(m.linkByID[id])
		}
		return
	}
	m.erased = true
	m.look = lookState{changes: m.look.changes}
	m.crew.erase()
	m.markAllSeats()
	m.created.Name, m.created.Intro, m.created.ScreenSecret = "", "", ""
	m.names.setRules(&NamesRuled{Generated: m.names.generated, WholeWords: m.names.wholeWords, Clean: m.names.clean})
	for _, s := range m.Seats {
		m.eraseSeat(s)
	}
	for _, l := range slices.Concat(m.links, m.entry.identities) {
		m.eraseLink(l)
	}
}

func (m *Match) eraseSeat(s *Seat) {
	m.setName(s, Naming{Suffix: s.naming.Suffix, Generated: s.naming.Generated})
	s.erased = true
}

func (m *Match) eraseLink(l *link) {
	m.eraseEntry(l)
	delete(m.linkBySecret, l.Secret)
	if m.linkByReference[l.Reference] == l {
		delete(m.linkByReference, l.Reference)
	}
	l.Secret, l.Reference = "", ""
}
