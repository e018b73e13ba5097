// Package guestlist finds the guests in a ticket shop's export, a spreadsheet or pasted text.
package guestlist

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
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
}

// List is what was found. Without a column of references it has no guests.
type List struct {
	Columns  []string  `json:"columns" doc:"The headings, which are empty without a header"`
	Samples  []string  `json:"samples" doc:"A value from each column"`
	Guests   []Guest   `json:"guests"`
	Problems []Problem `json:"problems" doc:"The rows left out"`
	Format   Format    `json:"format" doc:"How the list was read. Lines and columns count from 1, and 0 is none."`
}

// Guest is a usable row.
type Guest struct {
	Line int `json:"line"`
	room.Guest
}

// Problem is a row that is left out.
type Problem struct {
	Line    int    `json:"line"`
	Message string `json:"message"`
	// Text is for whoever shows the problem, who words Cause in the reader's language.
	Text  string `json:"text" doc:"The message as a sentence, in the request's language"`
	Cause error  `json:"-"`
}

// Format says how a list was read. Lines and columns count from 1, and 0 is none.
type Format struct {
	Encoding  string `json:"encoding"`
	Separator string `json:"separator"`
	Header    int    `json:"header"`
	Reference int    `json:"reference"`
	Name      int    `json:"name"`
	Surname   int    `json:"surname"`
}

// Read reads a file of at most MaxFileBytes.
func Read(file []byte, chosen Choices) (List, error) {
	t, err := table.Read(file, chosen.Choices, table.Limits{Rows: maxRows, Unzipped: maxUnzippedBytes})
	if err != nil {
		return List{}, err
	}
	header, body, err := splitHeader(t.Rows, chosen)
	if err != nil {
		return List{}, err
	}
	body = slices.DeleteFunc(body, saysNothing)
	if len(header.Cells) <= 1 {
		body = oneAddressARow(body)
	}
	columns := table.Columns(header, body, maxColumns)
	format, err := guessColumns(columns, body, chosen).withPicks(columns, chosen)
	if err != nil {
		return List{}, err
	}
	format.Encoding = t.Encoding
	format.Separator = t.Separator
	format.Header = header.Line
	list := List{
		Columns:  []string{},
		Samples:  []string{},
		Guests:   []Guest{},
		Problems: []Problem{},
		Format:   format,
	}
	for _, c := range columns {
		list.Columns = append(list.Columns, c.Heading)
		list.Samples = append(list.Samples, c.Sample)
	}
	if format.Reference > 0 {
		list.readRows(header, body)
	}
	return list, nil
}

// Usable refuses a list that gives no guest, and says why.
func (l List) Usable() error {
	switch {
	case len(l.Guests) > 0:
		return nil
	case len(l.Problems) > 0:
		return domain.Refuse(domain.Invalid, "refusal.noUsableRow", "Line", l.Problems[0].Line, "Cause", l.Problems[0].Cause)
	case strings.Join(l.Samples, "") == "":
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

// guessColumns takes the references from the only column, or else from the only one of addresses.
func guessColumns(columns []table.Column, body []table.Row, chosen Choices) Format {
	var f Format
	var filled, addresses []int
	for i, c := range columns {
		if c.Sample != "" {
			filled = append(filled, i+1)
		}
		if holdsAddresses(body, i) {
			addresses = append(addresses, i+1)
		}
	}
	if len(filled) == 1 {
		f.Reference = filled[0]
	} else if len(addresses) == 1 {
		f.Reference = addresses[0]
	}
	if chosen.GuessName && chosen.Name == "" {
		firstName := headed(columns, firstNameHeading)
		surname := headed(columns, surnameHeading)
		if firstName > 0 {
			f.Name = firstName
			f.Surname = surname
		} else {
			f.Name = cmp.Or(headed(columns, fullNameHeading), surname)
		}
	}
	return f
}

// withPicks puts the columns that the host names in place of the guessed ones.
func (f Format) withPicks(columns []table.Column, chosen Choices) (Format, error) {
	picks := []struct {
		parameter string
		name      string
		column    *int
	}{
		{"reference", chosen.Reference, &f.Reference},
		{"name", chosen.Name, &f.Name},
		{"surname", chosen.Surname, &f.Surname},
	}
	for _, pick := range picks {
		if pick.name == "" {
			continue
		}
		at, err := table.Pick(columns, pick.parameter, pick.name)
		if err != nil {
			return Format{}, err
		}
		*pick.column = at + 1
	}
	return f, nil
}

var (
	// guarded matches how spreadsheets are told that a value is text: '+15550100 and ="007".
	guarded  = regexp.MustCompile(`^'([-+=@\d].*)$|^="(.*)"$`)
	exponent = regexp.MustCompile(`^(\d)[.,](\d+)E\+0?(\d+)$`)
	// placeholder matches what stands for no value. Anyone could guess it.
	placeholder = regexp.MustCompile(`^(?i:\pP+|n/a|null)$`)
	// spoilt matches what a spreadsheet leaves of a long number or a failed formula.
	spoilt = regexp.MustCompile(`^\d[.,]\d+E\+\d+$|^#(N/A|REF!|VALUE!|NAME\?|DIV/0!|#+)$`)
)

// saysNothing reports a row of dashes and the like, which is as good as blank.
func saysNothing(r table.Row) bool {
	return !slices.ContainsFunc(r.Cells, func(cell string) bool { return cell != "" && !placeholder.MatchString(cell) })
}

// plain undoes a spreadsheet's guard, and an exponent that has lost no digit.
func plain(cell string) string {
	if n := exponent.FindStringSubmatch(cell); n != nil && n[3] == strconv.Itoa(len(n[2])) {
		return n[1] + n[2]
	}
	return guarded.ReplaceAllString(cell, "$1$2")
}

func (l *List) readRows(header table.Row, body []table.Row) {
	column := l.Format.Reference - 1
	onlyAddresses := len(l.Columns) > 1 && holdsAddresses(body, column)
	firstLine := map[string]int{}
	for _, r := range body {
		cell := plain(r.Cell(column))
		g, err := room.Guest{
			Reference: cmp.Or(addressIn(cell), cell),
			Name:      plain(r.Cell(l.Format.Name-1)) + " " + plain(r.Cell(l.Format.Surname-1)),
		}.Clean()
		var problem error
		key := room.GuestKey(g.Reference)
		switch {
		case r.Unclosed:
			problem = domain.Refuse(domain.Invalid, "refusal.quoteNeverClosed")
		case slices.Equal(r.Cells, header.Cells):
			problem = domain.Refuse(domain.Invalid, "refusal.headingsRepeated")
		case err != nil:
			problem = err
		case spoilt.MatchString(cell):
			problem = domain.Refuse(domain.Invalid, "refusal.referenceMangled", "Text", table.Excerpt(cell))
		case placeholder.MatchString(cell):
			problem = domain.Refuse(domain.Invalid, "refusal.referencePlaceholder", "Text", table.Excerpt(cell))
		case onlyAddresses && addressIn(cell) == "":
			problem = domain.Refuse(domain.Invalid, "refusal.referenceNotEmail", "Text", table.Excerpt(cell))
		case firstLine[key] > 0:
			problem = domain.Refuse(domain.Invalid, "refusal.referenceRepeated", "Text", table.Excerpt(g.Reference), "Line", firstLine[key])
		default:
			firstLine[key] = r.Line
			l.Guests = append(l.Guests, Guest{Line: r.Line, Guest: g})
			continue
		}
		l.Problems = append(l.Problems, Problem{Line: r.Line, Message: problem.Error(), Cause: problem})
	}
}
