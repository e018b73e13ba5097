package democracy

import (
	"slices"

	"parlor/domain"
)

// Disclose returns an event as a listing may show it, given the stream's latest
// state. An open day's vote loses its voter and keeps its shape, which the live
// counts give away anyway. A season never learns that its last day closed, so
// those voters are named only by the next season's DayClosed.
func (g *Game) Disclose(e domain.Event) (shown domain.Event, ok bool) {
	switch e := e.(type) {
	case *VoteCast:
		if e.Day >= g.state.Day.Number {
			return &VoteCast{Day: e.Day, Shape: e.Shape}, true
		}
		return e, true
	case *SeasonOpened:
		return &SeasonOpened{e.public()}, true
	case *SeasonRestated:
		return &SeasonRestated{e.public()}, true
	case *SimulationMarked, *MemberJoined, *MemberLeft, *DayClosed, *DayMoved, *PointsSpent, *TeamSwitched, *AccoladeEarned, *SeasonWon,
		*CalendarSet, *DayOpened, *SeasonAcknowledged:
		return e, true
	}
	return nil, false
}

func (s Standing) public() Standing {
	s.Votes = slices.Clone(s.Votes)
	for i := range s.Votes {
		s.Votes[i].Account = ""
	}
	return s
}
