package stats_test

import (
	"slices"
	"testing"

	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
)

func TestUndercoverModesAndLabels(t *testing.T) {
	w := newWorld(t)
	deck, err := undercover.NewDeck([]words.Pair{{A: "tea", B: "coffee", Category: "Secret drinks", Difficulty: words.Hard}})
	w.check(err)
	choices := undercover.Choices{Settings: undercover.Settings{MrWhite: true, OnePhone: true}, Deck: deck}
	r := w.open(undercover.Kind, "u", undercover.Create{Setup: setup, Choices: choices}, 5)
	r.Do(r.ref, host, match.Start{})
	for _, id := range append(slices.Clone(r.ids), r.ids[1]) {
		r.Do(r.ref, host, undercover.Look{Player: id})
		r.Do(r.ref, host, undercover.Pass{Player: id})
	}
	first := 1 + slices.Index(r.ids, r.table().Order[0])
	for !r.table().Over() {
		if v := r.table(); v.Phase == undercover.PhaseGuessing {
			r.Do(r.ref, host, undercover.Guess{Text: "Secret"})
		} else {
			r.Do(r.ref, host, undercover.CallVote{Player: v.Candidates[0]})
		}
	}
	guess := "-"
	if r.table().Guess != nil {
		guess = "wrong"
	}

	w.expect("SELECT mr_white, one_phone, spoken, rounds, guess FROM matches JOIN deals USING (match_no)", "1 1 1 2 "+guess)
	w.expect("SELECT category, difficulty FROM pair_labels", "Secret drinks hard")
	w.expect("SELECT count(*), sum(role = 'white'), sum(out_round), (SELECT count(*) FROM ballots) FROM standings", "5 1 3 0")
	w.expect("SELECT sum(speaking_order), max(speaking_order = 1 AND seat = ?), sum(looked_again * seat) FROM speakers", "15 1 2", first)
	w.equalsRebuild()
	w.Do(r.ref, host, room.EraseMatches{})
	if w.holds("Secret") {
		t.Error("the file holds an erased text")
	}
}
