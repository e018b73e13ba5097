package domain

import (
	"slices"
	"strings"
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
	return &Finder[T]{search: strings.TrimSpace(search), key: SearchKey(search)}
}

// Offer keeps an item if the search finds it.
func (f *Finder[T]) Offer(item T, id, reference, name string) {
	if f.key == "" || id == f.search || reference == f.search {
		f.exact = append(f.exact, item)
		return
	}
	reference = SearchKey(reference)
	name = SearchKey(name)
	switch {
	case reference == f.key, f.RanksWholeNames && name == f.key:
		f.whole = append(f.whole, item)
	case strings.Contains(reference, f.key) || strings.Contains(name, f.key):
		f.partial = append(f.partial, item)
	}
}

// Results lists what was found.
func (f *Finder[T]) Results() []T { return slices.Concat(f.exact, f.whole, f.partial) }
