package match_test

import (
	"strconv"
	"strings"
	"testing"

	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func TestTheViewMarksSeatsThatChange(t *testing.T) {
	f := matchtest.NewBlank(t, matchtest.Rules) // Its marks by hand are in no log, so it cannot be refolded.
	f.Do(host, matchtest.Create{Setup: match.Setup{Name: "Friday", Room: room.Setup{HostKey: host.Keys[0]}}})
	ada := f.Join("Ada")
	bo := f.Join("Bo")
	cy := f.Join("Cy")
	want := func(count int, seats ...*match.Seat) {
		t.Helper()
		var marks []string
		for _, s := range seats {
			marks = append(marks, strconv.Itoa(match.SeatHash(s.ID)))
		}
		latest := strings.Join(marks, " ")
		matchtest.Equal(t, "the marks", f.Head(public).SeatChanges, match.SeatChanges{Count: count, Latest: latest})
	}
	want(0)
	f.Do(host, room.Rename{Player: &bo.ID, Name: "Bob"})
	f.Do(host, room.Remove{Player: cy.ID})
	f.Do(public, room.Recover{Recovery: bo.Keys.Recovery, Keys: room.Keys{Token: "moved", Recovery: "next"}})
	f.Do(host, room.ErasePerson{Player: ada.ID})
	want(4, ada.Seat, bo.Seat, cy.Seat, bo.Seat)
	for range 5 {
		f.MarkSeat(cy.Seat)
	}
	latest := []*match.Seat{cy.Seat, cy.Seat, cy.Seat, cy.Seat, cy.Seat, ada.Seat, bo.Seat, cy.Seat}
	want(9, latest...)
	f.Win(ada)
	next := f.PlayAgain()
	matchtest.Equal(t, "the match before the rematch", next.Head(public).Previous, f.ID)
	want(9, latest...) // A rematch sends no page to ask.
	next.Do(host, room.EraseMatches{Match: f.ID})
	want(10)
}
