package undercover

import (
	"parlor/domain/undercover"
	"parlor/projections/delivery"
)

// mostNames keeps a message within Discord's 2,000 characters.
const mostNames = 20

var announcer = delivery.ForMatches(undercover.Kind.Name, func(s delivery.Story) string {
	v := s.View.(undercover.View)
	var names []string
	for _, seat := range v.Seats {
		if seat.Won > 0 {
			names = append(names, s.Plain(seat.Name))
		}
	}
	if len(names) == 0 {
		return ""
	} else if len(names) > mostNames {
		names = append(names[:mostNames], "…")
	}
	return s.Say("chat.undercover."+string(v.Winner), "Match", s.Match(), "Names", s.List(names))
})
