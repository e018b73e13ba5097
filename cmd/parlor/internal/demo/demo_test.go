package demo_test

import (
	"context"
	"database/sql"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/demo"
	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/http/games"
	"parlor/projections/democracy/insight"
	"parlor/projections/stats"
	"parlor/projections/verify"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// small has a day of 23 hours in it.
func small(t *testing.T) demo.Options {
	zone, err := time.LoadLocation("America/New_York")
	check(t, err)
	return demo.Options{Days: 28, Players: 8, Matches: 3, Seed: 7, Now: time.Date(2027, 3, 30, 13, 0, 0, 0, zone), Zone: zone}
}

// fill simulates while a projector follows, so that its batches are cut
// elsewhere than a rebuild's.
func fill(t *testing.T, o demo.Options) (string, *eventstore.Reader, *stats.Projector) {
	dir := filepath.Join(t.TempDir(), "data")
	var log *eventstore.Reader
	var p *stats.Projector
	o.Progress = func(int64, int64) {
		if p == nil {
			var err error
			log, err = eventstore.OpenReader(dir)
			check(t, err)
			ctx, stop := context.WithCancel(context.Background())
			done := make(chan struct{})
			p = stats.Open(ctx, dir, games.All.Schema(), log, slog.Default())
			go func() {
				p.Run(ctx)
				close(done)
			}()
			t.Cleanup(func() {
				stop()
				<-done
				_ = p.Close()
				_ = log.Close()
			})
		}
		check(t, p.Wait(t.Context()))
	}
	check(t, demo.Fill(t.Context(), dir, o))
	check(t, p.Wait(t.Context()))
	return dir, log, p
}

func TestASimulationFollowsTheRulesAndItsStatisticsAddUp(t *testing.T) {
	o := small(t)
	dir, log, p := fill(t, o)
	catalog := engine.NewCatalog(games.All.Kinds()...)
	for stream, err := range log.Streams(t.Context()) {
		check(t, err)
		for fact, err := range catalog.Facts(t.Context(), log, stream, 1) {
			check(t, err)
			if fact.At.After(o.Now) {
				t.Fatalf("%s lies in the future", fact.Type)
			}
		}
	}
	_, err := verify.Log(t.Context(), log, catalog, nil)
	check(t, err)
	id, err := log.Resolve(t.Context(), democracy.Alias)
	check(t, err)
	season, err := catalog.Fold(t.Context(), log, id)
	check(t, err)
	check(t, season.CatchUp(t.Context()))
	today := season.Game.View(domain.Viewer{}, o.Now).(democracy.View)
	if !today.Simulated || today.Day != o.Days+1 || today.Date != "2027-03-30" || today.Season < 2 {
		t.Errorf("it ends at %+v", today)
	}
	_, err = stats.Compare(t.Context(), dir, games.All.Schema(), log, nil)
	check(t, err)

	// Each of these sets what one event recorded against what others add up to.
	for _, claim := range []string{
		"(SELECT count(*) FROM matches) = 6 AND (SELECT count(*) FROM players) = 8 AND (SELECT count(*) FROM word_pairs) = 3",
		"(SELECT sum(voters) FROM days) = (SELECT count(*) FROM votes)",
		"(SELECT sum(points) FROM votes) = (SELECT sum(points) FROM streaks)",
		"(SELECT sum(points) FROM spends) = (SELECT sum(spent) FROM streaks)",
		"(SELECT min(m.rock = d.rock AND m.paper = d.paper AND m.scissors = d.scissors) FROM marks m JOIN days d USING (day) WHERE hour = 24)",
		"(SELECT min(m.team1_score = s.team1_score AND m.team2_score = s.team2_score) FROM marks m JOIN scores s USING (day, season) WHERE hour = 24)",
		`(SELECT min(team1_score = (SELECT total(CASE WHEN team = 1 AND action = 'boost' THEN points WHEN team = 2 AND action = 'sabotage' THEN -points END)
			FROM spends WHERE season = seasons.season)) FROM seasons)`,
		`(SELECT min((alive, duck, timed_out, eliminated) = (SELECT count(*), sum(choice = 'duck'), sum(timed_out), sum(NOT survived)
			FROM choices WHERE match_no = r.match_no AND round = r.round AND NOT ghost)) FROM rounds r)`,
		"(SELECT min(players = (SELECT count(*) FROM standings WHERE match_no = m.match_no)) FROM matches m)",
	} {
		var holds sql.NullBool
		check(t, p.Read(t.Context(), func(tx *sql.Tx) error { return tx.QueryRow("SELECT " + claim).Scan(&holds) }))
		if !holds.Bool {
			t.Errorf("untrue: %s", claim)
		}
	}
}

func TestTheSameSeedGivesTheSamePlay(t *testing.T) {
	o := small(t)
	o.Days = 4
	var reports [2]insight.Report
	for i := range reports {
		_, _, p := fill(t, o)
		check(t, p.Read(t.Context(), func(tx *sql.Tx) (err error) {
			reports[i], err = insight.ReadReport(t.Context(), tx, insight.Report{})
			return err
		}))
	}
	if reports[0].Votes.Total() == 0 || !reflect.DeepEqual(reports[0], reports[1]) {
		t.Errorf("first %+v\nthen %+v", reports[0], reports[1])
	}
}

func TestAFolderInUseIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o600))
	err := demo.Fill(t.Context(), dir, small(t))
	if entries, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), "not empty") || len(entries) != 1 {
		t.Errorf("got %v, and %d files", err, len(entries))
	}
}
