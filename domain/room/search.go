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
