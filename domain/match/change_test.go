package match_test

import (
	"testing"

	"parlor/domain/match"
)

func TestTheViewMarksSeatsThatChange(t *testing.T) {
	f := newFixture(t, rules)
	ada, bo, cy := f.join("Ada"), f.join("Bo"), f.join("Cy")
	want := func(count int, latest string) {
		t.Helper()
		equal(t, "the marks", f.head(public).SeatChanges, match.SeatChanges{Count: count, Latest: latest})
	}
	want(0, "")
	f.do(host, match.Rename{Player: bo.ID, Name: "Bob"})
	f.do(host, match.Remove{Player: cy.ID})
	f.do(public, match.Recover{Recovery: bo.keys.Recovery, Keys: match.Keys{Token: "moved", Recovery: "next"}})
	f.do(host, match.Erase{Player: ada.ID})
	want(4, "0 1 2 1")
	for range 5 {
		f.MarkSeat(cy.Seat)
	}
	want(9, "2 2 2 2 2 0 1 2")
	f.finish(ada)
	equal(t, "the match before the rematch", f.rematch().head(public).Previous, f.ID)
	want(10, "")
	f.do(host, match.Erase{})
	want(11, "")
}
