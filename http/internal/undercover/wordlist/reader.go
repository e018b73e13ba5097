package wordlist

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"parlor/domain"
	"parlor/domain/undercover/words"
	"parlor/http/internal/upload/table"
)

var (
	// listMark is a number or bullet typed before the first word.
	listMark  = regexp.MustCompile(`^(?:\(?\d{1,5}(?:[.:]\s+|[)）．]\s*)|[-*–]\s+|•\s*)(.+)|^\d{1,5}\.(\D.*)`)
	bracketed = regexp.MustCompile(`^\s*[\[({].*[\])}][,;\s]*$`)
	// lost matches a formula's error, and letters that were replaced by question marks.
	lost = regexp.MustCompile(`^(#N/A|#NAME\?|#(REF|VALUE|DIV/0|ERROR)!|\?+)$|\x{fffd}`)
)

// reader builds a List row by row.
type reader struct {
	List
	// header is the zero Row if the file has none.
	header table.Row
	// a and b are the columns of words.
	a int
	b int
	// marked is set if the lines begin with numbers or bullets.
	marked bool
	// picked is set if the host named the columns of words.
	picked bool
	// firstLine says where each pair was first seen, by its key.
	firstLine map[[2]string]int
}

// findColumns settles the header, and what each column holds.
func (rd *reader) findColumns(t table.Table, chosen Choices) error {
	rows := slices.DeleteFunc(slices.Clone(t.Rows), func(r table.Row) bool { return r.Hidden })
	if !slices.ContainsFunc(rows, func(r table.Row) bool { return r.Filled() >= 2 }) {
		return domain.Refuse(domain.Invalid, "refusal.noSeparator")
	}
	at := slices.IndexFunc(rows, func(r table.Row) bool { return fmt.Sprint(r.Line) == chosen.Header })
	if chosen.Header == "" {
		at = findHeader(rows)
	} else if at < 0 && chosen.Header != "0" {
		return domain.BadField("header", "api.badWordsHeader")
	}
	if at >= 0 {
		rd.header = rows[at]
	}
	body := slices.DeleteFunc(slices.Clone(rows[at+1:]), func(r table.Row) bool { return r.Filled() < 2 || r.Comment() })
	rd.Columns = t.Columns(rd.header, body, MaxColumns)
	rd.marked = most(body, marked)
	rd.picked = chosen.A != ""
	l, isHeader := headerLayout(rd.header)
	if !isHeader {
		l = guessLayout(rd.Columns, body)
	}
	l, err := l.with(chosen, rd.Columns)
	if err != nil {
		return err
	}
	if l.count(WordColumn) != 2 {
		return rd.refuseLayout(l)
	}
	rd.Format.Columns = l
	rd.a = slices.Index(l, WordColumn)
	rd.b = rd.a + 1 + slices.Index(l[rd.a+1:], WordColumn)
	if column := groupingColumn(body, rd.a, rd.b); column >= 0 && !isHeader && !rd.picked {
		return domain.BadField("a", "refusal.columnRepeats", "Number", column+1)
	}
	if numbered(rd.header.Cell(rd.b), rd.header.Cell(rd.a)) {
		rd.a, rd.b = rd.b, rd.a
	}
	return nil
}

// refuseLayout says why a list does not have two columns of words.
func (rd *reader) refuseLayout(l layout) error {
	switch {
	case rd.picked || rd.header.Line == 0:
		return domain.Refuse(domain.Invalid, "refusal.wordColumnsOverlap")
	case l.count(WordColumn) == 1 && l.count(CategoryColumn) > 0:
		return domain.Refuse(domain.Invalid, "refusal.headerOfSingleWords", "Line", rd.header.Line)
	default:
		return domain.Refuse(domain.Invalid, "refusal.headerNeedsTwoColumns", "Line", rd.header.Line)
	}
}

// read files a row as a skipped line, a problem or an entry.
func (rd *reader) read(r table.Row) {
	above := r.Line < rd.header.Line
	atTop := rd.header.Line == 0 && len(rd.Entries)+len(rd.Problems) == 0 && !r.Unclosed && rd.otherSeparator(r) == ""
	skipped := Skipped{Line: r.Line, Text: table.Excerpt(r.Text)}
	switch {
	case r.Hidden:
		// It is a problem, whatever it holds.
	case slices.EqualFunc(r.Cells, rd.header.Cells, strings.EqualFold):
		skipped.As = "header"
	case r.Filled() < 2 && (above || atTop):
		skipped.As = "title"
	case r.Comment():
		skipped.As = "comment"
	}
	if skipped.As != "" {
		rd.Format.Skipped = append(rd.Format.Skipped, skipped)
	} else if err := rd.add(r); err != nil {
		rd.Problems = append(rd.Problems, Problem{Line: r.Line, Text: skipped.Text, Message: err.Error(), Cause: err})
	}
}

