package index

import (
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/projections/internal/party"
)

func TestList(t *testing.T) {
	p := party.New(t, 1)
	oldest := p.Ducks("Café Straße").Join("Ann", "Bo").Play(false)
	p.Democracy(1, 1)
	p.Send(0, engine.Request{To: engine.OrNew(accounts.Kind, accounts.StreamID), Command: accounts.Open{}})
	p.Undercover("100% spies", "tea", "coffee")
	p.Ducks("Secret party").Run(match.Cancel{}, room.EraseMatches{})
	p.Ducks("Friday café")
	const all = "Friday café|Erased game|100% spies|Democracy, season 1|Café Straße"

	for q, want := range map[Query]string{
		{}:                                     all,
		{Search: " CAFE\u0301 "}:               "Friday café|Café Straße",
		{Search: "strasse"}:                    "Café Straße",
		{Search: "%"}:                          "100% spies",
		{Search: "secret"}:                     "",
		{Search: "season 1"}:                   "Democracy, season 1",
		{Search: "democracy-1"}:                "Democracy, season 1",
		{Search: "accounts"}:                   "",
		{Search: strings.ToLower(oldest.ID)}:   "Café Straße",
		{Search: strings.ToLower(oldest.Code)}: "Café Straße",
		{Search: "https://example.com/replay/" + oldest.ID + "?version=3"}: "Café Straße",
		{Search: oldest.ID, Game: "undercover"}:                            "",
		{Game: " Ducks"}:                                                   "Friday café|Erased game|Café Straße",
		{Game: "ducks", State: "open"}:                                     "Friday café",
		{State: "finished"}:                                                "Café Straße",
		{State: "cancelled"}:                                               "Erased game",
	} {
		// However small the pages and the scans, they add up to the same list.
		for _, sizes := range [][2]int{{0, maxScanned}, {1, maxScanned}, {2, 1}} {
			var names []string
			for q.Limit, q.Cursor = sizes[0], ""; ; {
				page, err := New(p.Log(), party.Games).list(t.Context(), q, sizes[1])
				if err != nil || q.Limit > 0 && len(page.Games) > q.Limit {
					t.Fatalf("%+v: %d games, %v", q, len(page.Games), err)
				}
				for _, e := range page.Games {
					names = append(names, e.Name)
				}
				q.Cursor = page.Next
				if q.Cursor == "" {
					break
				}
			}
			if got := strings.Join(names, "|"); got != want {
				t.Errorf("%+v with sizes %v lists %q, want %q", q, sizes, got, want)
			}
		}
	}
	if e, err := New(p.Log(), party.Games).Get(t.Context(), oldest.ID); err != nil || e.Events != oldest.Public().Head().Version || !e.EndedAt.After(e.OpenedAt) {
		t.Errorf("got %+v, %v", e, err)
	}
	for field, q := range map[string]Query{
		"game": {Game: "chess"}, "state": {State: "over"}, "cursor": {Cursor: "x"}, "limit": {Limit: maxPageSize + 1},
		"search": {Search: strings.Repeat("x", MaxSearchLength+1)},
	} {
		if _, err := New(p.Log(), party.Games).List(t.Context(), q); domain.CodeOf(err) != domain.Invalid || !strings.HasPrefix(err.Error(), field) {
			t.Errorf("a bad %s gives %v", field, err)
		}
	}
}

func TestACodeFindsTheLatestMatchOfItsRoom(t *testing.T) {
	p := party.New(t, 1)
	second := p.Ducks("Pond").Run(match.Cancel{}).Rematch()
	page, err := New(p.Log(), party.Games).List(t.Context(), Query{Search: second.Code})
	if err != nil || len(page.Games) != 1 || page.Games[0].ID != second.ID {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestUnerased(t *testing.T) {
	p := party.New(t, 1)
	old := p.Ducks("Old").Run(match.Cancel{})
	p.Ducks("Erased").Run(match.Cancel{}, room.EraseMatches{})
	late := p.Ducks("Ends later")
	p.Ducks("Open")
	before := p.Time.Add(time.Millisecond)
	late.Run(match.Cancel{})
	var ids []string
	for id, err := range New(p.Log(), party.Games).Unerased(t.Context(), before) {
		if err != nil {
			t.Fatal(err)
		}
		ids = append(ids, id)
	}
	if !slices.Equal(ids, []string{old.ID}) {
		t.Errorf("got %v, want only %s", ids, old.ID)
	}
}
