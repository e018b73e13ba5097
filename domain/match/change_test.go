package match_test

import (
	"strconv"
	"strings"
	"testing"

	"parlor/domain/match"
	"parlor/domain/room"
)

func TestTheViewMarksSeatsThatChange(t *testing.T) {
	f := newFixture(t, rules)
	ada, bo, cy := f.join("Ada"), f.join("Bo"), f.join("Cy")
	want := func(count int, seats ...*match.Seat) {
		t.Helper()
		var marks []string
		for _, s := range seats {
			marks = append(marks, strconv.Itoa(s.Mark()))
		}
		latest := strings.Join(marks, " ")
		equal(t, "the marks", f.head(public).SeatChanges, match.SeatChanges{Count: count, Latest: latest})
	}
	want(0)
	f.do(host, room.Rename{Player: bo.ID, Name: "Bob"})
	f.do(host, room.Remove{Player: cy.ID})
	f.do(public, room.Recover{Recovery: bo.keys.Recovery, Keys: room.Keys{Token: "moved", Recovery: "next"}})
	f.do(host, match.Erase{Player: ada.ID})
	want(4, ada.Seat, bo.Seat, cy.Seat, bo.Seat)
	for range 5 {
		f.MarkSeat(cy.Seat)
	}
	latest := []*match.Seat{cy.Seat, cy.Seat, cy.Seat, cy.Seat, cy.Seat, ada.Seat, bo.Seat, cy.Seat}
	want(9, latest...)
	f.finish(ada)
	equal(t, "the match before the rematch", f.rematch().head(public).Previous, f.ID)
	want(9, latest...) // A rematch sends no page to ask.
	f.do(host, match.Erase{})
	want(10)
}
