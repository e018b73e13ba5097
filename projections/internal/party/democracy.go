package party

import (
	"fmt"
	"time"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
)

// Member is the viewer of one of Democracy's members, counted from 0.
func Member(i int) domain.Viewer { return domain.Viewer{Account: fmt.Sprintf("ACCOUNT%06d", i)} }

// Democracy opens the first season, and plays some days with so many members.
// The last day is left open, with its votes cast.
func (p *Party) Democracy(members, days int) {
	p.t.Helper()
	p.must(engine.OrNew(democracy.Kind, democracy.StreamID(1)), Admin, democracy.Open{})
	to := engine.Alias(democracy.Alias)
	for day := range days {
		var spends, votes []engine.Request
		for i := range members {
			// Only the first boosts for sure, so that seasons last a while and yet end.
			action := []democracy.Action{democracy.Boost, democracy.Boost, democracy.Sabotage}[p.Rand.IntN(3)*min(1, i)]
			spends = append(spends, engine.Request{To: to, By: Member(i), Command: democracy.Spend{Points: 1 + p.Rand.IntN(4), Action: action}})
			votes = append(votes, engine.Request{To: to, By: Member(i), Command: democracy.Enrol{}},
				engine.Request{To: to, By: Member(i), Command: democracy.CastVote{Shape: domain.Shapes[p.Rand.IntN(3)]}})
		}
		p.Send(time.Duration(min(1, day))*24*time.Hour, spends...)
		p.Send(time.Second, votes...)
	}
}
