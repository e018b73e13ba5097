package delivery

import "parlor/domain/ducks"

var ducksAnnouncer = forMatches(ducks.Kind.Name, func(s story) string {
	v := s.View.(ducks.View)
	if v.Winner == nil {
		return ""
	}
	return s.Say("chat.ducks.won", "Match", s.match(), "Name", s.Plain(v.Winner.Name))
})
