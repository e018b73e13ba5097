package stats_test

import (
	"slices"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/undercover"
	"parlor/eventstore/engine"
	"parlor/projections/stats"
)

func TestRematchesShareARoom(t *testing.T) {
	w := newWorld(t)
	play := func(r *playing) {
		w.Do(r.ref, host, match.Start{})
		r.choose(1, "rock", "paper")
		w.Advance(time.Minute)
	}
	r := w.ducks("first", 2)
	play(r)
	play(w.ducks("other", 2))
	play(r.rematch(match.Rematch{}))
	first := stats.OpaqueID("first")
	w.expect("SELECT room, room_place, id = room FROM matches", first+" 1 1 | "+stats.OpaqueID("other")+" 1 1 | "+first+" 2 0")
	w.equalsRebuild()
}

func (r *playing) rematch(cmd domain.Command) *playing {
	next := *r
	next.ref = engine.ID(r.Do(r.ref, host, cmd)[0].(*room.RematchMade).Next)
	return &next
}

func TestSomeoneWhoComesBackKeepsTheRowOfTheSeatThatWasDealt(t *testing.T) {
	w := newWorld(t)
	pond := w.ducks("pond", 3)
	w.Do(pond.ref, host, match.Start{})
	w.Do(pond.ref, host, room.Remove{Player: pond.ids[0]})
	w.Do(pond.ref, host, room.Restore{Player: pond.ids[0]})
	pond.choose(1, "scissors", "paper", "rock")
	w.Advance(time.Minute)
	w.expect("SELECT players, latecomers FROM matches", "3 1")
	w.expect("SELECT seat, rank, removed FROM standings", "1 - 1 | 2 1 0 | 3 2 0")
	w.expect("SELECT seat, ghost FROM choices", "2 0 | 3 0 | 4 1")

	den := w.undercover("den", 5, "tea", "coffee")
	spy := slices.IndexFunc(den.table().Seats, func(s undercover.SeatView) bool { return s.Role == undercover.Undercover })
	gone := (spy + 1) % 5
	w.Do(den.ref, host, room.Remove{Player: den.ids[gone]})
	w.Do(den.ref, host, room.Restore{Player: den.ids[gone]})
	w.Do(den.ref, host, room.Remove{Player: den.ids[spy]})
	w.expect("SELECT players, latecomers FROM matches WHERE id = ?", "5 1", stats.OpaqueID("den"))
	w.expect("SELECT count(*), max(seat), sum(removed AND seat = ?) FROM standings JOIN speakers USING (match_no, seat)", "5 5 1", gone+1)
	w.equalsRebuild()
}

func TestAnErasureInTheRoomReachesOnlyItsMatches(t *testing.T) {
	w := newWorld(t)
	r := w.undercover("first", 3, "normal-0", "other-0")
	r.ballot(2, 1, 1)
	for _, word := range []string{"normal-1", "normal-2"} {
		r = r.rematch(undercover.Rematch{Words: &undercover.Words{Normal: word, Undercover: "other"}})
		r.ballot(2, 1, 1)
	}
	w.expect("SELECT count(*) FROM word_pairs", "3")
	w.Do(r.ref, host, room.EraseMatches{Match: "first"})
	w.expect("SELECT normal_word FROM word_pairs", "normal-1 | normal-2")
	w.equalsRebuild()
	w.Do(r.ref, host, room.EraseMatches{})
	if w.holds("normal-0") || w.holds("normal-1") || w.holds("normal-2") {
		t.Error("erased words are still in the file")
	}
	w.equalsRebuild()
}
