package room_test

import (
	"testing"

	"parlor/domain"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func TestCrewActForTheRoomUntilTheyAreRevoked(t *testing.T) {
	f := newFixture(t)
	ada := f.Join("Ada")
	f.Win(f.Join("Bo"))
	next := f.PlayAgain()
	next.Refused(host, room.AddCrew{Role: room.ByHost}, domain.Invalid, "role")
	next.Do(host, room.AddCrew{Role: room.ByModerator})
	link := f.AsHost().Crew()[0]
	moderator := domain.Holder(link.Token)
	matchtest.Equal(t, "being crew in the match before", f.Head(moderator).Crew != nil, true)
	next.Do(moderator, room.Rename{Player: &ada.ID, Name: "Countess"})
	f.WantNames("Countess", "Bo")
	next.Refused(moderator, room.ErasePerson{Player: ada.ID}, domain.Forbidden, "only the host")
	next.Twice(host, room.RevokeCrew{Crew: link.ID})
	matchtest.Equal(t, "a revoked link's standing", f.Identify(moderator).Known(), false)
}
