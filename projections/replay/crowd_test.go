package replay_test

import (
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	ducksproj "parlor/projections/ducks"
	"parlor/projections/internal/party"
	"parlor/projections/replay"
	"parlor/projections/verify"
)

// unrulyCrowd plays a match in which some change their minds or do not choose, and the host renames and removes in mid-round.
func unrulyCrowd(t *testing.T) *party.Match {
	m := party.New(t, 1).Ducks("Hall").Join(party.Names(250)...).Run(match.Start{})
	for v := m.Public().(ducks.View); !v.Over(); v = m.Public().(ducks.View) {
		var moves []engine.Request
		for range 300 {
			choose := ducks.Choose{Round: v.Round, Choice: string(ducks.Options[m.Rand.IntN(4)])}
			moves = append(moves, engine.Request{To: engine.ID(m.ID), By: m.Players[m.Rand.IntN(len(m.Players))].Viewer, Command: choose})
		}
		moves = slices.Insert(moves, 100,
			engine.Request{To: engine.ID(m.ID), By: party.Host, Command: room.Rename{Player: &m.Players[v.Round].ID, Name: "Renamed"}},
			engine.Request{To: engine.ID(m.ID), By: party.Host, Command: room.Remove{Player: m.Players[v.Round+50].ID}},
		)
		m.Send(time.Second, moves...)
		m.Send(3 * time.Second)
	}
	return m
}

// allViews is a game as the host and each player see it.
func allViews(m *party.Match, game domain.Aggregate) string {
	views := []any{game.View(party.Host, m.Time)}
	for _, p := range m.Players {
		views = append(views, game.View(p.Viewer, m.Time))
	}
	return text(views) + text(game.(*ducks.Game).StandingsFrom(party.Host, 0, len(m.Players)))
}

func TestAFinishedMatchLoadsTheSameWithoutItsMoves(t *testing.T) {
	m := unrulyCrowd(t)
	catalog := engine.NewCatalog(party.Kinds...)
	requireSame := func(when string) {
		fold, err := catalog.Fold(t.Context(), m.Log(), m.ID)
		if err != nil {
			t.Fatal(err)
		}
		var runs []domain.Run
		for fact, err := range fold.Advance(t.Context()) {
			if err != nil {
				t.Fatal(err)
			}
			if digest, ok := fact.Event.(domain.Digest); ok {
				runs = digest.Covers()
			}
		}
		restarted, err := engine.New(t.Context(), engine.Config{Store: m.Store, Catalog: catalog, Now: func() time.Time { return m.Time }})
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := engine.Read(t.Context(), restarted, engine.ID(m.ID), func(game domain.Aggregate, _ time.Time) (string, error) {
			return allViews(m, game), nil
		})
		if err != nil || len(runs) < 3 || loaded != allViews(m, fold.Game) {
			t.Fatalf("%s, with %d runs (%v), it loads as\n%.1500s\nand folds as\n%.1500s", when, len(runs), err, loaded, allViews(m, fold.Game))
		}
	}
	requireSame("as the latest")
	next := m.Rematch()
	m.Must(next.ID, party.Host, room.Rename{Player: &m.Players[0].ID, Name: "Later"})
	requireSame("as an earlier match")
	if _, err := verify.Log(t.Context(), m.Log(), catalog, nil); err != nil {
		t.Fatal(err)
	}
}

func TestSeeksFromCheckpointsShowWhatPlayingOnDoes(t *testing.T) {
	m := unrulyCrowd(t)
	read(t, party.Games.Replays(m.Engine), m.ID, func(h *replay.History) {
		if h.Versions() < 1500 {
			t.Fatalf("%d steps are too few for a checkpoint", h.Versions())
		}
		var want []string
		for version := range h.Versions() {
			want = append(want, text(h.ViewAt(version+1)))
		}
		for range 200 {
			version := m.Rand.Int64N(h.Versions())
			if got := text(h.ViewAt(version + 1)); got != want[version] {
				t.Fatalf("version %d shows\n%s\nand not\n%s", version+1, got, want[version])
			}
		}
	})
}

func TestAnExcerptTellsTheSameStory(t *testing.T) {
	compare := func(m *party.Match, when string) {
		t.Helper()
		whole := party.Games.Replays(m.Engine)
		sifting := party.Games.Replays(m.Engine)
		sifting.SetMaxWhole(0)
		for i, p := range m.Players[:min(len(m.Players), 55)] {
			var got string
			err := sifting.ReadAbout(t.Context(), m.ID, party.Admin, p.ID, func(h *replay.History) error {
				got = text(ducksproj.StoryOf(h, p.ID, messageID))
				return nil
			})
			if want := text(storyOf(t, whole, m, i)); err != nil || got != want {
				t.Fatalf("%s, an excerpt (%v) tells\n%s\nand not\n%s", when, err, got, want)
			}
		}
		if cached := sifting.Cached(); len(cached) > 0 {
			t.Fatalf("%v were read whole", cached)
		}
	}
	compare(unrulyCrowd(t), "in a crowd")
	for seed := range uint64(4) {
		first := party.New(t, seed).Ducks("Pond").Join(party.Names(8)...)
		compare(first, "in the lobby")
		first.Play(true)
		next := first.Rematch().Join("Late", "Later")
		next.Run(room.Rename{Player: &first.Players[0].ID, Name: "Anew"}, room.Rename{Player: &first.Players[1].ID, Name: "Afresh"})
		compare(first, "after the rematch")
		compare(next.Run(match.Start{}), "in a rematch")
	}
}

func TestAnExcerptNeedsTheHostAndASeat(t *testing.T) {
	m := party.New(t, 1).Ducks("Pond").Join("Ann", "Bo")
	l := party.Games.Replays(m.Engine)
	l.SetMaxWhole(0)
	nothing := func(*replay.History) error { return nil }
	if err := l.ReadAbout(t.Context(), m.ID, m.Players[0].Viewer, m.Players[0].ID, nothing); domain.CodeOf(err) != domain.Forbidden {
		t.Errorf("a player gets %v", err)
	}
	if err := l.ReadAbout(t.Context(), m.ID, party.Host, "", nothing); domain.CodeOf(err) != domain.NotFound {
		t.Errorf("nobody's story gives %v", err)
	}
}

func TestLoadingNamesAMissingMove(t *testing.T) {
	m := unrulyCrowd(t)
	db, err := sql.Open("sqlite", eventstore.DSN(filepath.Join(m.Dir, eventstore.FileName), ""))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	// It is the last of a run that the digest covers.
	var version int64
	err = db.QueryRowContext(t.Context(), `DROP TRIGGER events_never_go;
		DELETE FROM events WHERE stream = ?1 AND version = (SELECT min(version) - 1 FROM events WHERE type = 'RoundClosed')
		RETURNING version`, m.ID).Scan(&version)
	if err != nil {
		t.Fatal(err)
	}
	restarted, err := engine.New(t.Context(), engine.Config{Store: m.Store, Catalog: party.Games.Catalog(), Now: func() time.Time { return m.Time }})
	if err != nil {
		t.Fatal(err)
	}
	_, err = engine.View[ducks.View](t.Context(), restarted, engine.ID(m.ID), party.Host)
	expect(t, fmt.Sprint(err), []string{fmt.Sprintf("stream %s is damaged: version %d is missing", m.ID, version), "parlor verify"}, nil)
}
