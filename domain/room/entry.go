package room

import (
	"cmp"
	"slices"
)

// Entry is the link that a person came by, and the host's label on it.
type Entry struct{ Link, Reference string }

// entry is the links that a person had from the match with one number on. They are
// remembered because standings show a link's reference, and finished ones never change.
type entry struct {
	from   int
	ticket *link
	shared *link
}

func (r *Room) noteEntry(p *Person) {
	now := entry{from: r.matches.count(), ticket: p.ticket, shared: p.shared}
	p.entries = slices.DeleteFunc(p.entries, func(e entry) bool { return e.from == now.from })
	p.entries = append(p.entries, now)
}

// EntryIn is how they came into the match with this number.
func (p *Person) EntryIn(match int) Entry {
	for _, e := range slices.Backward(p.entries) {
		if e.from <= match {
			return e.view()
		}
	}
	return Entry{}
}

func (e entry) view() Entry {
	own := cmp.Or(e.ticket, e.shared)
	switch {
	case own == nil:
		return Entry{}
	case own.Reference == "" && e.shared != nil:
		return Entry{Link: e.shared.Link}
	}
	return Entry{Link: own.Link, Reference: own.Reference}
}

// forgetFreedTickets takes a guest's reference from beside the results of someone who was
// parted from it. Their erasure leaves that reference on the list, where it is the guest's.
func (p *Person) forgetFreedTickets() {
	for i, e := range p.entries {
		if e.ticket != nil && e.ticket.Guest && e.ticket != p.ticket {
			p.entries[i].ticket = nil
		}
	}
}
