package room

import (
	"iter"
	"slices"
)

// A host's page is drawn again at every change, while the room is locked. So it reads
// counts that are kept up to date, and only one page of each list.

// setStatus changes a person's status, and the counts that depend on it.
func (r *Room) setStatus(p *Person, status Status) {
	for _, l := range p.rare().held {
		r.door.countGuest(l, -1)
	}
	p.status = status
	for _, l := range p.rare().held {
		r.door.countGuest(l, 1)
	}
	p.recount()
}

// setHolder gives a ticket to a person, or to nobody.
func (d *door) setHolder(ticket *link, p *Person) {
	d.countGuest(ticket, -1)
	ticket.holder = p
	d.countGuest(ticket, 1)
	p.hold(ticket)
}

// hold notes a ticket of a person, who may be nil.
func (p *Person) hold(ticket *link) {
	if p != nil && !slices.Contains(p.rare().held, ticket) {
		rare := p.changeRare()
		rare.held = append(rare.held, ticket)
	}
}

func (p *Person) addFormerTicket(ticket *link) {
	rare := p.changeRare()
	rare.formerTickets = append(rare.formerTickets, ticket)
}

// recount counts a person with their shared link for as long as they are in.
func (p *Person) recount() {
	if p.countedWith != nil {
		p.countedWith.present--
		p.countedWith = nil
	}
	if p.status == In && p.shared != nil {
		p.countedWith = p.shared
		p.countedWith.present++
	}
}

// people counts those who came by the link and are in now.
func (l *link) people() int {
	if l.holderIs(In) {
		return l.present + 1
	}
	return l.present
}

// CameBy counts those whom a Remove of this link would take out.
func (m Moderator) CameBy(linkID string) int {
	if l := m.room.door.byID[linkID]; l != nil {
		return l.people()
	}
	return 0
}

// PageOf takes up to limit items after the first offset, and reads no further.
func PageOf[T any](all iter.Seq[T], offset, limit int) []T {
	var page []T
	for item := range all {
		if len(page) == limit {
			break
		}
		if offset > 0 {
			offset--
			continue
		}
		page = append(page, item)
	}
	return page
}

// GuestsFrom is one page of what FindGuests finds without a search.
func (h Host) GuestsFrom(offset, limit int) GuestList {
	d := &h.room.door
	listed := func(yield func(*link) bool) {
		for _, l := range d.guests {
			if l.isListed() && !yield(l) {
				return
			}
		}
	}
	list := GuestList{Listed: d.listed, In: d.guestsIn}
	for _, l := range PageOf(listed, offset, limit) {
		list.Found = append(list.Found, l.guestView())
	}
	return list
}

// isShownApart reports whether OtherLinks leaves it out: the link for everybody, or a former one that nobody used.
func (l *link) isShownApart() bool { return l.Code != "" && (!l.revoked || l.used == 0) }

// OtherLinks is one page of the links beside the one for everybody, newest first, and how many
// there are. A search narrows them as it does in FindLinks.
func (h Host) OtherLinks(search string, offset, limit int) (page []LinkView, total int) {
	d := &h.room.door
	if search != "" {
		found := slices.DeleteFunc(h.FindLinks(search), func(v LinkView) bool { return d.byID[v.ID].isShownApart() })
		return PageOf(slices.Values(found), offset, limit), len(found)
	}
	others := func(yield func(LinkView) bool) {
		for _, l := range slices.Backward(d.links) {
			if !l.isShownApart() && !yield(l.view()) {
				return
			}
		}
	}
	total = len(d.links)
	for _, l := range d.joinAlls {
		if l.isShownApart() {
			total--
		}
	}
	return PageOf(others, offset, limit), total
}
