// Package deny finds unwanted words in names: those of a host's own list, and
// those of a built-in list of offensive words.
package deny

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"parlor/domain"
)

// spelling is a text as a deny list reads it: without case, accents, spaces and
// punctuation, and with letters for the digits that stand for them.
type spelling struct {
	letters []byte
	// before says what lies before each byte of letters, and after the last.
	before []boundary
	// broken is set if spaces or punctuation were dropped.
	broken bool
}

type boundary byte

const (
	inWord boundary = iota
	// wordEdge is where a capital, a number or a script without spaces begins a word.
	wordEdge
	// gap is where spaces or punctuation stood.
	gap
)

// Each character of disguises is read as the letter at the same place in disguised.
const (
	disguises = "013457@$!l"
	disguised = "oieastasii"
)

type runeClass byte

const (
	separator runeClass = iota
	small
	capital
	digit
	// single is a character that may be a word by itself, as in Chinese, or an emoji.
	single
	// attached is a mark or an invisible character, which belongs to the one before it.
	attached
)

func classOf(r rune) runeClass {
	switch {
	case unicode.IsLower(r):
		return small
	case unicode.IsUpper(r):
		return capital
	case unicode.IsDigit(r) || strings.ContainsRune(disguises, r):
		return digit
	case r <= unicode.MaxASCII || unicode.IsSpace(r) || unicode.IsPunct(r) || r == '\u2800':
		return separator
	case unicode.In(r, unicode.M, unicode.Lm, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point):
		return attached
	case !unicode.IsLetter(r) || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai):
		return single
	}
	return small
}

func spell(text string) spelling {
	s := spelling{
		letters: make([]byte, 0, len(text)),
		before:  make([]boundary, 0, len(text)+1),
	}
	s.before = append(s.before, gap)
	start := 0
	last := separator
	for i, r := range text {
		class := classOf(r)
		if class == attached {
			continue
		}
		sameWord := class == last || (last == capital && class == small)
		if class == single || !sameWord {
			s.add(text[start:i], last)
			start = i
		}
		last = class
	}
	s.add(text[start:], last)
	if len(s.letters) == 0 { // Punctuation alone is compared as it stands.
		s.add(text, single)
	}
	return s
}

func (s *spelling) add(word string, class runeClass) {
	if class == separator {
		s.before[len(s.letters)] = gap
		s.broken = s.broken || word != ""
		return
	}
	for _, b := range []byte(domain.WordKey(word)) {
		if i := strings.IndexByte(disguises, b); i >= 0 {
			b = disguised[i]
		}
		s.letters = append(s.letters, b)
		s.before = append(s.before, inWord)
	}
	s.before[len(s.letters)] = max(s.before[len(s.letters)], wordEdge)
}

// List is a deny list as a trie of bytes, so that checking a name costs much the
// same however long the list is: see BenchmarkDenyList.
type List struct {
	labels   []byte
	children []*List
	// entries are those that end here.
	entries []entry
}

type entry struct {
	// start and end are the least boundaries that a match must have.
	start boundary
	end   boundary
	// gaps counts those within the entry.
	gaps int
}

// New returns a list that finds its entries anywhere in a name or, with wholeWords,
// only as whole words, except at an end where the entry has a *.
func New(entries []string, wholeWords bool) *List {
	root := &List{}
	edge := inWord
	if wholeWords {
		edge = wordEdge
	}
	for _, text := range entries {
		root.add(text, edge)
	}
	return root
}

func (t *List) add(text string, edge boundary) {
	s := spell(strings.Trim(text, "*"))
	if len(s.letters) == 0 {
		s = spell(text)
	}
	node := t
	var e entry
	for i, b := range s.letters {
		if node.child(b) == nil {
			node.labels = append(node.labels, b)
			node.children = append(node.children, &List{})
		}
		node = node.child(b)
		if i > 0 && s.before[i] == gap {
			e.gaps++
		}
	}
	if s.broken { // "s&m" is a match across a gap too, and must not be found in "Smith".
		edge = max(edge, wordEdge)
	}
	if !strings.HasPrefix(text, "*") {
		e.start = edge
	}
	if !strings.HasSuffix(text, "*") {
		e.end = edge
	}
	node.entries = append(node.entries, e)
}

func (t *List) child(b byte) *List {
	if i := slices.Index(t.labels, b); i >= 0 {
		return t.children[i]
	}
	return nil
}

// Denies reports whether a name holds an entry. A nil List is empty.
func (t *List) Denies(name string) bool {
	if t == nil || len(t.labels) == 0 {
		return false
	}
	for range t.find(spell(name)) {
		return true
	}
	return false
}

// found is where an entry lies in a spelling's letters.
type found struct {
	from int
	to   int
	// extraGaps counts the gaps within it beyond the entry's own.
	extraGaps int
}

// find yields the matches. One across a gap counts only from the edge of a word to the
// edge of one: "a s s" holds "ass", and "Thomas Scott" does not.
func (t *List) find(s spelling) iter.Seq[found] {
	return func(yield func(found) bool) {
		for from := range s.letters {
			node := t
			gaps := 0
			least := inWord
			for to := from + 1; to <= len(s.letters); to++ {
				node = node.child(s.letters[to-1])
				if node == nil {
					break
				}
				for _, e := range node.entries {
					if s.before[from] < max(e.start, least) || s.before[to] < max(e.end, least) {
						continue
					}
					if !yield(found{from: from, to: to, extraGaps: gaps - e.gaps}) {
						return
					}
				}
				if s.before[to] == gap {
					gaps++
					least = wordEdge
				}
			}
		}
	}
}
