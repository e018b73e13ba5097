package words

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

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
	for _, r := range rd.body(all) {
		rd.read(r)
	}
	if len(rd.Entries) > MaxPairs {
		return List{}, domain.Refuse(domain.TooLarge, "the list has %d pairs; the most is %d", len(rd.Entries), MaxPairs)
	}
	for i, entry := range rd.Entries {
		rd.Entries[i].Warnings = append(Check(entry.A, entry.B), entry.Warnings...)
	}
	return rd.List, nil
}

// reader builds a List row by row.
type reader struct {
	List
	sep    separator
	layout layout
	// header has no cells if the file has none.
	header row
	// marked is set if the lines begin with numbers or bullets.
	marked bool
	seen   map[[2]string]int
}

// body deals with the title and the header, and returns the rows below them.
func (rd *reader) body(all []row) []row {
	at, l := findHeader(all)
	if at >= 0 {
		for _, r := range all[:at] {
			if r.filled() >= 2 && !r.comment() {
				rd.problem(r, fmt.Sprintf("stands above the header on line %d; if it is a pair, move it below", all[at].line))
			} else {
				rd.skip(r, "title")
			}
		}
		rd.header, all = all[at], all[at+1:]
		rd.skip(rd.header, "header")
	} else {
		for len(all) > 1 && all[0].filled() < 2 && !all[0].unclosed && rd.strayMark(all[0]) == "" {
			rd.skip(all[0], "title")
			all = all[1:]
		}
		l = guessLayout(slices.DeleteFunc(slices.Clone(all), row.comment))
	}
	a, _ := l.words()
	rd.marked = most(all, func(r row) bool { return listMark.MatchString(r.cell(a)) })
	rd.layout, rd.Format.Columns = l, l
	return all
}

func (rd *reader) read(r row) {
	switch {
	case r.comment():
		rd.skip(r, "comment")
		return
	case slices.EqualFunc(r.cells, rd.header.cells, strings.EqualFold):
		rd.skip(r, "header")
		return
	}
	entry, err := rd.entry(r)
	if err != nil {
		rd.problem(r, err.Error())
		return
	}
	key := entry.key()
	if first, ok := rd.seen[key]; ok {
		rd.problem(r, fmt.Sprintf("repeats the pair on line %d", first))
		return
	}
	rd.seen[key] = r.line
	rd.Entries = append(rd.Entries, entry)
}

func (rd *reader) entry(r row) (Entry, error) {
	if fault := rd.shapeFault(r); fault != "" {
		return Entry{}, domain.Refuse(domain.Invalid, "%s", fault)
	}
	i, j := rd.layout.words()
	a, b := r.cell(i), r.cell(j)
	if rd.marked {
		a = listMark.ReplaceAllString(a, "$1$2")
	}
	for _, word := range []string{a, b} {
		if garbled(word) {
			return Entry{}, domain.Refuse(domain.Invalid, "a word was damaged when the file was saved; type it again and %s", saveAsText)
		}
		if strings.Contains(word, "\n") && strings.ContainsAny(word, rd.sep.marks) {
			return Entry{}, domain.Refuse(domain.Invalid, "a quotation mark is not closed until a later line")
		}
	}
	pair, err := CleanPair(oneLine(a), oneLine(b))
	if err != nil {
		return Entry{}, err
	}
	category := r.cell(slices.Index(rd.layout, categoryColumn))
	if pair.Category, err = domain.CleanLine("category", oneLine(category), MaxCategoryLength); err != nil {
		return Entry{}, err
	}
	level := r.cell(slices.Index(rd.layout, difficultyColumn))
	pair.Difficulty = difficulty(level)
	entry := Entry{Pair: pair, Line: r.line}
	if level != "" && pair.Difficulty == "" {
		entry.Warnings = []Warning{{RuleDifficulty, fmt.Sprintf("the difficulty “%s” is not easy, medium or hard, and was left out", excerpt(level))}}
	}
	return entry, nil
}

// shapeFault says why a row does not fit the file's columns, if it does not.
func (rd *reader) shapeFault(r row) string {
	if r.unclosed {
		return "a quotation mark is not closed"
	}
	if other := rd.strayMark(r); other != "" {
		return fmt.Sprintf("uses a %s where the other lines use a %s", other, rd.sep.name)
	}
	for i, cell := range r.cells {
		kind := ignoredColumn
		if i < len(rd.layout) {
			kind = rd.layout[i]
		}
		// A column may be ignored only if the header shows that it is meant.
		named := i < len(rd.header.cells)
		switch {
		case cell == "":
		case i >= MaxColumns:
			return fmt.Sprintf("has more than %d columns", MaxColumns)
		case kind == ignoredColumn && !named:
			return fmt.Sprintf("has too many columns: “%s” is extra; put quotes around a phrase with a %s in it, or name the columns in a header",
				excerpt(cell), rd.sep.name)
		case kind == numberColumn && !named && !numeral.MatchString(cell):
			return "has no number in front, as the other lines do"
		}
	}
	return ""
}

// strayMark names another separator that would make a pair of an unsplit row.
func (rd *reader) strayMark(r row) string {
	if r.filled() != 1 || r.comment() {
		return ""
	}
	for _, sep := range separators {
		if sep.name != rd.sep.name && sep.name != "slash" && strings.ContainsAny(r.cells[len(r.cells)-1], sep.marks) {
			return sep.name
		}
	}
	return ""
}

func (rd *reader) problem(r row, message string) {
	rd.Problems = append(rd.Problems, Problem{Line: r.line, Text: excerpt(r.text), Message: message})
}

func (rd *reader) skip(r row, as string) {
	rd.Format.Skipped = append(rd.Format.Skipped, Skipped{Line: r.line, Text: excerpt(r.text), As: as})
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// excerpt is the start of a text, in a form that is safe to show.
func excerpt(text string) string {
	const length = 80
	var shown []rune
	for _, r := range strings.TrimSpace(text) {
		if len(shown) == length {
			return string(shown) + "…"
		}
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			r = ' '
		}
		shown = append(shown, r)
	}
	return string(shown)
}
