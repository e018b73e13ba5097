package room_test

import (
	"slices"
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func TestRemoval(t *testing.T) {
	f := newFixture(t)
	poster := f.MakeLink(0, "poster")
	ada := f.Join("Ada")
	bo := f.JoinBy(poster.Secret, "Bo")
	cy := f.JoinBy(poster.Secret, "Cy")
	di := f.Join("Di")
	f.Twice(host, room.Remove{Player: ada.ID})
	f.Twice(host, room.Remove{Link: poster.ID})
	matchtest.Equal(t, "who is removed", [4]bool{ada.Removed, bo.Removed, cy.Removed, di.Removed}, [4]bool{true, true, true, false})
	matchtest.Equal(t, "the players", f.Players, 1)
	f.Refused(ada.Viewer, matchtest.Press{}, domain.Forbidden, "removed you")
	f.Refused(host, room.Remove{}, domain.Invalid, "say whom")
	f.Refused(host, room.Remove{Player: di.ID, Bots: true}, domain.Invalid, "say whom")
	f.Refused(host, room.Remove{Player: "unknown"}, domain.NotFound, "playerId")
}

func TestARemovedPlayerComesBack(t *testing.T) {
	f := newFixture(t)
	ticket := f.MakeLink(1, "old")
	fresh := f.MakeLink(1, "fresh")
	ada := f.JoinBy(ticket.Secret, "Ada")
	bo := f.Join("Bo")
	f.Do(host, room.Remove{Player: ada.ID})
	hosting := domain.Viewer{Keys: slices.Concat(ada.Viewer.Keys, host.Keys)}
	code := f.Code()
	matchtest.Equal(t, "who stays in the removed seat", [4]bool{
		invite(f, ada.Viewer, ticket.Secret).Settled,
		invite(f, ada.Viewer, code).Settled,
		invite(f, ada.Viewer, fresh.Secret).Settled,
		invite(f, hosting, code).Settled,
	}, [4]bool{true, true, false, false})

	f.Refused(ada.Viewer, room.Restore{Player: ada.ID}, domain.Forbidden, "only the host")
	f.Twice(host, room.Restore{Player: ada.ID})
	roster := f.RosterOf(f.Race)
	matchtest.Equal(t, "the seats", len(roster), 2)
	want := match.SeatView{PlayerID: ada.ID, Name: "Ada", LinkID: ticket.ID, Reference: "old", Removable: true, Renamable: true}
	matchtest.Equal(t, "the restored seat", roster[0], want)
	f.Do(host, match.Start{})
	f.Do(host, room.Remove{Player: bo.ID})
	f.Twice(host, room.Restore{Player: bo.ID})
	matchtest.Equal(t, "being late after a restoral in play", f.Seat(bo.ID).Late, true)
	f.Do(ada.Viewer, matchtest.Press{})
}