// add keeps a row's pair, or says why it cannot.
func (rd *reader) add(r table.Row) error {
	a := r.Cell(rd.a)
	b := r.Cell(rd.b)
	if rd.marked && rd.a == 0 && marked(r) {
		a = listMark.ReplaceAllString(a, "$1$2")
	}
	pair, badPair := words.CleanPair(oneLine(a), oneLine(b))
	category, badCategory := domain.CleanLine("category", oneLine(rd.cell(r, CategoryColumn)), words.MaxCategoryLength)
	if err := cmp.Or(rd.rowFault(r), r.Flaw(rd.a), r.Flaw(rd.b), rd.wordFault(a), rd.wordFault(b)); err != nil {
		return err
	}
	if (a == "") != (b == "") {
		return domain.Refuse(domain.Invalid, "refusal.wordWithoutPartner", "Text", table.Excerpt(a+b))
	}
	if err := cmp.Or(badPair, badCategory); err != nil {
		return err
	}
	if first, ok := rd.firstLine[pair.Key()]; ok {
		return domain.Refuse(domain.Invalid, "refusal.pairRepeated", "Line", first)
	}
	level := table.Excerpt(rd.cell(r, DifficultyColumn))
	pair.Category = category
	pair.Difficulty = difficulties.meaning(level)
	warnings := words.Check(pair.A, pair.B)
	if level != "" && pair.Difficulty == "" {
		message := fmt.Sprintf("Unknown difficulty: “%s” is not easy, medium or hard, and was left out.", level)
		warnings = append(warnings, words.Warning{Rule: words.RuleDifficulty, Word: level, Message: message})
	}
	rd.firstLine[pair.Key()] = r.Line
	rd.Entries = append(rd.Entries, Entry{Pair: pair, Line: r.Line, Warnings: warnings})
	return nil
}

// cell is a row's cell in the column of a kind, or empty if the list has no such column.
func (rd *reader) cell(r table.Row, kind string) string {
	return r.Cell(slices.Index(rd.Format.Columns, kind))
}

// rowFault says why a row does not fit the file's columns, if it does not.
func (rd *reader) rowFault(r table.Row) error {
	other := rd.otherSeparator(r)
	switch {
	case r.Hidden:
		return table.ErrHidden
	case r.Line < rd.header.Line:
		return domain.Refuse(domain.Invalid, "refusal.lineAboveHeader", "Line", rd.header.Line)
	case bracketed.MatchString(r.Text) && !strings.ContainsAny(r.Cell(0), "])}"):
		return domain.Refuse(domain.Invalid, "refusal.lineInBrackets")
	case r.Unclosed:
		return domain.Refuse(domain.Invalid, "refusal.quoteNotClosed")
	case other != "":
		return domain.Refuse(domain.Invalid, "refusal.otherSeparator", "Text", other, "OtherText", rd.Format.Separator)
	case len(r.Cells) > MaxColumns:
		return domain.Refuse(domain.Invalid, "refusal.tooManyColumns", "Most", MaxColumns)
	}
	for i, cell := range r.Cells {
		switch {
		case cell == "" || i < len(rd.header.Cells) || rd.picked:
			// A column may be ignored only if the header or the host shows that it is meant.
		case i >= len(rd.Format.Columns) || rd.Format.Columns[i] == IgnoredColumn:
			return domain.Refuse(domain.Invalid, "refusal.extraColumn", "Text", table.Excerpt(cell))
		case rd.Format.Columns[i] == NumberColumn && !numeral.MatchString(cell):
			return domain.Refuse(domain.Invalid, "refusal.lineNotNumbered")
		}
	}
	return nil
}

// wordFault finds a word that some program damaged, as by reading UTF-8 as Windows-1252, or that has swallowed a line.
func (rd *reader) wordFault(word string) error {
	original, err := charmap.Windows1252.NewEncoder().String(word)
	misdecoded := err == nil && original != word && utf8.ValidString(original)
	switch {
	case misdecoded || lost.MatchString(word):
		return domain.Refuse(domain.Invalid, "refusal.wordDamaged")
	case strings.Contains(word, "\n") && table.Has(word, rd.Format.Separator):
		return domain.Refuse(domain.Invalid, "refusal.quoteClosedLater")
	}
	return nil
}

// otherSeparator names another separator that would make a pair of an unsplit row.
func (rd *reader) otherSeparator(r table.Row) string {
	if r.Filled() != 1 || rd.Format.Separator == "workbook" {
		return ""
	}
	for _, name := range table.Usual {
		if name != rd.Format.Separator && table.Has(r.Cells[len(r.Cells)-1], name) {
			return name
		}
	}
	return ""
}

// marked reports a number or bullet in front. Inside quotes it is part of the word.
func marked(r table.Row) bool { return listMark.MatchString(strings.TrimSpace(r.Text)) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
