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

// headerRows is how far down headings are looked for, and sampleRows how many rows tell what a column holds.
const headerRows, sampleRows = 10, 200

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

// findHeader returns the index of the headings, or -1, in the rows that are left without a title.
func findHeader(rows []table.Row, chosen Choices) (int, []table.Row) {
	top, sample := rows[:min(len(rows), headerRows)], rows[:min(len(rows), sampleRows)]
	wide := 0
	for _, r := range sample {
		if r.Filled() > 1 {
			wide++
		}
	}
	isTitle := func(r table.Row) bool { return 2*wide >= len(sample) && r.Filled() == 1 && !hasAddress(r) }
	isHeading := func(cell string) bool {
		key := headingKey(cell)
		_, notNumber := strconv.Atoi(cell)
		picked := strings.EqualFold(cell, strings.TrimSpace(chosen.Reference)) || strings.EqualFold(cell, strings.TrimSpace(chosen.Name))
		return referenceHeading.MatchString(key) || fullNameHeading.MatchString(key) || firstNameHeading.MatchString(key) ||
			notNumber != nil && cell != "" && picked
	}
	found := -1
	for i, r := range top {
		if hasAddress(r) {
			break
		}
		// A title such as "Guests" may stand right above the headings.
		if (found < 0 || found == i-1 && top[found].Filled() == 1) && slices.ContainsFunc(r.Cells, isHeading) {
			found = i
		}
	}
	if found >= 0 && !isTitle(rows[found]) {
		return found, rows
	}
	if first := slices.IndexFunc(top, hasAddress); first > 0 && 2*wide < len(sample) && all(sample[first:], hasAddress) {
		return first - 1, rows
	}
	for len(rows) > 1 && isTitle(rows[0]) {
		rows = rows[1:]
	}
	if len(rows) > 1 && standsOut(rows[0], rows[1:min(len(rows), sampleRows)]) {
		return 0, rows
	}
	return -1, rows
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
		if cell != "" && (first.Filled() > 1 && holdsAddresses(below, i) || !numbered(first) && len(below) > 1 && all(below, numbered)) {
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
	lead := 0
	for _, r := range rows[:min(len(rows), sampleRows)] {
		if cell := r.Cell(column); addressIn(cell) != "" {
			lead++
		} else if cell != "" {
			lead--
		}
	}
	return lead > 0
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
