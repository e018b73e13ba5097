package room

import (
	"slices"

	"parlor/domain"
)

// Trace is what a room keeps of somebody: a person, or a reference that nobody has joined by.
type Trace struct {
	// Match is the latest that they were in, or else the room's latest.
	Match string
	// Player is empty for a reference alone.
	Player    string
	Name      string
	Reference string
	// ListedName is what the guest list calls a person.
	ListedName string
}

// Traces finds people and references by a part of a name or of a reference, best first.
// ErasePerson wipes a trace that has a player, and EraseGuest any other.
func (r *Room) Traces(search string) []Trace {
	finder := domain.NewFinder[Trace](search)
	finder.RanksWholeNames = true
	// These are the references that go with one of the traces already.
	covered := map[string]bool{"": true}
	for _, p := range r.people.list {
		trace := Trace{Player: p.ID, Name: p.Name()}
		if p.ticket != nil {
			trace.Reference = p.ticket.Reference
			trace.ListedName = p.ticket.Name
			covered[p.ticket.key] = true
		}
		hasTexts := trace.Name != "" || trace.Reference != ""
		if !p.Bot && hasTexts {
			finder.Offer(trace, "", trace.Reference, trace.Name+" "+trace.ListedName)
		}
	}
	for _, l := range r.door.links {
		if !covered[l.key] {
			covered[l.key] = true
			finder.Offer(l.trace(), "", l.Reference, l.Name)
		}
	}
	traces := oncePerPerson(finder.Results())
	for i := range traces {
		traces[i].Match = r.lastMatchOf(r.Person(traces[i].Player))
	}
	return traces
}

// trace is a person's if a replaced list had them under this link, and otherwise the reference's alone.
func (l *link) trace() Trace {
	if p := l.holder; p != nil && slices.Contains(p.rare().formerTickets, l) {
		return Trace{Player: p.ID, Name: p.Name(), Reference: l.Reference, ListedName: l.Name}
	}
	return Trace{Name: l.Name, Reference: l.Reference}
}

// oncePerPerson keeps the first trace of each person.
func oncePerPerson(traces []Trace) []Trace {
	seen := map[string]bool{}
	return slices.DeleteFunc(traces, func(trace Trace) bool {
		repeated := trace.Player != "" && seen[trace.Player]
		seen[trace.Player] = true
		return repeated
	})
}

// lastMatchOf is the last match that a person was in. For nil, or someone who was in none, it is the room's latest.
func (r *Room) lastMatchOf(p *Person) string {
	if p == nil || len(p.stays) == 0 {
		return r.Latest()
	}
	if until := p.stays[len(p.stays)-1].until; until > 0 {
		return r.matches.at(until).id
	}
	return r.Latest()
}
