package load

import (
	"slices"
	"strings"
	"testing"
	"time"
)

// won is a match of three. Cy is out in round 1 and plays on, and Bo is too slow in round 2.
func won() *matchRecord {
	counts := func(rock, paper, scissors, duck int) map[string]int {
		return map[string]int{"rock": rock, "paper": paper, "scissors": scissors, "duck": duck}
	}
	rec := &matchRecord{
		seats: []seat{{PlayerID: "ada", Moves: []string{"rock", "paper"}}, {PlayerID: "bo", Moves: []string{"rock"}}, {PlayerID: "cy", Moves: []string{"scissors", "rock"}}},
		results: []seenResult{
			{Result: Result{Round: 2, Counts: counts(0, 1, 0, 1), Out: []string{"duck"}}},
			{Result: Result{Round: 1, Counts: counts(2, 0, 1, 0), Out: []string{"scissors"}}},
		},
		final:  View{Phase: "finished", Alive: 1},
		logged: map[move]string{{"ada", 1}: "rock", {"ada", 2}: "paper", {"bo", 1}: "rock", {"cy", 1}: "scissors", {"cy", 2}: "rock"},
		closed: map[int]time.Time{1: {}, 2: {}},
	}
	rec.final.Winner.PlayerID = "ada"
	return rec
}

func TestTheCheckerFindsEachFault(t *testing.T) {
	for want, spoil := range map[string]func(*matchRecord){
		"":                             func(*matchRecord) {},
		"round 2 was counted as":       func(r *matchRecord) { r.results[0].Counts["rock"]++ },
		"result of round 2":            func(r *matchRecord) { r.results = r.results[1:] },
		"2 are alive":                  func(r *matchRecord) { r.final.Alive = 2 },
		"the winner is not":            func(r *matchRecord) { r.final.Winner.PlayerID = "bo" },
		`cy's rock in round 2`:         func(r *matchRecord) { delete(r.logged, move{"cy", 2}) },
		`the log has "duck"`:           func(r *matchRecord) { r.logged[move{"cy", 2}] = "duck" },
		"a move by bo in round 2 that": func(r *matchRecord) { r.logged[move{"bo", 2}] = "duck" },
	} {
		rec := won()
		spoil(rec)
		problems := slices.Concat(rec.checkCounts(), rec.checkLog())
		if len(problems) != min(1, len(want)) || !strings.Contains(strings.Join(problems, ""), want) {
			t.Errorf("want %q, got %q", want, problems)
		}
	}
}
