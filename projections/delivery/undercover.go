package delivery

import "parlor/domain/undercover"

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
	}
	return s.Say("chat.undercover."+string(v.Winner), "Match", s.match(), "Names", s.List(names))
})
