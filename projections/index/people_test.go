package index

import (
	"fmt"
	"strings"
	"testing"

	"parlor/domain/room"
	"parlor/projections/internal/party"
)

func TestPagesOfPeopleListEachOnce(t *testing.T) {
	const crowd = MaxPeople + 20
	p := party.New(t, 1)
	p.Ducks("Oldest").Join("Guest of honour", "Bo")
	p.Ducks("Crowded").Join(party.Names(crowd)...)
	p.Ducks("Without them").Join("Cy")
	x := New(p.Log(), party.Games)
	for budget, wantPages := range map[int64]int{maxRoomEvents: 2, 1: 4} {
		seen := map[string]int{}
		pages := 0
		for cursor := ""; pages == 0 || cursor != ""; pages++ {
			page, err := x.findPeople(t.Context(), "GUEST", cursor, budget)
			if err != nil || pages > wantPages {
				t.Fatalf("page %d: %v", pages, err)
			}
			for _, person := range page.People {
				seen[person.Name]++
			}
			cursor = page.Next
		}
		if pages != wantPages || len(seen) != crowd+1 || seen["Guest-100"] != 1 {
			t.Errorf("with a budget of %d, %d pages list %d people", budget, pages, len(seen))
		}
	}
}

func TestPeopleAreFoundHoweverTheirTextsAreStored(t *testing.T) {
	p := party.New(t, 1)
	m := p.Ducks("Crowded")
	m.Join(party.Names(600)...)
	m.Join(`Zoë "Z" & Co`, "ネコ")
	var guests []room.Guest
	for i := range 300 {
		guests = append(guests, room.Guest{Reference: fmt.Sprint("B-", i), Name: fmt.Sprint("Émile ", i)})
	}
	m.Run(room.AddGuests{Guests: guests})
	x := New(p.Log(), party.Games)
	for search, want := range map[string]string{
		`ZOE  "z" &`: `Zoë "Z" & Co`,
		"ねこ":         "ネコ",
		"emile 299":  "Émile 299",
		"b-299":      "Émile 299",
		"reference":  "",
	} {
		page, err := x.FindPeople(t.Context(), search, "")
		var names []string
		for _, person := range page.People {
			names = append(names, person.Name)
		}
		if err != nil || strings.Join(names, ", ") != want {
			t.Errorf("%q finds %q: %v", search, names, err)
		}
	}
}
