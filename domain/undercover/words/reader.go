package words

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"parlor/domain"
	"parlor/domain/table"
)

// reader builds a List row by row.
type reader struct {
	Preview
	layout layout
	// header has no cells if the file has none.
	header table.Row
	// marked is set if the lines begin with numbers or bullets, and picked if the host named the columns of words.
	marked, picked bool
	seen           map[[2]string]int
}

// body deals with the title, the header and the columns, and returns the rows below the header.
func (rd *reader) body(all []table.Row, chosen Choices) ([]table.Row, error) {
	at, l := findHeader(all)
	if chosen.Header != "" {
		at, l = slices.IndexFunc(all, func(r table.Row) bool { return fmt.Sprint(r.Line) == chosen.Header }), nil
		if at < 0 && chosen.Header != "0" {
			return nil, domain.BadField("header", "must be the number of a line that is not blank, or 0 for none")
		}
	}
	if at >= 0 {
		for _, r := range all[:at] {
			if r.Filled() >= 2 && !r.Comment() {
				rd.problem(r, domain.Refuse(domain.Invalid, "stands above the header on line %d; if it is a pair, move it below", all[at].Line))
			} else {
				rd.skip(r, "title")
			}
		}
		rd.header, all = all[at], all[at+1:]
		rd.skip(rd.header, "header")
		if named, _ := headerLayout(rd.header); named.count(wordColumn) == 2 {
			l = named
		}
	}
	for at < 0 && len(all) > 1 && all[0].Filled() < 2 && !all[0].Unclosed && rd.otherSeparator(all[0]) == "" {
		rd.skip(all[0], "title")
		all = all[1:]
	}
	data := slices.DeleteFunc(slices.Clone(all), table.Row.Comment)
	guessed := l == nil
	if guessed {
		l = guessLayout(data)
	}
	rd.Columns = table.Columns(rd.header, data, MaxColumns)
	if rd.picked = chosen.A+chosen.B != ""; rd.picked || chosen.Category+chosen.Difficulty != "" {
		l = append(l, slices.Repeat(layout{ignoredColumn}, max(0, len(rd.Columns)-len(l)))...)
	}
	err := cmp.Or(
		l.choose(rd.Columns, wordColumn, []string{"a", "b"}, []string{chosen.A, chosen.B}),
		l.choose(rd.Columns, categoryColumn, []string{"category"}, []string{chosen.Category}),
		l.choose(rd.Columns, difficultyColumn, []string{"difficulty"}, []string{chosen.Difficulty}))
	switch n := l.count(wordColumn); {
	case err != nil || n == 2:
	case rd.picked || at < 0:
		err = domain.Refuse(domain.Invalid, "the two words need a column each, apart from the category and the difficulty")
	case n == 1 && l.count(categoryColumn) > 0:
		err = domain.Refuse(domain.Invalid,
			"the header on line %d shows categories and single words, but pairs need exactly two columns of words", rd.header.Line)
	default:
		err = domain.Refuse(domain.Invalid,
			"the header on line %d must name exactly two columns of words, such as: word a, word b; or pick the two columns", rd.header.Line)
	}
	if column := slices.Index(l, categoryColumn) + 1; column > 0 && guessed && chosen.Category == "" {
		rd.Notes = []Note{{Kind: "guessedCategory", Column: column, Message: fmt.Sprintf(
			"no heading names column %d, so it was taken as the category; if it is not, pick the columns, or send category=none", column)}}
	}
	rd.marked, rd.layout, rd.Format.Columns = most(all, marked), l, l
	return all, err
}

func (rd *reader) read(r table.Row) {
	switch {
	case r.Comment():
		rd.skip(r, "comment")
		return
	case slices.EqualFunc(r.Cells, rd.header.Cells, strings.EqualFold):
		rd.skip(r, "header")
		return
	}
	entry, err := rd.entry(r)
	if err != nil {
		rd.problem(r, err)
		return
	}
	key := entry.key()
	if first, ok := rd.seen[key]; ok {
		rd.problem(r, domain.Refuse(domain.Invalid, "repeats the pair on line %d", first))
		return
	}
	rd.seen[key] = r.Line
	rd.Entries = append(rd.Entries, entry)
}

