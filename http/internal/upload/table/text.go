package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"parlor/domain"
)

// sampleRows and sampleBytes bound the start of a file, by which its format is told.
const sampleRows, sampleBytes = 200, 256 << 10

// marks holds the characters of each separator. Those after the first are what other keyboards type.
var marks = map[string]string{
	"tab": "\t", "semicolon": ";；", "vertical bar": "|", "comma": ",，،、", "slash": "/", "space": " \u3000", "none": "\x1f",
}

// Usual names the separators that are looked for. A tab or a semicolon is less
// likely than a comma to be part of a phrase, so it wins a tie.
var Usual = []string{"tab", "semicolon", "vertical bar", "comma"}

// Has reports whether a text holds the separator of this name.
func Has(text, separator string) bool { return strings.ContainsAny(text, marks[separator]) }

// excelHint is the line with which Excel names a file's separator.
var excelHint = regexp.MustCompile(`(?i)^\s*"?sep=([^\n"])"?[,;\t ]*(?:\n|$)`)

func readText(file []byte, chosen Choices, most Limits) (Table, error) {
	text, encoding, err := decode(string(file), chosen.Charset)
	if err != nil {
		return Table{}, err
	}
	name, between := chosen.Separator, marks[chosen.Separator]
	if name != "" && between == "" {
		return Table{}, domain.BadField("separator", "must be comma, semicolon, tab, vertical bar, slash, space or none")
	}
	if hint := excelHint.FindStringSubmatch(text); hint != nil {
		text = strings.Repeat("\n", strings.Count(hint[0], "\n")) + text[len(hint[0]):]
		if name == "" {
			name, between = hint[1], hint[1]
			for known := range marks {
				if Has(between, known) {
					name = known
				}
			}
		}
	}
	if name == "" {
		name = findSeparator(text, slices.Concat(Usual, chosen.Unusual))
		between = marks[name]
	}
	return Table{Encoding: encoding, Separator: name, Rows: split(text, between, most.Rows+1)}, nil
}

// findSeparator picks the first of those that split most of the first rows.
func findSeparator(text string, names []string) string {
	best, most := "none", 0
	for _, name := range names {
		rows := split(text[:min(len(text), sampleBytes)], marks[name], sampleRows)
		if n := len(slices.DeleteFunc(rows, func(r Row) bool { return r.Filled() < 2 || r.Comment() || r.Unclosed })); n > most {
			best, most = name, n
		}
	}
	return best
}

// quoted matches a phrase in quotes, which the inch mark of 12" does not open.
var quoted = regexp.MustCompile(`\B"[^"]*"`)

// split reads up to limit rows. Each is a record of its own to encoding/csv,
// so that a stray quotation mark spoils one line and not all that follow.
func split(text, between string, limit int) []Row {
	set := regexp.QuoteMeta(between)
	cell := func(body string) *regexp.Regexp {
		return regexp.MustCompile(`(^|[` + set + `]) *` + body + ` *([` + set + `]|$)`)
	}
	typedQuotes, unclosed := cell(`(?:“([^”"]*)”|„([^“"]*)“|‘([^’"]*)’|'([^'"`+set+`]*)')`), cell(`"[^"`+set+`]*`)
	text = regexp.MustCompile(`" +([`+set+`\n]|$)`).ReplaceAllString(text, `"$1`)
	var t Table
	buffer := bufio.NewReader(nil)
	record := func(text string, mark rune, lazy bool) ([]string, int64, error) {
		buffer.Reset(strings.NewReader(text))
		r := csv.NewReader(buffer)
		r.Comma, r.LazyQuotes, r.TrimLeadingSpace = mark, lazy, mark != '\t'
		cells, err := r.Read()
		return cells, r.InputOffset(), err
	}
	for number := 1; text != "" && len(t.Rows) < limit; number++ {
		line, _, _ := strings.Cut(text, "\n")
		r := Row{Line: number, Text: line}
		// Neighbours share a separator, so one pass takes every other cell.
		for pass := 0; pass < 2 && strings.ContainsAny(line, "“„‘'"); pass++ {
			line = typedQuotes.ReplaceAllString(line, `$1"$2$3$4$5"$6`)
		}
		// A line is split at the first of the marks that it has outside quotes.
		mark, _ := utf8.DecodeRuneInString(between[max(0, strings.IndexAny(between, quoted.ReplaceAllString(line, ""))):])
		var err error
		if r.Cells, _, err = record(line, mark, false); errors.Is(err, csv.ErrBareQuote) {
			r.Cells, _, _ = record(line, mark, true)
		} else if errors.Is(err, csv.ErrQuote) { // A later line may close it.
			cells, size, err := record(text, mark, false)
			if r.Cells, r.Unclosed = strings.Split(r.Text, string(mark)), unclosed.MatchString(r.Text); err == nil {
				r = Row{Line: number, Text: strings.TrimSuffix(text[:size], "\n"), Cells: cells}
			}
		}
		// A line typed on two keyboards has both marks, and as many cells as the one above.
		mixed := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(between, c) })
		if len(mixed) > len(r.Cells) && !strings.Contains(line, `"`) && len(t.Rows) > 0 && len(mixed) == len(t.Rows[len(t.Rows)-1].Cells) {
			r.Cells = mixed
		}
		t.add(r)
		text, number = text[min(len(r.Text)+1, len(text)):], number+strings.Count(r.Text, "\n")
	}
	return t.Rows
}
