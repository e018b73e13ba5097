package room_test

import (
	"testing"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func TestRecoveryMovesASeatOnce(t *testing.T) {
	f := newFixture(t)
	ada := f.Join("Ada")
	phone := domain.Holder("new-phone")
	move := room.Recover{Recovery: ada.Keys.Recovery, Keys: room.Keys{Token: phone.Keys[0], Recovery: "next"}}
	f.Do(public, move)
	matchtest.Equal(t, "the new token's seat", f.Identify(phone).Seat, ada.Seat)
	matchtest.Equal(t, "the old token's standing", f.Identify(ada.Viewer).Known(), false)
	f.Refused(public, move, domain.NotFound, "recovery code")
}

func TestARecoveryHoldsInEveryMatch(t *testing.T) {
	f := newFixture(t)
	ada := f.Join("Ada")
	f.Win(f.Join("Bo"))
	next := f.PlayAgain()
	leaves(next, ada)
	phone := domain.Holder("new-phone")
	move := room.Recover{Recovery: ada.Keys.Recovery, Keys: room.Keys{Token: phone.Keys[0], Recovery: "next"}, Match: next.ID}
	next.Refused(public, move, domain.NotFound, "recovery code")
	move.Match = f.ID
	matchtest.Equal(t, "the events", len(next.Do(public, move).Events), 1)
	matchtest.Equal(t, "her seat in the match that she played", f.Identify(phone).Seat, ada.Seat)
	matchtest.Equal(t, "who comes back", next.Enter(phone, room.Join{}).ID, ada.ID)
}

func TestARecoveryTakesBackAJoinOnASecondDevice(t *testing.T) {
	f := newFixture(t)
	ada := f.Join("Ada")
	bo := f.Join("Bo")
	f.Do(host, match.Start{})
	ghost := f.Join("Ada")
	f.Do(ghost.Viewer, room.Recover{Recovery: ada.Keys.Recovery, Keys: f.NewKeys()})
	matchtest.Equal(t, "the ghost being gone", ghost.Removed, true)
	f.Do(bo.Viewer, room.Recover{Recovery: f.Join("Cy").Keys.Recovery, Keys: f.NewKeys()})
	matchtest.Equal(t, "a player who lends their phone being gone", bo.Removed, false)
}
