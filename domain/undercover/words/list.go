package words

import (
	"strings"

	"parlor/domain"
)

// The limits of a list that a host brings.
const (
	MaxPairs     = 10_000
	MaxFileBytes = 2 << 20
	// MaxRows counts all that is not blank, and so bounds the problems too.
	MaxRows    = 2 * MaxPairs
	MaxColumns = 32
)

// List is a host's file as it was understood. Every row that is not blank is
// an entry, a problem or a skipped line.
type List struct {
	Entries  []Entry   `json:"entries"`
	Problems []Problem `json:"problems"`
	Format   Format    `json:"format"`
}

// Entry is a usable pair. Lines count from 1.
type Entry struct {
	Pair
	Line     int       `json:"line"`
	Warnings []Warning `json:"warnings,omitempty"`
}

// Problem is a line that gave no pair. Text is the start of the line.
type Problem struct {
	Line    int    `json:"line"`
	Text    string `json:"text"`
	Message string `json:"message"`
}

// Format is what Parse detected, for the host to confirm.
type Format struct {
	// Encoding is "UTF-8", "UTF-16" or "Windows-1252".
	Encoding string `json:"encoding"`
	// Separator is a name such as "comma", "semicolon" or "tab".
	Separator string `json:"separator"`
	// Columns has "word", "category", "difficulty", "number" or "ignored" for each.
	Columns []string  `json:"columns"`
	Skipped []Skipped `json:"skipped"`
}

// Skipped is a line that was not meant as a pair.
type Skipped struct {
	Line int    `json:"line"`
	Text string `json:"text"`
	// As is "title", "header" or "comment".
	As string `json:"as"`
}

// Pairs returns the usable pairs in the order of the file.
func (l List) Pairs() []Pair {
	pairs := make([]Pair, len(l.Entries))
	for i, entry := range l.Entries {
		pairs[i] = entry.Pair
	}
	return pairs
}

// Parse reads pairs as people save or paste them, and checks each. It refuses
// a file that is too large or cannot be read at all. A fault in one line is a
// Problem, so a list may come back with no usable pair.
func Parse(file []byte) (List, error) {
	if len(file) > MaxFileBytes {
		return List{}, domain.Refuse(domain.TooLarge, "the list is larger than %d MiB", MaxFileBytes>>20)
	}
	text, encoding, err := decode(file)
	if err != nil {
		return List{}, err
	}
	if strings.TrimSpace(text) == "" {
		return List{}, domain.Refuse(domain.Invalid, "the list is empty")
	}
	sep, text, ok := findSeparator(text)
	if !ok {
		return List{}, domain.Refuse(domain.Invalid,
			"no line has two words with a comma, semicolon or tab between them; write one pair a line, such as: coffee, tea")
	}
	var all []row
	for r := range rows(text, sep) {
		if all = append(all, r); len(all) > MaxRows {
			return List{}, domain.Refuse(domain.TooLarge, "the list has more than %d lines; the most is %d pairs", MaxRows, MaxPairs)
		}
	}
	rd := reader{sep: sep, seen: map[[2]string]int{}, List: List{
		Entries: []Entry{}, Problems: []Problem{},
		Format: Format{Encoding: encoding, Separator: sep.name, Skipped: []Skipped{}},
	}}
	if all, err = rd.body(all); err != nil {
		return List{}, err
	}
	for _, r := range all {
		rd.read(r)
	}
	if len(rd.Entries)+len(rd.Problems) == 0 {
		return List{}, domain.Refuse(domain.Invalid, "the list has a title or a header, but no pairs")
	}
	if len(rd.Entries) > MaxPairs {
		return List{}, domain.Refuse(domain.TooLarge, "the list has %d pairs; the most is %d", len(rd.Entries), MaxPairs)
	}
	for i, entry := range rd.Entries {
		rd.Entries[i].Warnings = append(Check(entry.A, entry.B), entry.Warnings...)
	}
	return rd.List, nil
}
