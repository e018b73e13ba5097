package guestlist

import (
	"strings"
	"unicode"

	"parlor/http/internal/upload/table"
)

// guessColumns takes the references from the only column, or else from the only one of addresses.
func guessColumns(columns []table.Column, body []table.Row, chosen Choices) Format {
	var f Format
	var filled, addresses []int
	for i, c := range columns {
		if c.Sample != "" {
			filled = append(filled, i+1)
		}
		if !c.Hidden && holdsAddresses(body, i) {
			addresses = append(addresses, i+1)
		}
	}
	if len(filled) == 1 {
		f.Reference = filled[0]
	} else if len(addresses) == 1 {
		f.Reference = addresses[0]
	}
	if chosen.GuessName && chosen.Name == "" {
		f.Name, f.Surname = guessNames(columns, body)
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

// guessNames returns the columns of a name's two parts, from 1, in the order in which they are said.
// A plain "Name" is whichever part the other column is not.
func guessNames(columns []table.Column, body []table.Row) (name, surname int) {
	first := func(found []int, but int) int {
		for _, column := range found {
			if column != but {
				return column
			}
		}
		return 0
	}
	given := first(columnsHeaded(columns, firstNameHeading), 0)
	family := first(columnsHeaded(columns, surnameHeading), 0)
	plain := first(columnsHeaded(columns, fullNameHeading), family)
	switch {
	case given > 0 && family > 0 && countFilled(body, given-1) >= countFilled(body, plain-1):
		return given, family
	case given > 0 && family > 0:
		return plain, 0
	case given > 0:
		return given, plain
	case plain == 0:
		return family, 0
	case family > 0 && strings.ContainsFunc(columns[family-1].Heading, isEastAsian):
		return family, plain
	}
	return plain, family
}

func isEastAsian(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hangul) }

func countFilled(rows []table.Row, column int) int {
	filled := 0
	for _, r := range rows {
		if r.Cell(column) != "" {
			filled++
		}
	}
	return filled
}
