package stats_test

import (
	"database/sql"
	"log/slog"
	"strings"
	"sync"
	"testing"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/http/games"
	"parlor/projections/internal/party"
	"parlor/projections/stats"
)

func TestEveryGameHasASource(t *testing.T) {
	schema := games.All.Schema()
	for _, game := range games.All {
		if game.Stats.Kind.Name != game.Name {
			t.Fatalf("%s has the statistics of %q", game.Name, game.Stats.Kind.Name)
		}
		if game.InMatches() != (game.Stats.Finish != nil) {
			t.Errorf("%s must name a finishing event if, and only if, it is played in matches", game.Name)
		}
		for _, table := range game.Stats.Tables {
			if listed, _ := schema.TableNamed(table.Name); listed.Create() != table.Create() {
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
	project := func(kind domain.Kind) (*stats.Projector, error) {
		schema := stats.NewSchema(games.All.Catalog(), []stats.Source{{Kind: kind, Finish: new(ducks.MatchFinished)}})
		projector := stats.Open(t.Context(), t.TempDir(), schema, p.Log(), slog.New(slog.DiscardHandler))
		var running sync.WaitGroup
		running.Go(func() { projector.Run(t.Context()) })
		t.Cleanup(func() {
			running.Wait()
			_ = projector.Close()
		})
		return projector, projector.Wait(t.Context())
	}
	projector, err := project(ducks.Kind)
	if err != nil {
		t.Fatal(err)
	}
	var players int
	err = projector.Read(t.Context(), func(tx *sql.Tx) error {
		return tx.QueryRow("SELECT players FROM matches WHERE game = 'ducks'").Scan(&players)
	})
	if err != nil || players != 3 {
		t.Errorf("the match has %d players (%v), want 3", players, err)
	}

	_, err = project(domain.Kind{Name: "chess"})
	if err == nil || !strings.Contains(err.Error(), `"ducks"`) {
		t.Errorf("without a source for the game: %v", err)
	}
}
