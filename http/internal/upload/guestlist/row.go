package guestlist

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/http/internal/upload/table"
)

var (
	// guarded matches how spreadsheets are told that a value is text: '+15550100 and ="007".
	guarded  = regexp.MustCompile(`^'([-+=@\d].*)$|^="(.*)"$`)
	exponent = regexp.MustCompile(`^(\d)[.,](\d+)E\+0?(\d+)$`)
	// mangled matches what a spreadsheet leaves of a long number or a failed formula.
	mangled = regexp.MustCompile(`^\d(?:[.,]\d+)?E\+\d+$|^#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!|ERROR!|#+)$`)
	// totalWord matches what a spreadsheet's last row may begin with.
	totalWord = keyPattern(`(?:grand)?totals?|sum|summe|gesamt|итого|всего|合计|总计|合計|합계|المجموع`)
)

// isPlaceholder reports what stands for no value. Anyone could guess it.
func isPlaceholder(cell string) bool {
	return strings.TrimFunc(cell, unicode.IsPunct) == "" || strings.EqualFold(cell, "n/a") || strings.EqualFold(cell, "null")
}

// saysNothing reports a row of dashes and the like, which is as good as blank.
func saysNothing(r table.Row) bool {
	return !slices.ContainsFunc(r.Cells, func(cell string) bool { return !isPlaceholder(cell) })
}

// unguard undoes a spreadsheet's guard, and an exponent that has lost no digit.
func unguard(cell string) string {
	if !strings.ContainsAny(cell, "+'=") {
		return cell
	}
	if n := exponent.FindStringSubmatch(cell); n != nil && n[3] == strconv.Itoa(len(n[2])) {
		return n[1] + n[2]
	}
	return guarded.ReplaceAllString(cell, "$1$2")
}

func (l *List) readRows(header table.Row, body []table.Row, filter statusFilter) {
	column := l.Format.Reference - 1
	onlyAddresses := len(l.Columns) > 1 && holdsAddresses(body, column)
	firstLine := make(map[string]int, len(body))
	l.Guests = make([]Guest, 0, len(body))
	for i, r := range body {
		cell := unguard(r.Cell(column))
		address := addressIn(cell)
		g, badGuest := room.Guest{
			Reference: cmp.Or(address, cell),
			Name:      wholeName(namePart(r, l.Format.Name), namePart(r, l.Format.Surname)),
		}.Clean()
		key := room.GuestKey(g.Reference)
		problem := cmp.Or(rowFault(r, header), filter.check(r), r.Flaw(column), badGuest)
		switch {
		case i == len(body)-1 && isTotal(r):
			problem = domain.Refuse(domain.Invalid, "refusal.rowIsTotal")
		case problem != nil:
		case strings.ContainsAny(cell, "#+") && mangled.MatchString(cell):
			problem = domain.Refuse(domain.Invalid, "refusal.referenceMangled", "Text", table.Excerpt(cell))
		case isPlaceholder(cell):
			problem = domain.Refuse(domain.Invalid, "refusal.referencePlaceholder", "Text", table.Excerpt(cell))
		case onlyAddresses && address == "":
			problem = domain.Refuse(domain.Invalid, "refusal.referenceNotEmail", "Text", table.Excerpt(cell))
		case firstLine[key] > 0:
			problem = domain.Refuse(domain.Invalid, "refusal.referenceRepeated", "Text", table.Excerpt(g.Reference), "Line", firstLine[key])
		}
		if problem != nil {
			l.leaveOut(r, problem)
			continue
		}
		firstLine[key] = r.Line
		l.Guests = append(l.Guests, Guest{Line: r.Line, Guest: g, Cells: r.Cells})
	}
}

// isTotal reports a row that begins with a word for a sum, and has only numbers besides.
func isTotal(r table.Row) bool {
	isText := func(cell string) bool { return cell != "" && !isNumber(cell) }
	return r.Filled() > 1 && totalWord.MatchString(keyOf(r.Cells[0])) && !slices.ContainsFunc(r.Cells[1:], isText)
}

// rowFault says why a row is no guest's, whichever columns are picked.
func rowFault(r, header table.Row) error {
	switch {
	case r.Unclosed:
		return domain.Refuse(domain.Invalid, "refusal.quoteNeverClosed")
	case slices.Equal(r.Cells, header.Cells):
		return domain.Refuse(domain.Invalid, "refusal.headingsRepeated")
	}
	return nil
}

// namePart is empty where the cell has something in place of a name, which its guest could not know to type.
func namePart(r table.Row, number int) string {
	cell := unguard(r.Cell(number - 1))
	if r.Flaw(number-1) != nil || isPlaceholder(cell) || (strings.HasPrefix(cell, "#") && mangled.MatchString(cell)) {
		return ""
	}
	return cell
}

// wholeName joins a name's parts, unless one of them is the whole name already.
func wholeName(first, second string) string {
	switch {
	case strings.HasSuffix(first, " "+second):
		return first
	case strings.HasPrefix(second, first+" "):
		return second
	}
	return first + " " + second
}
