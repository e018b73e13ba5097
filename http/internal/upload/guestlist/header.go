package guestlist

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"parlor/http/internal/upload/table"
)

const (
	// headerRows is how far down the first headings are looked for.
	headerRows = 10
	// sampleRows is how many rows tell what a column holds.
	sampleRows = 200
)

// guessHeader returns the index of the first headings, or -1, and that of the first row that is
// neither they nor a title. It tries, in turn, a row with a known heading, the row above a plain list
// of addresses, and a first row that is unlike the rest.
func guessHeader(rows []table.Row, chosen Choices) (header, body int) {
	top := rows[:min(len(rows), headerRows)]
	sample := rows[:min(len(rows), sampleRows)]
	wide := mostlyWide(sample)
	isTitle := func(r table.Row) bool { return wide && r.Filled() == 1 && !hasAddress(r) && !isNumber(r.Cell(0)) }

	known := findKnownHeadings(top, chosen)
	if known >= 0 && !isTitle(rows[known]) && (wide || titlesAbove(top, known, chosen)) {
		return known, known + 1
	}
	firstAddress := slices.IndexFunc(top, hasAddress)
	if firstAddress > 0 && !wide && all(sample[firstAddress:], hasAddress) {
		return firstAddress - 1, firstAddress
	}
	start := 0
	for start < len(rows)-1 && isTitle(rows[start]) {
		start++
	}
	if start < len(rows)-1 && standsOut(rows[start], rows[start+1:min(len(rows), start+sampleRows)]) {
		return start, start + 1
	}
	return -1, start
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
		if (found < 0 || belowTitle) && chosen.countHeadings(r) > 0 {
			found = i
		}
	}
	return found
}

// countHeadings counts a row's known headings. A row with a number or an address is a guest's, even if it says "Guest".
func (c Choices) countHeadings(r table.Row) int {
	cells := r.Cells[:min(len(r.Cells), maxColumns)]
	if hasAddress(r) {
		return 0
	}
	count := 0
	for _, cell := range cells {
		if c.isHeading(cell) {
			count++
		}
	}
	// A year may head a column, but hardly the first.
	if count == 1 && isNumber(r.Cell(0)) {
		return 0
	}
	return count
}

// titlesAbove reports whether what stands above a heading in a single column can be titles. In a
// list of chat names, someone may be called "guest".
func titlesAbove(rows []table.Row, header int, chosen Choices) bool {
	for i, r := range rows[:header] {
		standsApart := rows[i+1].Line > r.Line+1
		if !standsApart && !strings.Contains(r.Text, " ") && chosen.countHeadings(r) == 0 && rows[header].Filled() == 1 {
			return false
		}
	}
	return true
}

func all(rows []table.Row, holds func(table.Row) bool) bool {
	return !slices.ContainsFunc(rows, func(r table.Row) bool { return !holds(r) })
}

// wordy matches what a chat name has, and a ticket's number has not.
var wordy = regexp.MustCompile(`\p{Ll}{3}|\p{Lo}{3}`)

// isNumber reports a number or a code, such as 1017 or B-017, but not viewer42.
func isNumber(cell string) bool { return hasDigit(cell) && !wordy.MatchString(cell) }

func hasDigit(cell string) bool { return strings.ContainsFunc(cell, unicode.IsDigit) }

// standsOut reports a row that has words above a column of addresses or of numbers. A lone
// word does not, since it may be someone's ticket: a needless guest does less harm than a lost one.
func standsOut(first table.Row, below []table.Row) bool {
	if hasAddress(first) {
		return false
	}
	for i, cell := range first.Cells[:min(len(first.Cells), maxColumns)] {
		if cell == "" {
			continue
		}
		if first.Filled() > 1 && holdsAddresses(below, i) {
			return true
		}
		loneWord := first.Filled() == 1 && !strings.Contains(cell, " ") && !numberHeading.MatchString(keyOf(cell))
		if !loneWord && !hasDigit(cell) && holdsNumbers(below, i) {
			return true
		}
	}
	return false
}

func holdsNumbers(rows []table.Row, column int) bool {
	return len(rows) > 1 && all(rows, func(r table.Row) bool { return isNumber(r.Cell(column)) })
}
