package guestlist

import (
	"slices"
	"strconv"
	"strings"

	"parlor/domain"
	"parlor/http/internal/upload/table"
)

// These titles are how the reports of Zoom and Teams name their tables.
var (
	attendeesTitle = keyPattern(`[0-9]*(?:attendees?|participants?|registrants?)(?:details)?`)
	staffTitle     = keyPattern(`(?:host|panelist)details`)
)

// section is one of the tables in a file. A report has several, below one another.
type section struct {
	// title is the key of the lone cell above the headings.
	title string
	// header is the zero Row if there are no headings.
	header table.Row
	body   []table.Row
}

// findTable returns the headings and the rows of the guests' table, which goes on wherever its headings come again.
func findTable(rows []table.Row, chosen Choices) (table.Row, []table.Row, error) {
	if chosen.Header == "0" {
		return table.Row{}, rows, nil
	}
	var sections []section
	best := 0
	if chosen.Header == "" {
		rows = slices.DeleteFunc(rows, chosen.isComment)
		header, body := guessHeader(rows, chosen)
		sections = splitSections(rows, header, body, chosen)
		best = likeliest(sections)
	} else {
		rows = slices.DeleteFunc(rows, func(r table.Row) bool { return !chosen.namesHeader(r) && chosen.isComment(r) })
		header := slices.IndexFunc(rows, chosen.namesHeader)
		if header < 0 {
			return table.Row{}, nil, domain.BadField("header", "api.badGuestHeader")
		}
		sections = splitSections(rows, header, header+1, chosen)
	}
	header := sections[best].header
	var body []table.Row
	for i, s := range sections {
		if i == best || (slices.Equal(s.header.Cells, header.Cells) && !staffTitle.MatchString(s.title)) {
			body = append(body, s.body...)
		}
	}
	return header, body, nil
}

func (c Choices) namesHeader(r table.Row) bool { return strconv.Itoa(r.Line) == c.Header }

// isComment reports a line such as "# exported today", but neither the ticket "# 17" nor the headings "# of tickets,Name".
func (c Choices) isComment(r table.Row) bool {
	if !r.Comment() || hasAddress(r) {
		return false
	}
	words := strings.Fields(strings.TrimLeft(r.Cell(0), "#"))
	isTicket := len(words) == 1 && hasDigit(words[0])
	return !isTicket && (r.Filled() == 1 || c.countHeadings(r) == 0)
}

// splitSections cuts the rows from the index body on at each row of headings.
func splitSections(rows []table.Row, header, body int, chosen Choices) []section {
	var current section
	if header >= 0 {
		current = section{title: titleAbove(rows, header), header: rows[header]}
	}
	var sections []section
	start := body
	for i := body; i < len(rows); i++ {
		if i == 0 || !startsSection(rows, i, chosen) {
			continue
		}
		next := section{title: titleAbove(rows, i), header: rows[i]}
		end := i
		if next.title != "" && i > start {
			end--
		}
		current.body = rows[start:end]
		sections = append(sections, current)
		current = next
		start = i + 1
	}
	current.body = rows[start:]
	return append(sections, current)
}

// startsSection reports headings that stand near the top, below a title or below a blank line.
func startsSection(rows []table.Row, i int, chosen Choices) bool {
	above := rows[i-1]
	standsApart := i < headerRows || above.Filled() == 1 || rows[i].Line > above.Line+1
	return standsApart && rows[i].Filled() > 1 && !slices.ContainsFunc(rows[i].Cells, isNumber) && chosen.countHeadings(rows[i]) > 1
}

func titleAbove(rows []table.Row, header int) string {
	if header == 0 {
		return ""
	}
	above := rows[header-1]
	if above.Filled() > 1 || hasAddress(above) || isNumber(above.Cell(0)) {
		return ""
	}
	return keyOf(above.Cell(0))
}

// likeliest returns the index of the section that the guests are in. The first wins a tie.
func likeliest(sections []section) int {
	if len(sections) == 1 {
		return 0
	}
	best := 0
	var bestScore []int
	for i, s := range sections {
		if score := s.score(); slices.Compare(score, bestScore) > 0 {
			best = i
			bestScore = score
		}
	}
	return best
}

// score has, from the weightiest down, what speaks for a section. It counts different
// values, because a log of comings and goings has more rows than the list of people.
func (s section) score() []int {
	addresses := map[string]bool{}
	firstCells := map[string]bool{}
	for _, r := range s.body {
		firstCells[r.Cell(0)] = true
		for _, cell := range r.Cells {
			if address := addressIn(cell); address != "" {
				addresses[address] = true
			}
		}
	}
	point := func(holds bool) int {
		if holds {
			return 1
		}
		return 0
	}
	return []int{
		point(len(s.body) > 0 && attendeesTitle.MatchString(s.title)),
		point(len(s.body) > 0 && !staffTitle.MatchString(s.title)),
		len(addresses),
		point(len(s.body) > 0 && slices.ContainsFunc(s.header.Cells, isNameHeading)),
		len(firstCells),
	}
}
