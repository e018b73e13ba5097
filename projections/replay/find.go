package replay

import (
	"parlor/domain"
	"parlor/domain/match"
)

// maxFound is how many players a search by name lists.
const maxFound = 20

// Find lists the players whose name or link reference has this text in it, or
// who have it as their id. Someone with exactly that reference or name comes first.
func (h *History) Find(search string) match.Roster {
	roster := match.Roster{Players: []match.SeatView{}}
	if h.Match() == nil || domain.SearchKey(search) == "" {
		return roster
	}
	seats := h.Match().FindSeats(search)
	roster.Total = len(seats)
	for _, seat := range seats[:min(maxFound, len(seats))] {
		roster.Players = append(roster.Players, seat.View())
	}
	return roster
}
