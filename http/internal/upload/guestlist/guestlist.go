// Package guestlist finds the guests in a ticket shop's export, a spreadsheet or pasted text.
package guestlist

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/http/internal/upload/table"
)

// The limits of a list. Its rows leave room for repeats.
const (
	MaxFileBytes     = 16 << 20
	maxUnzippedBytes = 160 << 20
	maxRows          = 2 * room.MaxGuests
	maxColumns       = 200
)

// Choices are what the host says of a list. Columns are named by heading, or by number from 1.
type Choices struct {
	table.Choices
	// Header is the line of the headings, or "0" for none.
	Header    string
	Reference string
	Name      string
	// Surname is put after Name.
	Surname string
	// GuessName takes the name from the columns whose headings say so, unless Name is given.
	GuessName bool
	// Status is the column of statuses, and Admit has those of its values that are let in.
	Status string
	Admit  []string
}

// List is what was found. Without a column of references it has no guests.
type List struct {
	Columns  []string  `json:"columns" doc:"The headings, which are empty without a header"`
	Samples  []string  `json:"samples" doc:"A value from each column"`
	Guests   []Guest   `json:"guests"`
	Problems []Problem `json:"problems" doc:"The rows left out"`
	Skipped  []Skipped `json:"skipped" doc:"The lines that are not blank and are no part of the table, such as titles"`
	Statuses []Status  `json:"statuses" doc:"The values in the column of statuses, if there are at most 50"`
	Format   Format    `json:"format" doc:"How the list was read. Lines and columns count from 1, and 0 is none."`
	// Described has the columns as a picker shows them.
	Described []table.Column `json:"-"`
}

// Guest is a usable row.
type Guest struct {
	Line int `json:"line"`
	room.Guest
	// Cells are the whole row, by which a list that replaces another knows its guests again.
	Cells []string `json:"-"`
}

// Skipped is a line that was not meant as a guest.
type Skipped struct {
	Line int    `json:"line"`
	Text string `json:"text" doc:"The start of the line"`
}

// Problem is a row that is left out.
type Problem struct {
	Line    int    `json:"line"`
	Row     string `json:"row" doc:"The start of the row"`
	Message string `json:"message"`
	// Text is for whoever shows the problem, who words Cause in the reader's language.
	Text  string `json:"text" doc:"The message as a sentence, in the request's language"`
	Cause error  `json:"-"`
}

// Format says how a list was read. Lines and columns count from 1, and 0 is none.
type Format struct {
	Encoding  string        `json:"encoding"`
	Separator string        `json:"separator"`
	Header    int           `json:"header"`
	Reference int           `json:"reference"`
	Name      int           `json:"name"`
	Surname   int           `json:"surname"`
	Status    int           `json:"status"`
	Sheet     string        `json:"sheet,omitempty" doc:"The sheet of a workbook that was read"`
	Sheets    []table.Sheet `json:"sheets,omitempty" doc:"All the sheets of a workbook"`
}

// Read reads a file of at most MaxFileBytes.
func Read(file []byte, chosen Choices) (List, error) {
	t, err := table.Read(file, chosen.Choices, table.Limits{Rows: maxRows, Unzipped: maxUnzippedBytes})
	if err != nil {
		return List{}, err
	}
	visible := slices.DeleteFunc(slices.Clone(t.Rows), func(r table.Row) bool { return r.Hidden })
	header, body, err := findTable(visible, chosen)
	if err != nil {
		return List{}, err
	}
	body = slices.DeleteFunc(body, saysNothing)
	if len(header.Cells) <= 1 {
		body = oneAddressARow(body)
	}
	columns := t.Columns(header, body, maxColumns)
	format, err := guessColumns(columns, body, chosen).withPicks(columns, chosen)
	if err != nil && len(t.Sheets) > 1 && chosen.Sheet == "" {
		return List{}, domain.BadField("sheet", "api.columnNotOnSheet", "Cause", err, "Text", t.Sheet)
	}
	if err != nil {
		return List{}, err
	}
	filter, err := findStatuses(columns, body, chosen)
	if err != nil {
		return List{}, err
	}
	format.Sheet = t.Sheet
	format.Sheets = t.Sheets
	format.Encoding = t.Encoding
	format.Separator = t.Separator
	format.Header = header.Line
	list := newList(format, columns)
	list.Format.Status, list.Statuses = filter.shown()
	if format.Reference > 0 {
		list.readRows(header, body, filter)
	}
	list.accountFor(t.Rows, body)
	return list, nil
}

// newList has no rows yet. Its lists are not nil, which JSON would give as null.
func newList(format Format, columns []table.Column) List {
	list := List{
		Columns:   []string{},
		Samples:   []string{},
		Guests:    []Guest{},
		Problems:  []Problem{},
		Skipped:   []Skipped{},
		Format:    format,
		Described: columns,
	}
	for _, c := range columns {
		list.Columns = append(list.Columns, c.Heading)
		list.Samples = append(list.Samples, c.Sample)
	}
	return list
}

// accountFor lists each of a file's rows that is neither the headings nor in the body.
func (l *List) accountFor(rows, body []table.Row) {
	for _, r := range rows {
		for len(body) > 0 && body[0].Line < r.Line {
			body = body[1:]
		}
		switch {
		case r.Line == l.Format.Header || (len(body) > 0 && body[0].Line == r.Line):
		case r.Hidden:
			l.leaveOut(r, table.ErrHidden)
		case hasAddress(r):
			l.leaveOut(r, domain.Refuse(domain.Invalid, "refusal.rowOutsideTable"))
		default:
			l.Skipped = append(l.Skipped, Skipped{Line: r.Line, Text: table.Excerpt(r.Text)})
		}
	}
	slices.SortStableFunc(l.Problems, func(a, b Problem) int { return a.Line - b.Line })
}

func (l *List) leaveOut(r table.Row, cause error) {
	l.Problems = append(l.Problems, Problem{Line: r.Line, Row: table.Excerpt(r.Text), Message: cause.Error(), Cause: cause})
}

// Doubtful reports a list that may have been split wrongly: it gives no guest, or leaves out a row that is
// neither hidden nor kept out by its status.
func (l List) Doubtful() bool {
	isFault := func(p Problem) bool {
		refusal, ok := errors.AsType[*domain.Refusal](p.Cause)
		return !ok || !slices.Contains([]string{"refusal.rowHidden", "refusal.statusLeftOut", "refusal.statusMissing"}, refusal.ID)
	}
	return (l.Format.Reference > 0 && len(l.Guests) == 0) || slices.ContainsFunc(l.Problems, isFault)
}

// Usable refuses a list that gives no guest, and says why.
func (l List) Usable() error {
	hasValues := strings.Join(l.Samples, "") != ""
	switch {
	case len(l.Guests) > 0:
		return nil
	case len(l.Problems) > 0 && (l.Format.Reference > 0 || !hasValues):
		return domain.Refuse(domain.Invalid, "refusal.noUsableRow", "Line", l.Problems[0].Line, "Cause", l.Problems[0].Cause)
	case !hasValues:
		return domain.Refuse(domain.Invalid, "refusal.onlyHeadings")
	}
	return domain.BadField("reference", "api.referenceColumnMissing", "Choices", l.columnNames())
}

func (l List) columnNames() string {
	names := make([]string, len(l.Columns))
	for i, heading := range l.Columns {
		names[i] = fmt.Sprintf("%d “%s”", i+1, cmp.Or(heading, l.Samples[i]))
	}
	return strings.Join(names, ", ")
}
