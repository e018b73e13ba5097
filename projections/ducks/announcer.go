package ducks

import (
	"parlor/domain/ducks"
	"parlor/projections/delivery"
)

var announcer = delivery.ForMatches(ducks.Kind.Name, func(s delivery.Story) string {
	v := s.View.(ducks.View)
	if v.Winner == nil {
		return ""
	}
	return s.Say("chat.ducks.won", "Match", s.Match(), "Name", s.Plain(v.Winner.Name))
})
