package guestlist

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"parlor/domain"
	"parlor/http/internal/upload/table"
)

const (
	// headerRows is how far down headings are looked for.
	headerRows = 10
	// sampleRows is how many rows tell what a column holds.
	sampleRows = 200
)

// These headings are model-written, and are compared by headingKey.
var (
	fullNameHeading  = regexp.MustCompile(`^((full|your|guest|attendee|display|member) ?)?names?$|^(nombre|nom|nome|имя|фио|姓名|名前|氏名|이름|الاسم)$`)
	firstNameHeading = regexp.MustCompile(`^(attendee )?(first|given) ?name$|^(vorname|prenom)$`)
	surnameHeading   = regexp.MustCompile(`^(attendee )?(last|family|sur) ?name$|^(nachname|nom)$`)
	referenceHeading = regexp.MustCompile(`^((your|guest|attendee|work) )?` +
		`(e ?mails?|badges?|tickets?|references?|ref|barcodes?|user ?names?|handles?|id|guests?|attendees?|order|codes?|phone)` +
		`( (address(es)?|adresse|numbers?|no|id))?$|^(correo|courriel|почта|邮箱|이메일)$`)
)

func headingKey(cell string) string {
	return strings.Join(strings.FieldsFunc(domain.WordKey(cell), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), " ")
}

// headed is the number of the first column with such a heading, or 0.
func headed(columns []table.Column, heading *regexp.Regexp) int {
	return 1 + slices.IndexFunc(columns, func(c table.Column) bool { return heading.MatchString(headingKey(c.Heading)) })
}

// splitHeader parts the headings from the rows below them. What is above them
// is a title. A list without headings has the zero Row for them.
func splitHeader(rows []table.Row, chosen Choices) (table.Row, []table.Row, error) {
	if chosen.Header == "0" {
		return table.Row{}, rows, nil
	}
	rows = slices.DeleteFunc(rows, table.Row.Comment)
	if chosen.Header == "" {
		header, body := guessHeader(rows, chosen)
		return header, body, nil
	}
	at := slices.IndexFunc(rows, func(r table.Row) bool { return strconv.Itoa(r.Line) == chosen.Header })
	if at < 0 {
		return table.Row{}, nil, domain.BadField("header", "api.badGuestHeader")
	}
	return rows[at], rows[at+1:], nil
}

// guessHeader tries, in turn, a row with a known heading, the row above a plain
// list of addresses, and a first row that is unlike the rest.
func guessHeader(rows []table.Row, chosen Choices) (header table.Row, body []table.Row) {
	top := rows[:min(len(rows), headerRows)]
	sample := rows[:min(len(rows), sampleRows)]
	wide := mostlyWide(sample)
	isTitle := func(r table.Row) bool { return wide && r.Filled() == 1 && !hasAddress(r) }

	known := findKnownHeadings(top, chosen)
	if known >= 0 && !isTitle(rows[known]) {
		return rows[known], rows[known+1:]
	}
	firstAddress := slices.IndexFunc(top, hasAddress)
	if firstAddress > 0 && !wide && all(sample[firstAddress:], hasAddress) {
		return rows[firstAddress-1], rows[firstAddress:]
	}
	for len(rows) > 1 && isTitle(rows[0]) {
		rows = rows[1:]
	}
	if len(rows) > 1 && standsOut(rows[0], rows[1:min(len(rows), sampleRows)]) {
		return rows[0], rows[1:]
	}
	return table.Row{}, rows
}

// mostlyWide reports whether at least half of the rows have several cells.
func mostlyWide(rows []table.Row) bool {
	wide := 0
	for _, r := range rows {
		if r.Filled() > 1 {
			wide++
		}
	}
	return 2*wide >= len(rows)
}

// findKnownHeadings returns the index of a row with a known heading, above any address, or -1.
func findKnownHeadings(rows []table.Row, chosen Choices) int {
	found := -1
	for i, r := range rows {
		if hasAddress(r) {
			break
		}
		// A title such as "Guests" may stand right above the headings.
		belowTitle := found >= 0 && found == i-1 && rows[found].Filled() == 1
		if (found < 0 || belowTitle) && slices.ContainsFunc(r.Cells, chosen.isHeading) {
			found = i
		}
	}
	return found
}

// isHeading reports a usual heading, or one by which the host has picked a column.
func (c Choices) isHeading(cell string) bool {
	key := headingKey(cell)
	if referenceHeading.MatchString(key) || fullNameHeading.MatchString(key) || firstNameHeading.MatchString(key) {
		return true
	}
	if _, err := strconv.Atoi(cell); err == nil || cell == "" {
		return false // A number picks a column by its place.
	}
	return strings.EqualFold(cell, strings.TrimSpace(c.Reference)) || strings.EqualFold(cell, strings.TrimSpace(c.Name))
}

func all(rows []table.Row, holds func(table.Row) bool) bool {
	return !slices.ContainsFunc(rows, func(r table.Row) bool { return !holds(r) })
}

// standsOut reports a row that has words above a column of addresses or of numbers.
func standsOut(first table.Row, below []table.Row) bool {
	if hasAddress(first) {
		return false
	}
	for i, cell := range first.Cells[:min(len(first.Cells), maxColumns)] {
		numbered := func(r table.Row) bool { return strings.ContainsFunc(r.Cell(i), unicode.IsDigit) }
		if cell == "" {
			continue
		}
		if first.Filled() > 1 && holdsAddresses(below, i) {
			return true
		}
		if !numbered(first) && len(below) > 1 && all(below, numbered) {
			return true
		}
	}
	return false
}

// address matches an email address, alone or as mail programs copy it: Ada <ada@example.org>.
var address = regexp.MustCompile(`^(?:[^<>]*<|(?i:mailto:))?([^\s@<>,;:]+@[^\s@<>,;]+\.[^\s@<>,;]+)>?$`)

// addressIn returns the email address that a cell is, or "".
func addressIn(cell string) string {
	if !strings.Contains(cell, "@") {
		return ""
	}
	if found := address.FindStringSubmatch(cell); found != nil {
		return found[1]
	}
	return ""
}

func hasAddress(r table.Row) bool {
	return slices.ContainsFunc(r.Cells, func(cell string) bool { return addressIn(cell) != "" })
}

// holdsAddresses reports whether most of what is in a column is email addresses.
func holdsAddresses(rows []table.Row, column int) bool {
	var addresses, others int
	for _, r := range rows[:min(len(rows), sampleRows)] {
		cell := r.Cell(column)
		if addressIn(cell) != "" {
			addresses++
		} else if cell != "" {
			others++
		}
	}
	return addresses > others
}

// oneAddressARow turns lines of nothing but addresses, as in a mail's To field, into a column.
func oneAddressARow(rows []table.Row) []table.Row {
	var column []table.Row
	for _, r := range rows {
		for _, cell := range r.Cells {
			parts := []string{cell}
			if addressIn(cell) == "" {
				parts = strings.FieldsFunc(cell, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
			}
			for _, part := range parts {
				if addressIn(part) == "" || len(column) == maxRows {
					return rows
				}
				column = append(column, table.Row{Line: r.Line, Cells: []string{part}})
			}
		}
	}
	return column
}
