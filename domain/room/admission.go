package room

import (
	"cmp"
	"slices"
)

// Admission is the link that a person came by, and the host's label on it.
type Admission struct {
	Link      string
	Reference string
}

// admission is the links that a person had from the match numbered from on. Earlier ones
// are kept because standings show a link's reference, and finished standings never change.
type admission struct {
	from   int
	ticket *link
	shared *link
}

// admit notes the links that a person has come in by. Either id may be empty.
func (r *Room) admit(p *Person, linkID, viaID string) {
	releaseUse(p)
	p.shared = nil
	for _, id := range [...]string{linkID, viaID} {
		l := r.door.byID[id]
		switch {
		case l == nil:
		case l.isTicket():
			r.giveTicket(p, l)
		default:
			l.used++
			p.shared = l
			p.holdsUse = true
		}
	}
	p.recount()
	r.noteAdmission(p)
}

func (r *Room) giveTicket(p *Person, ticket *link) {
	ticket.used = 1
	r.door.setHolder(ticket, p)
	p.ticket = ticket
}

// releaseUse gives back the use of a shared link that a person holds, if they do.
func releaseUse(p *Person) {
	if p.holdsUse {
		p.shared.used--
		p.holdsUse = false
	}
}

// noteAdmission records the links that a person has now, in place of any earlier record of this match.
func (r *Room) noteAdmission(p *Person) {
	latest := admission{from: r.matches.count(), ticket: p.ticket, shared: p.shared}
	p.admissions = slices.DeleteFunc(p.admissions, func(a admission) bool { return a.from == latest.from })
	p.admissions = append(p.admissions, latest)
}

// AdmissionTo is how they came into the match with this number.
func (p *Person) AdmissionTo(match int) Admission {
	for _, a := range slices.Backward(p.admissions) {
		if a.from <= match {
			return a.view()
		}
	}
	return Admission{}
}

// view prefers the ticket, unless it has no reference to show and there is a shared link.
func (a admission) view() Admission {
	shown := cmp.Or(a.ticket, a.shared)
	switch {
	case shown == nil:
		return Admission{}
	case shown.Reference == "" && a.shared != nil:
		return Admission{Link: a.shared.Link}
	}
	return Admission{Link: shown.Link, Reference: shown.Reference}
}

// forgetFreedTickets unlinks a person from the guests that they were parted from. Erasing the
// person does not erase those guests, so their references would still show beside the person's results.
func (p *Person) forgetFreedTickets() {
	for i, a := range p.admissions {
		if a.ticket != nil && a.ticket.Guest && a.ticket != p.ticket {
			p.admissions[i].ticket = nil
		}
	}
}

// KnownToHavePlayed reports whether a person's token is known to belong to whoever played a match as them.
// Anyone can type the reference of a guest who has left, and must not get that guest's earlier prizes.
func (r *Room) KnownToHavePlayed(p *Person, match string) bool {
	return r.matches.numbers[match] >= p.rare().returnedWithoutTokenIn
}

// NeedsRelease reports whether a person played a match on evidence that someone else could have
// shown. The host then releases their prize, unless they prove who they are by their ticket link.
func (r *Room) NeedsRelease(p *Person, match string) bool {
	return p.rare().weakSince > 0 && r.matches.numbers[match] >= p.rare().weakSince
}

// doubt notes that a person's seat rests on weak evidence from this match on, unless it did already.
func (r *Room) doubt(p *Person) {
	p.changeRare().weakSince = cmp.Or(p.rare().weakSince, r.matches.count())
}

// prove ends all doubt about a person, for earlier matches too.
func (p *Person) prove() {
	p.changeRare().weakSince = 0
	p.changeRare().returnedWithoutTokenIn = 0
}

// weak reports whether what they have shown could be known to someone else.
func (a arrival) weak() bool {
	return a.mode == EntryGuests || (a.opensTicket() && a.ticket.exposed)
}

// proves reports whether they have shown that they are a person who was in doubt. Only the ticket
// that the seat was taken for does that: an impostor whose seat was freed may have one of their own.
func (a arrival) proves(p *Person) bool {
	if p.rare().weakSince == 0 || !a.opensTicket() || a.weak() {
		return false
	}
	if p.rare().freedFrom != nil {
		return a.ticket == p.rare().freedFrom
	}
	return a.ticket.holder == p
}
