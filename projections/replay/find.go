package replay

import (
	"slices"
	"strings"

	"parlor/domain"
	"parlor/domain/match"
)

// maxFound is how many players a search by name lists.
const maxFound = 20

// Find lists the players whose name or link reference has this text in it, or
// who have it as their id. Someone with exactly that name comes first.
func (h *History) Find(search string) match.Roster {
	roster := match.Roster{Players: []match.SeatView{}}
	search = strings.Join(strings.Fields(search), " ")
	part := domain.Fold(search)
	if h.Match() == nil || part == "" {
		return roster
	}
	for _, seat := range h.Match().Seats {
		v, name := seat.View(), domain.Fold(seat.Name())
		switch {
		case name == part || seat.ID == search:
			roster.Players = slices.Insert(roster.Players, 0, v)
		case strings.Contains(name, part) || strings.Contains(domain.Fold(v.Reference), part):
			roster.Players = append(roster.Players, v)
		default:
			continue
		}
		roster.Total++
		roster.Players = roster.Players[:min(maxFound, len(roster.Players))]
	}
	return roster
}
