package stats_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/undercover"
	"parlor/projections/stats"
)

func TestDucksMatchEntersWhenItFinishes(t *testing.T) {
	w := newWorld(t)
	r := w.ducks("m", 5)
	r.Do(r.ref, host, ducks.Practice{})
	r.choose(1, "rock", "rock", "rock", "rock", "paper")
	r.Advance(3 * time.Second)
	r.Do(r.ref, host, match.Start{})
	r.join(1)

	r.Advance(10 * time.Second) // Nobody chooses.
	r.Advance(3 * time.Second)
	r.choose(3, "paper")
	r.Advance(1500 * time.Millisecond)
	r.choose(3, "rock", "rock", "duck", "", "rock", "paper")
	r.Do(r.ref, host, room.Remove{Player: r.ids[4]})
	r.Advance(8500 * time.Millisecond)
	r.Advance(3 * time.Second)
	r.choose(4, "paper", "", "rock")
	w.expect("SELECT (SELECT count(*) FROM matches), (SELECT count(*) FROM rounds), count(*) FROM choices", "0 0 0")
	r.Advance(time.Second)
	r.choose(4, "", "rock")

	w.expect("SELECT * FROM matches", "1 "+stats.OpaqueID("m")+" ducks 2027-03-26T00:00:00.000Z 2027-03-26T00:00:03.000Z 2027-03-26T00:00:30.000Z 27 5 0 1 3 10 3 1 - - - - - - - - 0 play 0 "+stats.OpaqueID("m")+" 1")
	w.expect("SELECT round, duration_ms, alive, rock, paper, scissors, duck, timed_out, shape_out, ducks_out, eliminated, void FROM rounds",
		"2 10000 5 0 0 0 5 5 - 0 0 1 | 3 10000 4 2 0 0 2 1 - 1 2 0 | 4 1000 2 1 1 0 0 0 rock 0 1 0")
	w.expect("SELECT count(*), sum(timed_out), sum(void), sum(survived) FROM choices WHERE round = 2", "5 5 5 5")
	w.expect("SELECT round, seat, choice, timed_out, ghost, response_ms, changes, survived FROM choices WHERE round > 2",
		"3 1 rock 0 0 1500 1 1 | 3 2 rock 0 0 1500 0 1 | 3 3 duck 0 0 1500 0 0 | 3 4 duck 1 0 - 0 0 | 3 6 paper 0 1 1500 0 1 | "+
			"4 1 paper 0 0 0 0 1 | 4 2 rock 0 0 1000 0 0 | 4 3 rock 0 1 0 0 0")
	w.expect("SELECT seat, rank, out_round, won, removed FROM standings", "1 1 - 1 0 | 2 2 4 0 0 | 3 3 3 0 0 | 4 4 3 0 0 | 5 - - 0 1")
	if w.holds("Secret") {
		t.Error("the file holds a name or a text")
	}
	w.equalsRebuild()
}

func TestBotsAreFlaggedAndCancelledMatchesLeftOut(t *testing.T) {
	w := newWorld(t)
	cancelled := w.ducks("cancelled", 2)
	w.Do(cancelled.ref, host, match.Start{})
	w.Do(cancelled.ref, host, match.Cancel{})
	r := w.ducks("bots", 0)
	w.Do(r.ref, host, room.FillWithBots{Count: 4})
	w.Do(r.ref, host, match.Start{})
	for range 60 {
		w.Advance(3 * time.Second)
	}
	w.expect("SELECT id, players, bots, (SELECT min(bot) FROM choices), (SELECT sum(bot) FROM standings) FROM matches", stats.OpaqueID("bots")+" 4 4 1 4")
}

func TestUndercoverKeepsOnlyTheLastDeal(t *testing.T) {
	w := newWorld(t)
	r := w.undercover("u", 4, "voided", "spoilt")
	r.ballot(2, 1, 1, 2)
	r.Do(r.ref, host, undercover.Redeal{Words: &undercover.Words{Normal: "tea", Undercover: "coffee"}})
	spy := 1 + slices.IndexFunc(r.table().Seats, func(s undercover.SeatView) bool { return s.Role == undercover.Undercover })
	other := spy%4 + 1
	tie := []int{spy, spy, spy, spy}
	out := []int{spy, spy, spy, spy}
	tie[spy-1] = other
	tie[other%4] = other
	out[spy-1] = other
	r.ballot(tie...)
	w.expect("SELECT count(*) FROM word_pairs", "0")
	r.ballot(out...)

	w.expect("SELECT game, players, rounds, round_seconds, undercovers, judged, spoken, turn_seconds, winner FROM matches", "undercover 4 1 - 1 1 0 0 normal")
	w.expect("SELECT * FROM word_pairs", "1 tea coffee normal")
	w.expect("SELECT ballot, target_role, count(*), sum(target_out), max(response_ms) FROM ballots GROUP BY 1, 2",
		"1 normal 2 0 2000 | 1 undercover 2 0 2000 | 2 normal 1 0 2000 | 2 undercover 3 3 2000")
	w.expect("SELECT role, count(*), sum(won), max(out_round), max(seat = ?) FROM standings GROUP BY 1", "normal 3 3 - 0 | undercover 1 0 1 1", spy)
	w.midnight() // Democracy must not take these votes for its own.
	w.expect("SELECT voters FROM days", "0")
	w.equalsRebuild()
}

func TestErasedWordsLeaveNoTrace(t *testing.T) {
	w := newWorld(t)
	var rooms []*playing
	for i := range 3 {
		r := w.undercover(fmt.Sprint("u", i), 3, fmt.Sprint("normal-", i), fmt.Sprint("other-", i))
		r.ballot(2, 1, 1)
		rooms = append(rooms, r)
	}
	w.Do(rooms[0].ref, host, room.ErasePerson{Player: rooms[0].ids[0]})
	if !w.holds("normal-1") {
		t.Fatal("the words never entered")
	}
	w.Do(rooms[1].ref, host, room.EraseMatches{})
	if w.holds("normal-1") || w.holds("other-1") {
		t.Error("erased words are still in the file")
	}
	w.expect("SELECT match_no, normal_word FROM word_pairs", "1 normal-0 | 3 normal-2")
	w.equalsRebuild()

	// The file may be behind an erasure when it is compared.
	w.stop()
	w.Do(rooms[2].ref, host, room.EraseMatches{})
	w.check(w.compare())
}
