package words

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"parlor/domain"
)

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
func (rd *reader) body(all []row) ([]row, error) {
	at, l := findHeader(all)
	if at >= 0 {
		if l.count(wordColumn) != 2 {
			return nil, domain.Refuse(domain.Invalid,
				"the header on line %d must name exactly two columns of words, such as: word a, word b", all[at].line)
		}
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
		for len(all) > 1 && all[0].filled() < 2 && !all[0].unclosed && rd.otherSeparator(all[0]) == "" {
			rd.skip(all[0], "title")
			all = all[1:]
		}
		l = guessLayout(slices.DeleteFunc(slices.Clone(all), row.comment))
	}
	rd.marked = most(all, row.marked)
	rd.layout, rd.Format.Columns = l, l
	return all, nil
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
	if fault := rd.columnFault(r); fault != "" {
		return Entry{}, domain.Refuse(domain.Invalid, "%s", fault)
	}
	i, j := rd.layout.words()
	a, b := r.cell(i), r.cell(j)
	if rd.marked && i == 0 && r.marked() {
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
		entry.Warnings = []Warning{{RuleDifficulty, fmt.Sprintf("Unknown difficulty: “%s” is not easy, medium or hard, and was left out.", excerpt(level))}}
	}
	return entry, nil
}

// columnFault says why a row does not fit the file's columns, if it does not.
func (rd *reader) columnFault(r row) string {
	if r.unclosed {
		return "a quotation mark is not closed"
	}
	if other := rd.otherSeparator(r); other != "" {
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

// otherSeparator names another separator that would make a pair of an unsplit row.
func (rd *reader) otherSeparator(r row) string {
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
