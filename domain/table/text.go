package table

import (
	"bufio"
	"encoding/csv"
	"errors"
	"regexp"
	"strings"

	"parlor/domain"
)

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
	text, encoding, err := decode(file, chosen.Charset)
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
		name = findSeparator(text, append([]string{"none"}, append(Usual, chosen.Unusual...)...))
		between = marks[name]
	}
	return Table{Encoding: encoding, Separator: name, Rows: split(text, between, most.Rows+1)}, nil
}

// findSeparator picks the first of those that split most of the first rows.
func findSeparator(text string, names []string) string {
	const sampleRows, sampleBytes = 200, 256 << 10
	best, most := names[0], 0
	for _, name := range names {
		n := 0
		for _, r := range split(text[:min(len(text), sampleBytes)], marks[name], sampleRows) {
			if r.Filled() >= 2 && !r.Comment() && !r.Unclosed {
				n++
			}
		}
		if n > most {
			best, most = name, n
		}
	}
	return best
}

// split reads up to limit rows. Each is a record of its own to encoding/csv,
// so that a stray quotation mark spoils one line and not all that follow.
func split(text, between string, limit int) []Row {
	set, first := regexp.QuoteMeta(between), []rune(between)[0]
	typedQuotes := regexp.MustCompile(`(^|[` + set + `]) *(?:“([^”"]*)”|„([^“"]*)“|‘([^’"]*)’|'([^'"` + set + `]*)') *([` + set + `]|$)`)
	if strings.Contains(text, `" `) {
		text = regexp.MustCompile(`" +([`+set+`\n]|$)`).ReplaceAllString(text, `"$1`)
	}
	var t Table
	buffer := bufio.NewReader(nil)
	record := func(text string, mark rune, lazy bool) ([]string, int, error) {
		buffer.Reset(strings.NewReader(text))
		r := csv.NewReader(buffer)
		r.Comma, r.LazyQuotes, r.TrimLeadingSpace = mark, lazy, mark != '\t'
		cells, err := r.Read()
		return cells, int(r.InputOffset()), err
	}
	for number, width := 1, 0; text != "" && len(t.Rows) < limit; number++ {
		line, _, _ := strings.Cut(text, "\n")
		r, mark := Row{Line: number, Text: line}, first
		for _, other := range between {
			if !strings.ContainsRune(line, mark) && strings.ContainsRune(line, other) {
				mark = other
			}
		}
		if strings.Contains(line, `"`) {
			cells, size, err := record(text, mark, false)
			switch {
			case err == nil:
				r.Text = strings.TrimSuffix(text[:size], "\n")
			case errors.Is(err, csv.ErrBareQuote):
				cells, _, _ = record(line, mark, true)
			default:
				cells = strings.Split(line, string(mark))
				for _, cell := range cells {
					r.Unclosed = r.Unclosed || strings.HasPrefix(strings.TrimSpace(cell), `"`) && strings.Count(cell, `"`)%2 == 1
				}
			}
			r.Cells = cells
		} else if strings.TrimSpace(line) != "" {
			if strings.ContainsAny(line, "“„‘'") {
				for range 2 { // Neighbours share a separator, so one pass takes every other cell.
					line = typedQuotes.ReplaceAllString(line, `$1"$2$3$4$5"$6`)
				}
			}
			r.Cells, _, _ = record(line, mark, true)
			// A line typed on two keyboards has both marks, and as many cells as the one above.
			if mixed := strings.FieldsFunc(line, func(c rune) bool { return strings.ContainsRune(between, c) }); len(r.Cells) < width && len(mixed) == width {
				r.Cells = mixed
			}
			width = len(r.Cells)
		}
		t.add(r)
		text, number = text[min(len(r.Text)+1, len(text)):], number+strings.Count(r.Text, "\n")
	}
	return t.Rows
}
