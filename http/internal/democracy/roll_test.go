package democracy

import (
	"fmt"
	"testing"
)

func TestALargeTeamIsShortAndHasTheViewer(t *testing.T) {
	var team []person
	for i := range 250 {
		team = append(team, person{account: fmt.Sprint(i), spending: spending{Boosted: 250 - i}})
	}
	for _, place := range []int{3, 50, 249} {
		all := people{viewer: team[place]}
		all.Teams[0].nameList = shortList(team).including(all.viewer)
		r := all.Squad(0)
		viewers := 0
		for _, entry := range r.Spenders {
			if entry.You && entry.Boosted == 250-place {
				viewers++
			}
		}
		if viewers != 1 || len(r.Spenders) > maxShown+1 || len(r.Spenders)+r.OutOfSight() != 250 {
			t.Errorf("place %d: %d rows with %d of the viewer, and %d out of sight", place, len(r.Spenders), viewers, r.OutOfSight())
		}
	}
}
