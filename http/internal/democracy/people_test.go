package democracy

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"parlor/domain/democracy"
)

func TestSpendsKeepTheListsAsIfMadeAnew(t *testing.T) {
	teams := [2]democracy.Team{{ID: "1a"}, {ID: "1b"}}
	random := rand.New(rand.NewPCG(1, 2))
	for _, members := range []int{5, 5 * maxNamed} {
		var roster []democracy.Colleague
		for i := range members {
			roster = append(roster, democracy.Colleague{Account: fmt.Sprint("member", i), Team: teams[i%2].ID, CalledIt: i%3 == 0})
		}
		l := ledger{spent: map[spender]spending{}}
		l.people = l.group(roster, teams)
		for range members {
			c := roster[random.IntN(members)]
			l.add(&democracy.PointsSpent{Account: c.Account, Team: c.Team, Action: democracy.Boost, Points: 1 + random.IntN(5)})
		}
		if want := l.group(roster, teams); !reflect.DeepEqual(l.people, want) {
			t.Errorf("among %d members the lists are %v, want %v", members, l.people, want)
		}
	}
}
