package guestlist

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"parlor/http/internal/upload/table"
)

// addressPattern matches an email address, alone or as mail programs copy it: Ada <ada@example.org>.
var addressPattern = regexp.MustCompile(`^(?:[^<>]*<|(?i:mailto:))?([^\s@<>,;:]+@[^\s@<>,;]+\.[^\s@<>,;]+)>?$`)

// addressIn returns the email address that a cell is, or "".
func addressIn(cell string) string {
	if !strings.Contains(cell, "@") {
		return ""
	}
	if isPlainAddress(cell) {
		return cell
	}
	if found := addressPattern.FindStringSubmatch(cell); found != nil {
		return found[1]
	}
	return ""
}

// isPlainAddress spares most cells the pattern: see BenchmarkImport in e2e/api.
func isPlainAddress(cell string) bool {
	user, host, _ := strings.Cut(cell, "@")
	isStray := func(r rune) bool {
		return r <= ' ' || r == '<' || r == '>' || r == ',' || r == ';' || r == ':' || r == '@'
	}
	dot := strings.LastIndexByte(host, '.')
	return user != "" && dot > 0 && dot < len(host)-1 && !strings.ContainsFunc(user, isStray) && !strings.ContainsFunc(host, isStray)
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
				column = append(column, table.Row{Line: r.Line, Text: part, Cells: []string{part}})
			}
		}
	}
	return column
}
