package stats

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"parlor/domain/ducks"
	"parlor/domain/games"
	"parlor/projections/internal/party"
)

func TestEveryGameHasASource(t *testing.T) {
	if len(sources) != len(games.All()) {
		t.Errorf("there are %d sources for %d games", len(sources), len(games.All()))
	}
	for _, game := range games.All() {
		i := slices.IndexFunc(sources, func(s source) bool { return s.kind.Name == game.Name })
		if i < 0 {
			t.Fatalf("%s is missing from sources", game.Name)
		}
		if game.InMatches() != (sources[i].finish != nil) {
			t.Errorf("%s must name a finishing event if, and only if, it is played in matches", game.Name)
		}
		for _, table := range sources[i].tables {
			if listed, _ := TableNamed(table.Name); listed.Create() != table.Create() {
				t.Errorf("the table %s of %s has the name of another game's", table.Name, game.Name)
			}
		}
	}
}

// A game with no tables and no recorder still gets its row in matches, and one
// that is not listed is named.
func TestTheLeastThatAGameNeeds(t *testing.T) {
	p := party.New(t, 1)
	p.Ducks("Pond").Join("Ann", "Bo", "Cy").Play(false)
	head, err := p.Log().Head(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer func(all []trigger) { triggers = all }(triggers)

	triggers = []trigger{{kind: ducks.Kind.Name, eventType: "MatchFinished", apply: source{kind: ducks.Kind}.recordMatch}}
	b, err := build(t.Context(), filepath.Join(t.TempDir(), FileName), p.Log(), head, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer b.db.Close()
	var players int
	if err := b.db.QueryRow("SELECT players FROM matches WHERE game = 'ducks'").Scan(&players); err != nil || players != 3 {
		t.Errorf("the match has %d players (%v), want 3", players, err)
	}

	triggers[0].kind = "chess"
	_, err = build(t.Context(), filepath.Join(t.TempDir(), FileName), p.Log(), head, nil)
	if err == nil || !strings.Contains(err.Error(), `"ducks"`) {
		t.Errorf("without a source for the game: %v", err)
	}
}
