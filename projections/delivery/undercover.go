package delivery

import "parlor/domain/undercover"

// mostNames keeps a message within Discord's 2,000 characters.
const mostNames = 20

var undercoverAnnouncer = forMatches(undercover.Kind.Name, func(s story) string {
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
	return s.Say("chat.undercover."+string(v.Winner), "Match", s.match(), "Names", s.List(names))
})