func (rd *reader) entry(r table.Row) (Entry, error) {
	if err := rd.columnFault(r); err != nil {
		return Entry{}, err
	}
	i, j := rd.layout.words()
	a, b := r.Cell(i), r.Cell(j)
	if rd.marked && i == 0 && marked(r) {
		a = listMark.ReplaceAllString(a, "$1$2")
	}
	for _, word := range []string{a, b} {
		if garbled(word) {
			return Entry{}, domain.Refuse(domain.Invalid, "a word was damaged when the file was saved; type it again, or name the file’s encoding")
		}
		if strings.Contains(word, "\n") && table.Has(word, rd.Format.Separator) {
			return Entry{}, domain.Refuse(domain.Invalid, "a quotation mark is not closed until a later line")
		}
	}
	pair, err := CleanPair(oneLine(a), oneLine(b))
	if err != nil {
		return Entry{}, err
	}
	category := r.Cell(slices.Index(rd.layout, categoryColumn))
	if pair.Category, err = domain.CleanLine("category", oneLine(category), MaxCategoryLength); err != nil {
		return Entry{}, err
	}
	level := r.Cell(slices.Index(rd.layout, difficultyColumn))
	pair.Difficulty = difficulty(level)
	entry := Entry{Pair: pair, Line: r.Line}
	if level != "" && pair.Difficulty == "" {
		entry.Warnings = []Warning{{
			Rule: RuleDifficulty, Word: table.Excerpt(level),
			Message: fmt.Sprintf("Unknown difficulty: “%s” is not easy, medium or hard, and was left out.", table.Excerpt(level)),
		}}
	}
	return entry, nil
}

var bracketed = regexp.MustCompile(`^\s*[\[({].*[\])}][,;\s]*$`)

// columnFault says why a row does not fit the file's columns, if it does not.
func (rd *reader) columnFault(r table.Row) error {
	if bracketed.MatchString(r.Text) && !strings.ContainsAny(r.Cell(0), "])}") {
		return domain.Refuse(domain.Invalid,
			"is in brackets, as in program code; take away the brackets, and leave two words with a comma between them")
	}
	if r.Unclosed {
		return domain.Refuse(domain.Invalid, "a quotation mark is not closed")
	}
	if other := rd.otherSeparator(r); other != "" {
		return domain.Refuse(domain.Invalid, "uses a %s where the other lines use a %s", other, rd.Format.Separator)
	}
	for i, cell := range r.Cells {
		kind := ignoredColumn
		if i < len(rd.layout) {
			kind = rd.layout[i]
		}
		// A column may be ignored only if the header or the host shows that it is meant.
		named := i < len(rd.header.Cells) || rd.picked
		switch {
		case cell == "":
		case i >= MaxColumns:
			return domain.Refuse(domain.Invalid, "has more than %d columns", MaxColumns)
		case kind == ignoredColumn && !named:
			return domain.Refuse(domain.Invalid,
				"has too many columns: “%s” is extra; pick the columns, or put quotes around a phrase with a separator in it", table.Excerpt(cell))
		case kind == numberColumn && !named && !numeral.MatchString(cell):
			return domain.Refuse(domain.Invalid, "has no number in front, as the other lines do")
		}
	}
	return nil
}

// otherSeparator names another separator that would make a pair of an unsplit row.
func (rd *reader) otherSeparator(r table.Row) string {
	if r.Filled() != 1 || r.Comment() || rd.Format.Separator == "workbook" {
		return ""
	}
	for _, name := range table.Usual {
		if name != rd.Format.Separator && table.Has(r.Cells[len(r.Cells)-1], name) {
			return name
		}
	}
	return ""
}

func (rd *reader) problem(r table.Row, cause error) {
	rd.Causes = append(rd.Causes, cause)
	rd.Problems = append(rd.Problems, Problem{Line: r.Line, Text: table.Excerpt(r.Text), Message: cause.Error()})
}

func (rd *reader) skip(r table.Row, as string) {
	rd.Format.Skipped = append(rd.Format.Skipped, Skipped{Line: r.Line, Text: table.Excerpt(r.Text), As: as})
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// garbled reports text that some program damaged before it came here: letters
// replaced by question marks, UTF-8 read as Windows-1252, or a formula's error.
func garbled(text string) bool {
	switch text {
	case "#N/A", "#NAME?", "#REF!", "#VALUE!", "#DIV/0!", "#ERROR!":
		return true
	}
	if strings.ContainsRune(text, utf8.RuneError) || text != "" && strings.Trim(text, "?") == "" {
		return true
	}
	var original []byte
	for _, r := range text {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			return false
		}
		original = append(original, b)
	}
	return len(original) < len(text) && utf8.Valid(original)
}
