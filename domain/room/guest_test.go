package room_test

import (
	"testing"

	"parlor/domain"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

// freedRoom has a guest whose seat was freed after the person in it had won a match.
func freedRoom(t *testing.T) (first, next *matchtest.Fixture, freed matchtest.Player) {
	t.Helper()
	first = newFixture(t)
	first.Join("Bo")
	freed = first.Enter(public, ways["a reference"](first))
	first.Win(freed)
	next = first.PlayAgain()
	next.Twice(host, room.FreeGuest{Reference: adasAddress})
	return first, next, freed
}

func TestFreeingPartsAGuestFromTheWrongPerson(t *testing.T) {
	first, next, wrong := freedRoom(t)
	matchtest.Equal(t, "the guest's status", guest(t, next, adasAddress).Status, "expected")
	ada := next.Enter(public, room.Join{Reference: adasAddress, Name: "Ada"})
	matchtest.Equal(t, "the guest's name", ada.Name(), "Ada")
	matchtest.Equal(t, "her seat in the match before", first.Identify(ada.Viewer).Seat, nil)
	matchtest.Equal(t, "the winner's reference", wrong.View().Reference, adasAddress)
	next.Refused(wrong.Viewer, room.Join{Secret: next.Code(), Reference: adasAddress, Name: "Ada"}, domain.Conflict, "taken")
}

func TestAGuestWhoWasFreedByMistakeComesBackAsThemselves(t *testing.T) {
	first, next, ada := freedRoom(t)
	matchtest.Equal(t, "who is back", next.Enter(ada.Viewer, room.Join{Reference: adasAddress, Name: "Ada"}).ID, ada.ID)
	first.WantNames("Bo", "Ada")
	next.WantNames("Bo", "Ada")
}

func TestAFreedPersonWhoCameBackIsLikeAnyOther(t *testing.T) {
	_, next, eve := freedRoom(t)
	next.Do(host, room.SetEntry{Mode: room.EntryOpen})
	eve = next.Enter(eve.Viewer, room.Join{Name: "Eve"})
	isRemoved(next, eve)
	next.Refused(eve.Viewer, room.Join{Secret: next.Code(), Name: "Eve"}, domain.Forbidden, "removed you")
	next.Do(host, room.Restore{Player: eve.ID})
	next.WantNames("Bo", "Eve")
}

func TestErasingAGuestReachesAFreedPersonWhoCameBackWithoutATicket(t *testing.T) {
	first, next, ada := freedRoom(t)
	next.Do(host, room.SetEntry{Mode: room.EntryOpen})
	next.Enter(ada.Viewer, room.Join{Name: "Ada"})
	next.Do(host, room.EraseGuest{Reference: adasAddress})
	first.WantNames("Bo", "Player 2")
}

func TestErasingAGuestReachesTheSeatThatWasFreed(t *testing.T) {
	first, next, _ := freedRoom(t)
	ada := next.Enter(public, room.Join{Reference: adasAddress, Name: "Ada"})
	next.Twice(host, room.ErasePerson{Player: ada.ID})
	first.WantNames("Bo", "Player 2")
	wantStored(t, next, false, "Ada", adasAddress)
}

func TestErasingAFreedPersonLeavesNoAddressBesideTheirResult(t *testing.T) {
	first, next, freed := freedRoom(t)
	next.Twice(host, room.ErasePerson{Player: freed.ID})
	first.WantNames("Bo", "Player 2")
	matchtest.Equal(t, "the winner's reference", freed.View().Reference, "")
}

func TestAGuestTypesTheListsName(t *testing.T) {
	for _, c := range []struct {
		listed string
		typed  string
		admits bool
	}{
		{"José García", " garcia,  JOSE", true},
		{"José García", "josegarcia", true},
		{"José García", "Jose", true},
		{"José García", "Jos", false},
		{"José García", "José Smith", false},
		{"José García", "", false},
		{"Bo Li", "li bo", true},
		{"Bo Li", "Bo", false},
		{"Bo van Dijk", "Bo Dijk", true},
		{"Jean-Luc O'Neil", "jean luc o’neil", true},
		{"山田 太郎", "太郎山田", true},
		{"山田太郎", "太郎 山田", true},
		{"Maria Wolfeschlegelsteinhausenbergerdorff", "Maria Wolfeschlegelsteinhausenbergerdorff", true},
		{"🦆", "?", false},
		{"", "Anyone", true},
	} {
		f := newFixture(t)
		f.Do(host, room.AddGuests{Guests: []room.Guest{{Reference: "B-1", Name: c.listed}}})
		f.Do(host, room.SetEntry{Mode: room.EntryGuests})
		_, err := f.Try(public, room.Join{Secret: f.Code(), Reference: "B-1", Name: c.typed, Keys: f.NewKeys()})
		matchtest.Equal(t, "admitting "+c.typed+" as "+c.listed, err == nil, c.admits)
	}
}
