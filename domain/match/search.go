package match

import (
	"iter"
	"slices"
	"strings"

	"parlor/domain"
)

// finder collects what a search finds, best first, and otherwise in the order given.
type finder[T any] struct {
	search, key string
	// namesCount ranks an exact name as it does a reference in another case.
	namesCount bool
	// found has the exact ids and references, those that fold to the search, and the rest.
	found [3][]T
}

func newFinder[T any](search string) *finder[T] {
	return &finder[T]{search: strings.TrimSpace(search), key: domain.SearchKey(search)}
}

func (f *finder[T]) offer(item T, id, reference, name string) {
	if f.key == "" || id == f.search || reference == f.search {
		f.found[0] = append(f.found[0], item)
		return
	}
	switch reference, name = domain.SearchKey(reference), domain.SearchKey(name); {
	case reference == f.key || f.namesCount && name == f.key:
		f.found[1] = append(f.found[1], item)
	case strings.Contains(reference, f.key) || strings.Contains(name, f.key):
		f.found[2] = append(f.found[2], item)
	}
}

func (f *finder[T]) results() []T { return slices.Concat(f.found[:]...) }

// FindSeats lists the seats that have the search as their player's id, or in their
// name or reference, whatever its case and accents. Exact matches come first; the
// rest are in order of joining. The caller checks who asks.
func (m *Match) FindSeats(search string) []*Seat {
	f := newFinder[*Seat](search)
	f.namesCount = true
	return m.findSeats(f, slices.All(m.Seats))
}

func (m *Match) findSeats(f *finder[*Seat], seats iter.Seq2[int, *Seat]) []*Seat {
	for _, s := range seats {
		if v := s.View(); m.seatByID[s.ID] == s {
			f.offer(s, s.ID, v.Reference, v.Name)
		}
	}
	return f.results()
}

// FindLinks is FindSeats for the host's links, newest first. It finds a link by its
// reference, its id or its whole address.
func (m *Match) FindLinks(v domain.Viewer, search string) ([]LinkView, error) {
	if _, err := m.AsHost(v); err != nil {
		return nil, err
	}
	if l := m.linkBySecret[strings.TrimSpace(search[strings.LastIndex(search, "/")+1:])]; l != nil {
		return []LinkView{l.View()}, nil
	}
	f := newFinder[LinkView](search)
	for _, l := range slices.Backward(m.links) {
		f.offer(l.View(), l.Link, l.Reference, "")
	}
	return f.results(), nil
}
