package room

import "cmp"

// ProvenFor reports whether a person's token is known to belong to whoever played a match as them.
// Anyone can type the reference of a guest who has left, and must not get that guest's earlier prizes.
func (r *Room) ProvenFor(p *Person, match string) bool {
	return r.matches.numbers[match] >= p.unprovenIn
}

// NeedsRelease reports whether a person played a match on evidence that someone else could have
// shown. The host then releases their prize, unless they prove who they are by their ticket link.
func (r *Room) NeedsRelease(p *Person, match string) bool {
	return p.unprovenSince > 0 && r.matches.numbers[match] >= p.unprovenSince
}

func (r *Room) doubt(p *Person) { p.unprovenSince = cmp.Or(p.unprovenSince, r.matches.count()) }

func (p *Person) prove() {
	p.unprovenSince = 0
	p.unprovenIn = 0
}

// weak reports whether what they have shown could be known to someone else.
func (a arrival) weak() bool { return a.mode == EntryGuests }

// proves reports whether they have shown that they are a person who was in doubt.
func (a arrival) proves(p *Person) bool {
	return p.unprovenSince > 0 && a.opensTicket() && !a.weak()
}
