package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	// maxQuotedRowBytes bounds a row that spans lines, whose cells cannot be counted before they are built.
	maxQuotedRowBytes = 256 << 10
	// maxTypedLineBytes bounds a line whose curly quotes are straightened, which takes quadratic time at worst.
	maxTypedLineBytes = 8 << 10
)

// dashMark stands in for a dash between cells, which may be several characters long.
const dashMark = "\x1e"

// dash matches a dash that parts two cells, as in "cat - dog" and "猫-狗", but not "T-shirt".
var dash = regexp.MustCompile(`(\S)(?:\s+-+\s+|\s*[–—－]+\s*)|([\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー])-+`)

// splitter cuts text into cells. Each row is a record of its own to encoding/csv,
// so that a stray quotation mark spoils one line and not all that follow.
type splitter struct {
	marks string
	// typedQuotes matches a cell in a word processor's quotes, or in single ones.
	typedQuotes *regexp.Regexp
	// unclosed matches a cell that opens a quotation and does not close it.
	unclosed *regexp.Regexp
	// spaceAfterQuote matches the end of a quoted cell that encoding/csv would refuse.
	spaceAfterQuote *regexp.Regexp
	// buffer spares each row's csv.Reader one of its own.
	buffer *bufio.Reader
}

func newSplitter(between separator) splitter {
	marks := between.marks
	set := regexp.QuoteMeta(marks)
	cell := func(body string) *regexp.Regexp {
		return regexp.MustCompile(`(^|[` + set + `]) *` + body + ` *([` + set + `]|$)`)
	}
	return splitter{
		marks:           marks,
		typedQuotes:     cell(`(?:“([^”"]*)”|„([^“"]*)“|‘([^’"]*)’|'([^'"` + set + `]*)')`),
		unclosed:        cell(`"[^"` + set + `]*`),
		spaceAfterQuote: regexp.MustCompile(`" +([` + set + `\n]|$)`),
		buffer:          bufio.NewReader(nil),
	}
}

// split reads up to limit rows.
func (s splitter) split(text string, limit int, b *budget) ([]Row, error) {
	text = s.spaceAfterQuote.ReplaceAllString(text, `"$1`)
	var rows []Row
	number := 1
	for text != "" && len(rows) < limit {
		widthAbove := 0
		if len(rows) > 0 {
			widthAbove = len(rows[len(rows)-1].Cells)
		}
		r, err := s.firstRow(text, widthAbove)
		if err != nil {
			return nil, err
		}
		r.Line = number
		rowsBefore := len(rows)
		rows = appendRow(rows, r)
		// A blank row is not kept, so it takes only time.
		if err := b.spend((len(rows)-rowsBefore)*len(r.Cells), 0); err != nil {
			return nil, err
		}
		text = text[min(len(r.Text)+1, len(text)):]
		number += 1 + strings.Count(r.Text, "\n")
	}
	return rows, nil
}

// firstRow reads the row with which a text starts.
func (s splitter) firstRow(text string, widthAbove int) (Row, error) {
	written, _, _ := strings.Cut(text, "\n")
	line := written
	if s.marks == dashMark {
		line = dash.ReplaceAllString(line, "$1$2"+dashMark)
	}
	if s.countMarks(line) > maxRowCells {
		return Row{}, errTooComplex
	}
	if s.isPlain(line) {
		return Row{Text: written, Cells: strings.Split(line, s.marks[:1])}, nil
	}
	line = s.straightenQuotes(line)
	mark := s.markOf(line)
	cells, err := s.csvReader(line, mark).Read()
	switch {
	case errors.Is(err, csv.ErrQuote):
		return s.openQuoteRow(text, mark)
	case errors.Is(err, csv.ErrBareQuote):
		lazy := s.csvReader(line, mark)
		lazy.LazyQuotes = true
		cells, _ = lazy.Read() // With lazy quotes any line is a record.
	case !strings.Contains(line, `"`) && len(cells) < widthAbove:
		// A line typed on two keyboards has both marks, and as many cells as the one above.
		mixed := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(s.marks, c) })
		if len(mixed) > len(cells) && len(mixed) == widthAbove {
			cells = mixed
		}
	}
	return Row{Text: written, Cells: cells}, nil
}

// isPlain reports a line that has no quotes and only the first of the marks, as most have.
// It needs no csv.Reader: see BenchmarkImport in e2e/api. Spaces are no such mark, as several count as one.
func (s splitter) isPlain(line string) bool {
	if s.marks[0] == ' ' || s.marks[0] >= utf8.RuneSelf {
		return false
	}
	for _, special := range s.marks[1:] + `"'“„‘` {
		if strings.ContainsRune(line, special) {
			return false
		}
	}
	return true
}

func (s splitter) countMarks(line string) int {
	count := 0
	for _, mark := range s.marks {
		count += strings.Count(line, string(mark))
	}
	return count
}

// openQuoteRow reads a row whose first line ends within quotes. If no later
// line closes them, the row is that line alone, cut at every mark.
func (s splitter) openQuoteRow(text string, mark rune) (Row, error) {
	reader := s.csvReader(text[:min(len(text), maxQuotedRowBytes)], mark)
	cells, err := reader.Read()
	if err == nil && reader.InputOffset() == maxQuotedRowBytes {
		return Row{}, errTooComplex
	}
	if err == nil {
		return Row{Text: strings.TrimSuffix(text[:reader.InputOffset()], "\n"), Cells: cells}, nil
	}
	line, _, _ := strings.Cut(text, "\n")
	return Row{Text: line, Cells: strings.Split(line, string(mark)), Unclosed: s.unclosed.MatchString(line)}, nil
}

func (s splitter) straightenQuotes(line string) string {
	// Neighbours share a separator, so one pass takes only every other cell.
	for range 2 {
		if len(line) <= maxTypedLineBytes && strings.ContainsAny(line, "“„‘'") {
			line = s.typedQuotes.ReplaceAllString(line, `$1"$2$3$4$5"$6`)
		}
	}
	return line
}

// quoted matches a phrase in quotes, which the inch mark of 12" does not open.
var quoted = regexp.MustCompile(`\B"[^"]*"`)

// markOf is the first of the marks that a line has outside quotes, or else the first of all.
func (s splitter) markOf(line string) rune {
	first, size := utf8.DecodeRuneInString(s.marks)
	if !strings.ContainsAny(line, s.marks[size:]) {
		return first
	}
	at := max(0, strings.IndexAny(s.marks, quoted.ReplaceAllString(line, "")))
	mark, _ := utf8.DecodeRuneInString(s.marks[at:])
	return mark
}

func (s splitter) csvReader(text string, mark rune) *csv.Reader {
	s.buffer.Reset(strings.NewReader(text))
	reader := csv.NewReader(s.buffer)
	reader.Comma = mark
	reader.TrimLeadingSpace = mark != '\t' // Trimming tabs would swallow empty cells.
	return reader
}
