// Package table reads rows and cells from what people paste or upload: CSV and
// its relatives, or a sheet of a workbook. What they mean is the caller's.
package table

import (
	"bytes"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"parlor/domain"
)

// Choices are what a person says of a file.
type Choices struct {
	// Charset is a WHATWG label. Empty is UTF-8, and a byte order mark overrules either.
	Charset string
	// Separator is a name, as in Table. Empty has it worked out.
	Separator string
	// Unusual names separators to look for besides the Usual ones.
	Unusual []string
	// Sheet is the name of a workbook's sheet, or its number from 1. Empty is the first visible one.
	Sheet string
}

// Limits bound what a file may hold.
type Limits struct {
	// Rows counts those that are not blank.
	Rows int
	// Unzipped counts the bytes of the parts of a workbook that are read.
	Unzipped int
}

// Table is a file's rows, without the blank ones.
type Table struct {
	// Encoding is empty for a workbook.
	Encoding string
	// Separator is "tab", "semicolon", "vertical bar", "comma", "slash", "dash", "space", "none" or "workbook".
	Separator string
	// Sheet is the name of the sheet that was read, and Sheets are all that the workbook has.
	Sheet  string
	Sheets []Sheet
	// HiddenColumns count from 0.
	HiddenColumns map[int]bool
	Rows          []Row
}

// Row is one line, or several if a quoted cell spans them. Lines count from 1.
type Row struct {
	Line int
	Text string
	// Cells are trimmed, and the last is not empty.
	Cells []string
	// Unclosed is set if a quotation mark opens a cell and none closes it.
	Unclosed bool
	// Hidden is set if a spreadsheet does not show the row, as under a filter.
	Hidden bool
	// flaws has, by column, why a workbook's cell is not what was typed into it.
	flaws map[int]error
}

// ErrHidden is why a hidden row is left out.
var ErrHidden = domain.Refuse(domain.Invalid, "refusal.rowHidden")

// Flaw says why a cell cannot be relied on, or is nil.
func (r Row) Flaw(column int) error { return r.flaws[column] }

// Read reads a file, whose size the caller has bounded.
func Read(file []byte, chosen Choices, limits Limits) (Table, error) {
	deadline, cancel := context.WithTimeout(context.Background(), maxReadTime)
	defer cancel()
	return readWithin(file, chosen, limits, newBudget(deadline))
}

func readWithin(file []byte, chosen Choices, limits Limits, b *budget) (Table, error) {
	read := readText
	if bytes.HasPrefix(file, []byte("PK\x03\x04")) {
		read = readWorkbook
	}
	t, err := read(file, chosen, limits, b)
	switch {
	case err != nil:
		return Table{}, err
	case len(t.Rows) == 0 && len(t.Sheets) > 1:
		return Table{}, domain.BadField("sheet", "refusal.sheetEmpty", "Text", Excerpt(t.Sheet))
	case len(t.Rows) == 0:
		return Table{}, domain.Refuse(domain.Invalid, "refusal.listEmpty")
	case len(t.Rows) > limits.Rows:
		return Table{}, domain.Refuse(domain.TooLarge, "refusal.tooManyLines", "Most", limits.Rows)
	}
	return t, nil
}

// appendRow trims a row's cells, and appends it unless it is blank.
func appendRow(rows []Row, r Row) []Row {
	width := 0
	for i, cell := range r.Cells {
		r.Cells[i] = domain.Trim(cell)
		if r.Cells[i] != "" {
			width = i + 1
		}
	}
	if width == 0 {
		return rows
	}
	r.Cells = r.Cells[:width]
	return append(rows, r)
}

// Cell is empty for a column that the row lacks. Columns count from 0.
func (r Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Filled counts the cells that are not empty.
func (r Row) Filled() int {
	filled := 0
	for _, cell := range r.Cells {
		if cell != "" {
			filled++
		}
	}
	return filled
}

var comment = regexp.MustCompile("^(?:#[ #]|```|[|: ]*[-=]{3}[-=|:,;\\s]*$)")

// Comment reports "# animals" but not "#1", and Markdown's fences and rules.
func (r Row) Comment() bool {
	start := strings.TrimSpace(r.Text)
	return start != "" && strings.ContainsAny(start[:1], "#`|:-=") && r.Cell(0) != "#" && comment.MatchString(start)
}

// Column is what a person needs to recognise a column.
type Column struct {
	Heading string `json:"heading"`
	Sample  string `json:"sample"`
	// Hidden is set if a spreadsheet does not show the column. It is then read only if it is picked.
	Hidden bool `json:"hidden,omitempty"`
}

// Columns describes at most limit columns. The header may be the zero Row.
func (t Table) Columns(header Row, body []Row, limit int) []Column {
	columns := []Column{}
	for _, r := range append([]Row{header}, body...) {
		for i, cell := range r.Cells[:min(len(r.Cells), limit)] {
			if i == len(columns) {
				columns = append(columns, Column{Heading: Excerpt(header.Cell(i)), Hidden: t.HiddenColumns[i]})
			}
			if columns[i].Sample == "" && cell != "" && r.Line != header.Line {
				columns[i].Sample = Excerpt(cell)
			}
		}
	}
	return columns
}

// Pick finds the column that a parameter names: by its number from 1, or else
// by its heading. It returns -1 for "none".
func Pick(columns []Column, parameter, name string) (int, error) {
	if n, err := strconv.Atoi(name); err == nil && n >= 1 && n <= len(columns) {
		return n - 1, nil
	}
	wanted := domain.Fold(Excerpt(name))
	at := slices.IndexFunc(columns, func(c Column) bool { return domain.Fold(c.Heading) == wanted })
	if at < 0 && name != "none" {
		return 0, domain.BadField(parameter, "api.badColumn", "Most", len(columns))
	}
	return at, nil
}

// unshowable matches control characters, and those that change the direction of text.
var unshowable = regexp.MustCompile(`[\p{Cc}\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)

// Excerpt is the start of a text, in a form that is safe to show.
func Excerpt(text string) string {
	start := fmt.Sprintf("%.80s", strings.TrimSpace(text))
	if start != strings.TrimSpace(text) {
		start += "…"
	}
	return unshowable.ReplaceAllString(start, " ")
}
