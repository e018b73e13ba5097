// These tests hold every listed game to what Parlor promises of all games. They
// know a game only by its entry in http/games and its driver in apptest.
package conformance_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/http/games"
	"parlor/projections"
	"parlor/projections/stats"
)

const (
	admin     = apptest.AdminToken
	matchName = "Quarterly jamboree"
)

var checks = []struct {
	name        string
	run         func(*fixture)
	onlyMatches bool
}{
	{name: "pages", run: checkPages},
	{name: "secrecy", run: checkSecrecy},
	{name: "restart", run: checkRestart},
	{name: "replay", run: checkReplay},
	{name: "screens", run: checkScreens},
	{name: "statistics", run: checkStatistics},
	{name: "erasure", run: checkErasure},
	{name: "retention", run: checkRetention, onlyMatches: true},
}

// TestConformance gives each check a server of its own, and verifies the log that it leaves.
func TestConformance(t *testing.T) {
	t.Parallel()
	for _, game := range games.All {
		t.Run(game.Name, func(t *testing.T) {
			t.Parallel()
			i := slices.IndexFunc(apptest.Drivers, func(d apptest.Driver) bool { return d.Game == game.Name })
			if i < 0 {
				t.Fatalf("the game %q has no driver in apptest.Drivers", game.Name)
			}
			for _, check := range checks {
				if check.onlyMatches && !game.InMatches() {
					continue
				}
				t.Run(check.name, func(t *testing.T) {
					t.Parallel()
					f := newFixture(t, game, apptest.Drivers[i])
					check.run(f)
					f.server.Verify()
				})
			}
		})
	}
}

// fixture is a game with its players seated, before the start.
type fixture struct {
	*apptest.Table
	server *apptest.Server
	game   projections.Game
	driver apptest.Driver
	names  []string
}

func newFixture(t *testing.T, game projections.Game, driver apptest.Driver) *fixture {
	f := &fixture{server: apptest.NewServer(t), game: game, driver: driver}
	for i := range driver.Players {
		f.names = append(f.names, fmt.Sprintf("Zebulon%02d", i))
	}
	f.Table = driver.Open(f.server.Client, apptest.Obj{"name": matchName}, f.names...)
	return f
}

// viewers lists the tokens of a stranger, the host and every player.
func (f *fixture) viewers() []string {
	tokens := []string{"", f.Token}
	for _, seat := range f.Seats {
		tokens = append(tokens, seat.Token)
	}
	return tokens
}

// running reports whether the game is still on, once all that is due has happened.
func (f *fixture) running() bool {
	f.server.Advance(0)
	return len(f.Moves()) > 0
}

// playOpening starts the game, and looks at it then and after each of its first
// moves, for as long as it is on.
func (f *fixture) playOpening(look func()) {
	const mostMoves = 6
	f.Start()
	if !f.running() {
		f.T.Fatal("the driver has no move after the start")
	}
	look()
	var moves []apptest.Move
	for range mostMoves {
		if len(moves) == 0 {
			moves = f.Moves()
		}
		f.Play(moves[0])
		moves = moves[1:]
		if !f.running() {
			return
		}
		look()
	}
}

func (f *fixture) finish() {
	f.T.Helper()
	f.PlayToEnd()
	f.server.Advance(0)
	f.Get("/api/matches?state=finished&game="+f.game.Name, admin).OK(f.ID)
}

func checkRestart(f *fixture) {
	views := func() (all []apptest.Obj) {
		for _, token := range f.viewers() {
			view := apptest.Decode[apptest.Obj](f.Get(f.ViewPath, token))
			delete(view, "version") // Fresh timers are an event.
			all = append(all, view)
		}
		return all
	}
	moves := f.Start().Moves()
	f.Play(moves[0])
	before := views()
	f.server.Restart()
	if after := views(); !reflect.DeepEqual(before, after) {
		f.T.Errorf("a restart changes the views from\n%v\nto\n%v", before, after)
	}
	f.Play(moves[1:]...)
	f.finish()
}

