// Package lookup finds the items of a long list by a key that each of them holds.
//
// A map would keep every key a second time, and have the collector follow two pointers for each.
// A Table takes a third of the memory and has no pointers, which a match of a million needs: see BenchmarkTable.
package lookup

import (
	"hash/maphash"
	"slices"
)

// seed only spreads the keys. No result depends on it.
var seed = maphash.MakeSeed()

// Table maps keys to positions in a list. The zero Table is empty.
//
// Its methods are given keyAt, which returns the key that the item at a position has now.
// So nothing is ever deleted: an item whose key has changed is no longer found by the old one.
type Table struct {
	// slots has a power of two for its length. A key is in the first slot from its hash on that was free.
	slots []slot
	used  int
}

type slot struct {
	hash uint32
	// number is the position plus 1, and 0 in a free slot.
	number uint32
}

func hashOf(key string) uint32 {
	return uint32(maphash.String(seed, key)) //nolint:gosec // Half of its bits will do.
}

// Find returns the position that was last put for a key, if the item there still has it.
func (t *Table) Find(key string, keyAt func(int) string) (position int, found bool) {
	if t.used == 0 {
		return 0, false
	}
	s := t.probe(hashOf(key), func(position int) bool { return keyAt(position) == key })
	return int(s.number) - 1, s.number != 0
}

// Put notes the key of the item at a position. It replaces any other item that has that key.
func (t *Table) Put(position int, keyAt func(int) string) {
	if 4*t.used >= 3*len(t.slots) {
		t.grow()
	}
	key := keyAt(position)
	hash := hashOf(key)
	s := t.probe(hash, func(other int) bool { return keyAt(other) == key })
	if s.number == 0 {
		t.used++
	}
	*s = slot{hash: hash, number: uint32(position + 1)} //nolint:gosec // No list has 4 billion items.
}

// Len counts the different keys that were put, as long as no item has changed its own.
func (t *Table) Len() int { return t.used }

// Clone returns a table for a copy of the list.
func (t *Table) Clone() Table { return Table{slots: slices.Clone(t.slots), used: t.used} }

// probe returns the slot with a hash whose position matches, or else the free one where it would go.
func (t *Table) probe(hash uint32, matches func(position int) bool) *slot {
	mask := len(t.slots) - 1
	for i := int(hash) & mask; ; i = (i + 1) & mask {
		s := &t.slots[i]
		if s.number == 0 || s.hash == hash && matches(int(s.number)-1) {
			return s
		}
	}
}

func (t *Table) grow() {
	const leastSlots = 8
	old := t.slots
	t.slots = make([]slot, max(leastSlots, 2*len(old)))
	for _, s := range old {
		if s.number != 0 {
			*t.probe(s.hash, func(int) bool { return false }) = s
		}
	}
}
