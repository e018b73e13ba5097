package words

import (
	"iter"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// separator is a kind of mark between cells.
type separator struct{ name, marks string }

// separators are in order of preference: a tab or a semicolon is less likely
// than a comma to be part of a phrase.
var separators = []separator{
	{"tab", "\t"}, {"semicolon", ";；"}, {"vertical bar", "|"}, {"comma", ",，、،"}, {"slash", "/"},
}

// row is a line that is not blank, or several if a quoted cell spans them.
type row struct {
	line int
	text string
	// cells are trimmed, and the last is not empty.
	cells []string
	// unclosed is set if a quotation mark opens a cell and none closes it.
	unclosed bool
}

func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (r row) filled() int {
	n := 0
	for _, cell := range r.cells {
		if cell != "" {
			n++
		}
	}
	return n
}

// commentLine matches "# animals" but not "#1", and Markdown's fences and rules.
var commentLine = regexp.MustCompile("^\\s*(?:#[ #]|```|[|: ]*[-=]{3}[-=|:,;\\s]*$)")

func (r row) comment() bool { return r.cell(0) != "#" && commentLine.MatchString(r.text) }

// excelHint is the line with which Excel names a file's separator.
var excelHint = regexp.MustCompile(`(?i)^\s*"?sep=([^\n"])"?[,;\t ]*(?:\n|$)`)

// findSeparator picks the one that splits most of the first rows. It returns
// the text with Excel's hint, if there is one, left blank.
func findSeparator(text string) (separator, string, bool) {
	if hint := excelHint.FindStringSubmatch(text); hint != nil {
		text = strings.Repeat("\n", strings.Count(hint[0], "\n")) + text[len(hint[0]):]
		for _, sep := range separators {
			if strings.Contains(sep.marks, hint[1]) {
				return separator{sep.name, hint[1]}, text, true
			}
		}
		return separator{hint[1], hint[1]}, text, true
	}
	const sample = 200
	best, most := separator{}, 0
	for _, sep := range separators {
		seen, split := 0, 0
		for r := range rows(text, sep) {
			if r.filled() >= 2 && !r.comment() && !r.unclosed {
				split++
			}
			if seen++; seen == sample {
				break
			}
		}
		if split > most {
			best, most = sep, split
		}
	}
	return best, text, most > 0
}

// rows splits text into rows. encoding/csv would not do: it takes one
// separator, no curly quotes and no space beside a quote, and a stray quote
// makes it swallow the lines that follow.
func rows(text string, sep separator) iter.Seq[row] {
	return func(yield func(row) bool) {
		ends := sep.marks + "\n"
		for line, rest := 1, text; rest != ""; {
			r, start := row{line: line}, rest
			for column, more := 0, true; more; column++ {
				var cell string
				var closed bool
				cell, rest, closed = nextCell(rest, ends)
				r.unclosed = r.unclosed || !closed
				// One cell past the limit is enough to report the row.
				if cell = strings.TrimSpace(cell); cell != "" && len(r.cells) <= MaxColumns {
					r.cells = append(r.cells, make([]string, min(column, MaxColumns)-len(r.cells))...)
					r.cells = append(r.cells, cell)
				}
				mark, size := utf8.DecodeRuneInString(rest)
				rest, more = rest[size:], size > 0 && mark != '\n'
			}
			r.text = start[:len(start)-len(rest)]
			line += strings.Count(r.text, "\n")
			if len(r.cells) > 0 && !yield(r) {
				return
			}
		}
	}
}

var closingQuotes = map[rune]string{'"': `"`, '“': "”", '„': "“", '\'': "'", '‘': "’"}

// nextCell reads up to one of the marks in ends, and leaves that in rest.
func nextCell(text, ends string) (cell, rest string, closed bool) {
	padding := func(r rune) bool { return unicode.IsSpace(r) && !strings.ContainsRune(ends, r) }
	text = strings.TrimLeftFunc(text, padding)
	opening, size := utf8.DecodeRuneInString(text)
	if quote, ok := closingQuotes[opening]; ok {
		if inside, after, found := cutQuoted(text[size:], quote); found {
			after = strings.TrimLeftFunc(after, padding)
			next, _ := utf8.DecodeRuneInString(after)
			// An apostrophe may begin one word and end another, as in 'tis and runnin'.
			apostrophes := quote != `"` && strings.Contains(inside, "\n") || quote == "'" && strings.ContainsAny(inside, ends)
			if (after == "" || strings.ContainsRune(ends, next)) && !apostrophes {
				return strings.ReplaceAll(inside, quote+quote, quote), after, true
			}
		}
	}
	end := strings.IndexAny(text, ends)
	if end < 0 {
		end = len(text)
	}
	return text[:end], text[end:], opening != '"' || strings.Count(text[:end], `"`)%2 == 0
}

// cutQuoted cuts text at the first quote that is not doubled.
func cutQuoted(text, quote string) (inside, after string, found bool) {
	const longestCell = 2048
	window := text[:min(len(text), longestCell)]
	for at := 0; at < len(window); at += 2 * len(quote) {
		i := strings.Index(window[at:], quote)
		if i < 0 {
			break
		}
		at += i
		if after = text[at+len(quote):]; !strings.HasPrefix(after, quote) {
			return text[:at], after, true
		}
	}
	return "", "", false
}
