package room_test

import (
	"fmt"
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

func TestATypedReferenceIsTakenWhereOnlyOneGuestFits(t *testing.T) {
	var list []room.Guest
	for _, reference := range []string{"1017", "00101", "+44 7700 900123", "o'neil@example.org", "B-17", "07", "007", "5", "05", "a-b@example.org"} {
		list = append(list, room.Guest{Reference: reference})
	}
	for typed, want := range map[string]string{
		"١٠١٧": "1017", "#۱۰۱۷": "1017", "101": "00101", "+447700900123": "+44 7700 900123", "\u202a0044 7700-900123\u202c": "+44 7700 900123",
		"O’Neil@example.org": "o'neil@example.org", "b 17": "B-17", "007": "007", "5": "5",
		"7": "", "005": "", "17": "", "ab@example.org": "",
	} {
		f := newFixture(t)
		f.Do(host, room.AddGuests{Guests: list})
		f.Do(host, room.SetEntry{Mode: room.EntryGuests})
		got := ""
		if _, err := f.Try(public, room.Join{Secret: f.Code(), Reference: typed, Name: "Ada", Keys: f.NewKeys()}); err == nil {
			got = f.AsHost().FindGuests("", "in").Found[0].Reference
		}
		matchtest.Equal(t, "the guest for "+typed, got, want)
	}
}

// listOf makes the command that replaces a list by some rows, with references and names from two of their columns.
func listOf(reference, name int, rows ...[]string) room.ReplaceGuests {
	list := room.ReplaceGuests{Rows: rows}
	for _, row := range rows {
		list.Guests = append(list.Guests, room.Guest{Reference: row[reference], Name: row[name]})
	}
	return list
}

func TestAReplacedListGivesNobodyASecondSeat(t *testing.T) {
	const order, badge, address, name, nothing = 0, 1, 2, 3, 4
	rows := [][]string{{"1", "2", adasAddress, "Ada", ""}, {"2", "1", "bo@example.com", "Bo", ""}, {"3", "9", "cy@example.com", "Cy", ""}}
	for what, c := range map[string]struct {
		before room.ReplaceGuests
		after  room.ReplaceGuests
	}{
		"another column":         {listOf(order, nothing, rows...), listOf(address, name, rows...)},
		"a column that overlaps": {listOf(order, name, rows...), listOf(badge, name, rows...)},
		"a reference that's new": {listOf(order, name, rows...), listOf(0, 1, []string{"A-1", "Ada"})},
		"the same list, shorter": {listOf(order, name, rows...), listOf(order, name, rows[0])},
	} {
		f := newFixture(t)
		f.Do(host, c.before)
		f.Do(host, room.SetEntry{Mode: room.EntryGuests})
		ada := f.Enter(public, room.Join{Reference: "1", Name: "Ada"})
		f.Twice(host, c.after)
		reference := c.after.Guests[0].Reference
		matchtest.Equal(t, what+": listed", f.AsHost().FindGuests("", "").Listed, len(c.after.Guests))
		matchtest.Equal(t, what+": Ada's seat", guest(t, f, reference).PlayerID, ada.ID)
		f.Refused(public, room.Join{Secret: f.Code(), Reference: reference, Name: "Ada"}, domain.Conflict, "taken")
		f.Refused(public, room.Join{Secret: f.Code(), Reference: "3", Name: "Cy"}, domain.NotFound, "guest list")
	}
}

func TestWhoeverComesOffTheListKeepsTheirSeatAndCanBeErased(t *testing.T) {
	f := newFixture(t)
	f.Do(host, listOf(0, 1, []string{adasAddress, "Ada"}, []string{"absent@example.com", "Absent"}))
	f.Do(host, room.SetEntry{Mode: room.EntryGuests})
	ada := f.Enter(public, room.Join{Reference: adasAddress, Name: "Ada"})
	f.Do(host, listOf(0, 1, []string{"B-2", "Bo"}))
	f.WantNames("Ada")
	wantStored(t, f, false, "absent@example.com", "Absent")

	f.Do(host, listOf(0, 1, []string{adasAddress, "Ada"}))
	matchtest.Equal(t, "her seat, once she is listed again", guest(t, f, adasAddress).PlayerID, ada.ID)
	f.Do(host, listOf(0, 1, []string{"B-1", "Ada"}))
	f.Refused(public, room.Join{Secret: f.Code(), Reference: "B-1", Name: "Ada"}, domain.Conflict, "taken")
	f.Do(host, room.ErasePerson{Player: ada.ID})
	wantStored(t, f, false, "Ada", adasAddress, "B-1")
}

func TestAReplacedListKnowsAGuestWhoseNameItWritesDifferently(t *testing.T) {
	for what, row := range map[string][]string{
		"the surname first":            {"B-1", "Young, Cy"},
		"another name, by the address": {"B-1", "Cyrus Young-Hall", "cy@example.com"},
	} {
		f := newFixture(t)
		f.Do(host, listOf(0, 1, []string{"cy@example.com", "Cy Young"}))
		f.Do(host, room.SetEntry{Mode: room.EntryGuests})
		cy := f.Enter(public, room.Join{Reference: "cy@example.com", Name: "Cy Young"})
		f.Twice(host, listOf(0, 1, row))
		matchtest.Equal(t, what+": the seat", guest(t, f, "B-1").PlayerID, cy.ID)
		f.Refused(public, room.Join{Secret: f.Code(), Reference: "B-1", Name: row[1]}, domain.Conflict, "taken")
		for _, search := range []string{"young", "cy@example.com"} {
			found := f.Room.Traces(search)
			matchtest.Equal(t, what+": the people found by "+search, len(found), 1)
			matchtest.Equal(t, what+": who is found by "+search, found[0].Player, cy.ID)
		}
	}
}

func TestOnlyAReplacedListTakesANameAway(t *testing.T) {
	f := newFixture(t)
	listAda(f)
	unnamed := []room.Guest{{Reference: adasAddress}}
	f.Repeat(host, room.AddGuests{Guests: unnamed})
	matchtest.Equal(t, "her name after an import", guest(t, f, adasAddress).Name, "Ada")
	f.Twice(host, room.ReplaceGuests{Guests: unnamed})
	matchtest.Equal(t, "her name after a replacement", guest(t, f, adasAddress).Name, "")
}

func TestTheGuestsOfALongListAreErasedOneByOne(t *testing.T) {
	var list []room.Guest
	for i := range 300 {
		list = append(list, room.Guest{Reference: fmt.Sprintf("B-%03d", i), Name: fmt.Sprintf("Guest %03d", i)})
	}
	f := newFixture(t)
	f.Do(host, room.MakeLinks{Uses: 1, References: []string{"B-010"}})
	events := f.Twice(host, room.AddGuests{Guests: list}).Events
	matchtest.Equal(t, "the events", len(events), 4)
	matchtest.Equal(t, "the guests added", room.CountAdded(events), len(list))
	for i, found := range f.AsHost().FindGuests("", "").Found {
		matchtest.Equal(t, "a guest, in the list's order", found.Guest, list[i])
	}
	f.Do(host, room.SetEntry{Mode: room.EntryGuests})
	joined := f.Enter(public, room.Join{Secret: guest(t, f, "B-020").Secret})
	secret := guest(t, f, "B-021").Secret
	reissue(f, "B-021")

	f.Do(host, room.ErasePerson{Player: joined.ID})
	f.Do(host, room.EraseGuest{Reference: "B-021"})
	wantStored(t, f, false, "B-020", "Guest 020", "B-021", "Guest 021", secret)
	f.Do(host, room.ReplaceGuests{Guests: list[22:299]})
	wantStored(t, f, false, "B-000", "B-010", "B-019", "Guest 299")
	wantStored(t, f, true, "B-022", "Guest 298")
	matchtest.Equal(t, "the guests left", f.AsHost().FindGuests("", "").Listed, 277)
}
