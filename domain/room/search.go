package room

import (
	"slices"
	"strings"

	"parlor/domain"
)

// Finder collects what a search finds, best first, and otherwise in the order offered.
// It takes no notice of case and accents, and an empty search finds everything.
type Finder[T any] struct {
	// RanksWholeNames ranks a whole name as high as a whole reference.
	RanksWholeNames bool

	search string
	key    string
	// exact has the search as its id or reference, whole has it but for case and accents,
	// and partial has it somewhere in its reference or name.
	exact   []T
	whole   []T
	partial []T
}

// NewFinder returns a finder that has been offered nothing.
func NewFinder[T any](search string) *Finder[T] {
	return &Finder[T]{search: strings.TrimSpace(search), key: domain.SearchKey(search)}
}

// Offer keeps an item if the search finds it.
func (f *Finder[T]) Offer(item T, id, reference, name string) {
	if f.key == "" || id == f.search || reference == f.search {
		f.exact = append(f.exact, item)
		return
	}
	reference = domain.SearchKey(reference)
	name = domain.SearchKey(name)
	switch {
	case reference == f.key, f.RanksWholeNames && name == f.key:
		f.whole = append(f.whole, item)
	case strings.Contains(reference, f.key) || strings.Contains(name, f.key):
		f.partial = append(f.partial, item)
	}
}

// Results lists what was found.
func (f *Finder[T]) Results() []T { return slices.Concat(f.exact, f.whole, f.partial) }

const (
	// mask has one length, so that it does not tell how much it hides.
	mask = "•••"
	// A masked reference keeps its last maskedTail characters, if it has minMaskedLength.
	maskedTail      = 2
	minMaskedLength = 5
)

// Reference is as much of a reference as they may see. A moderator gets only enough to tell
// namesakes apart, since a whole one is somebody's address and half of what takes their seat.
func (m Moderator) Reference(whole string) string {
	if m.Role != ByModerator || whole == "" {
		return whole
	}
	characters := []rune(whole)
	if emailAddress.MatchString(whole) {
		user, host, _ := strings.Cut(whole, "@")
		initial := string(characters[0])
		if user == initial {
			initial = ""
		}
		return initial + mask + "@" + host
	}
	if len(characters) < minMaskedLength {
		return mask
	}
	return mask + string(characters[len(characters)-maskedTail:])
}

// Searchable is what their search may look in. A moderator finds a reference only by
// all of it, or they could spell one out letter by letter.
func (m Moderator) Searchable(reference, search string) string {
	switch {
	case m.Role != ByModerator:
		return reference
	case reference != "" && GuestKey(reference) == GuestKey(search):
		return search
	}
	return ""
}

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
	finder := NewFinder[Trace](search)
	finder.RanksWholeNames = true
	// These are the references that go with one of the traces already.
	covered := map[string]bool{"": true}
	for _, p := range r.people.list {
		trace := Trace{Player: p.ID, Name: p.Name()}
		if p.ticket != nil {
			trace.Reference = p.ticket.Reference
			trace.ListedName = p.ticket.Name
			covered[GuestKey(trace.Reference)] = true
		}
		hasTexts := trace.Name != "" || trace.Reference != ""
		if !p.Bot && hasTexts {
			finder.Offer(trace, "", trace.Reference, trace.Name+" "+trace.ListedName)
		}
	}
	for _, l := range r.door.links {
		if key := GuestKey(l.Reference); !covered[key] {
			covered[key] = true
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