func checkReplay(f *fixture) {
	requireSentences := func() {
		for i, line := range f.ReplayLines(f.API("/events"), f.Token) {
			// The second is what a replay says when the narrator has nothing, and the third is fmt's complaint.
			if !strings.HasSuffix(line.Sentence, ".") || strings.HasPrefix(line.Sentence, "Something happens") || strings.Contains(line.Sentence, "%!") {
				f.T.Errorf("%s has no real sentence: %q", line.Type, line.Sentence)
			}
			if line.Version != i+1 {
				f.T.Fatalf("event %d has version %d", i+1, line.Version)
			}
		}
	}
	f.playOpening(requireSentences)
	f.finish()
	requireSentences()
	f.ReplayEverything(f.ID, f.Token).Lacks(`"withheld":true`)
}

func checkStatistics(f *fixture) {
	count := func(sql string) int {
		f.server.WaitForStats()
		return apptest.Decode[struct{ Rows [][]int }](f.Post("/api/stats/sql", admin, apptest.Obj{"sql": sql})).Rows[0][0]
	}
	var counts []string
	for _, table := range games.All.Schema().Tables {
		counts = append(counts, "(SELECT count(*) FROM "+table.Name+")")
	}
	allRows := "SELECT " + strings.Join(counts, " + ")
	f.Start()
	before := count(allRows)
	f.finish()
	if after := count(allRows); after <= before {
		f.T.Errorf("the statistics have %d rows before the game, and %d after it", before, after)
	}
	if f.game.InMatches() {
		sql := fmt.Sprintf("SELECT count(*) FROM matches WHERE id = '%s' AND game = '%s' AND players = %d", stats.OpaqueID(f.ID), f.game.Name, len(f.Seats))
		if n := count(sql); n != 1 {
			f.T.Errorf("%s gives %d, want 1", sql, n)
		}
	}
	f.Get("/api/stats.db", admin).OK().Lacks(append(f.names, matchName, f.ID)...)
}

// playerTexts and hostTexts are all that people typed into the game.
func (f *fixture) playerTexts() []string { return slices.Concat(f.names, f.driver.PlayerTexts) }
func (f *fixture) hostTexts() []string   { return append([]string{matchName}, f.driver.HostTexts...) }

// requireErasure requires that erase takes the texts off the disk, the pages and the replay.
func (f *fixture) requireErasure(erase func(), texts []string) {
	f.T.Helper()
	f.everythingFor(f.Token) // Whatever keeps a copy in memory has one by the erasure.
	f.ReplayEverything(f.ID, admin)
	f.server.RequireErasure(erase, texts...)
	for _, reply := range append(f.everythingFor(admin), f.ReplayEverything(f.ID, admin)) {
		unescaped(reply).Lacks(texts...)
	}
}

func checkErasure(f *fixture) {
	f.Start()
	f.finish()
	f.requireErasure(func() {
		for _, seat := range f.Seats {
			if f.game.InMatches() {
				f.Post(f.API("/erase"), f.Token, apptest.Obj{"playerId": seat.PlayerID}).OK()
			} else {
				f.Post("/api/account/delete", seat.Token, apptest.Obj{"password": apptest.VoterPassword}).OK()
			}
		}
	}, f.playerTexts())
	if f.game.InMatches() {
		f.requireErasure(func() { f.Post(f.API("/erase"), f.Token, nil).OK() }, f.hostTexts())
	}
}

func checkRetention(f *fixture) {
	f.Start()
	f.finish()
	f.server.Options.RetentionDays = 1
	f.server.Advance(25 * time.Hour)
	f.requireErasure(func() {
		f.server.Restart() // A server looks for old matches when it starts.
		apptest.Eventually(f.T, "the retention pass", func() bool {
			return strings.Contains(f.server.Logs.String(), "erased the names and texts")
		})
	}, slices.Concat(f.playerTexts(), f.hostTexts()))
}
