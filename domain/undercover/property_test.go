package undercover

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

// anyMove picks a command and a sender, legal or not, from the public view alone but for a right guess.
func (r *party) anyMove() (domain.Viewer, domain.Command) {
	v := r.view(public)
	anyone := func() string { return r.ids[r.Rand.IntN(len(r.ids))] }
	by := r.viewers()[r.Rand.IntN(len(r.ids)+3)]
	switch n := r.Rand.IntN(100); {
	case v.Phase == PhaseGuessing && n < 40:
		return r.tokens[v.Guess.PlayerID], Guess{Turn: v.Turn, Text: []string{"nonsense", r.game.words().Normal}[n%2]}
	case v.Settings.Spoken && n < 5:
		return by, OpenVote{Turn: v.Turn}
	case n < 35:
		return r.tokens[v.Speaker], Clue{Round: v.Round, Turn: v.Turn, Text: fmt.Sprint("clue ", n)}
	case n < 80:
		return r.tokens[anyone()], Vote{Round: v.Round, Turn: v.Turn, Target: anyone()}
	case n < 82:
		return host, CloseVote{Turn: v.Turn}
	case n < 84:
		return by, Skip{Turn: v.Turn}
	case n < 86:
		return host, Strike{Turn: 1 + r.Rand.IntN(v.Turn+1)}
	case n < 90:
		return host, match.Resume{}
	case n < 92:
		return by, match.Start{}
	}
	rare := []domain.Command{
		room.Remove{Player: anyone()}, match.Pause{}, Redeal{Turn: v.Turn}, domain.Interrupted{},
		room.ErasePerson{Player: anyone()}, CloseVote{Turn: v.Turn}, Clue{Round: v.Round, Text: "out of turn"}, match.Here{},
		room.Restore{Player: anyone()},
	}
	return by, rare[r.Rand.IntN(len(rare))]
}

func TestRandomMatchesKeepTheRules(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs all its seeds to reach every ending")
	}
	outcomes := map[Outcome]int{}
	for seed := range uint64(72) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			settings := Settings{Judge: seed%3 == 0, TurnSeconds: int(seed%2) * 90, VoteSeconds: int(seed%4) * 20}
			settings.MrWhite = seed >= 60
			settings.Spoken = seed >= 68
			r := newParty(t, seed, 3+int(seed%8), Choices{Settings: settings})
			if seed%5 == 0 {
				r.do(host, room.FillWithBots{Count: 2})
			}
			for !r.view(public).Over() {
				before := r.view(public)
				by, c := r.anyMove()
				if events, err := r.try(by, c); err != nil && domain.CodeOf(err) == "" {
					t.Fatal(err)
				} else if _, outage := c.(domain.Interrupted); len(events) > 0 && !outage && !r.view(public).Over() {
					r.repeats(by, c)
				}
				r.Wait(time.Duration(r.Rand.IntN(5)) * time.Second)
				if r.Rand.IntN(40) == 0 {
					r.Wait(IdleLimit)
					r.replaysAlike()
				}
				r.checkView(before)
			}
			r.replaysAlike()
			outcomes[r.view(public).Outcome]++
		})
	}
	for _, outcome := range []Outcome{NoUndercoverLeft, FinalThree, Stalemate, WhiteGuessed} {
		if outcomes[outcome] == 0 {
			t.Errorf("no match ended in %q: %v", outcome, outcomes)
		}
	}
}

// checkView states the rules again, from views alone.
func (r *party) checkView(before View) {
	r.Helper()
	v := r.view(public)
	if v.Turn < before.Turn || v.Version < before.Version {
		r.Fatalf("turn or version fell: %s", matchtest.Encode(v))
	}
	if v.Deal == 0 {
		return
	}
	alive := 0
	hidden := v.Undercovers
	if v.White {
		hidden++
	}
	for _, s := range v.Seats {
		equal(r, "role shown", s.Role != "", !s.Alive || v.Over())
		equal(r, "may be voted for", slices.Contains(v.Candidates, s.PlayerID) && !s.Alive, false)
		if s.Alive {
			alive++
		} else if s.Role != Normal {
			hidden--
		}
	}
	var winner Role
	switch {
	case v.Guess != nil && v.Guess.Result == "":
		equal(r, "over before the guess", v.Phase == match.PhaseFinished, false)
	case v.Guess != nil && v.Guess.Result == Right:
		winner = White
	case alive < len(v.Seats) && hidden == 0:
		winner = Normal
	case alive < len(v.Seats) && (alive <= 3 || alive == hidden):
		winner = Undercover
	}
	equal(r, "winner", v.Winner, winner)
	equal(r, "words shown", v.Words != nil, v.Over())
	empty := 0
	for _, round := range v.Rounds {
		if !round.Closed {
			continue
		}
		counts := map[string]int{}
		for _, vote := range round.Ballots[len(round.Ballots)-1].Votes {
			counts[vote.Target]++
		}
		out := ""
		for id, count := range counts {
			if !slices.ContainsFunc(v.Order, func(other string) bool { return other != id && counts[other] >= count }) {
				out = id
			}
		}
		equal(r, "who is out", round.Out, out)
		empty++
		if out != "" {
			empty = 0
		}
	}
	equal(r, "stalemate", v.Outcome == Stalemate, empty == 3)
}

func TestRoleIsIndependentOfSeatIDAndOrder(t *testing.T) {
	const players, deals = 5, 2000
	counts := map[string][]float64{}
	count := func(what string, cells, cell int) {
		if counts[what] == nil {
			counts[what] = make([]float64, cells)
		}
		counts[what][cell]++
	}
	deck := deckOf(t, 1)
	for seed := range uint64(deals) {
		r := newParty(t, seed, players, Choices{Deck: deck})
		r.do(host, match.Start{})
		hidden := r.living(Undercover)[0]
		order := r.view(public).Order
		seat := slices.Index(r.ids, hidden)
		place := slices.Index(order, hidden)
		count("seat", players, seat)
		count("rank of id", players, slices.Index(slices.Sorted(slices.Values(r.ids)), hidden))
		count("place in the speaking order", players, place)
		count("seat and place together", players*players, seat*players+place)
		count("first speaker's seat", players, slices.Index(r.ids, order[0]))
		count("majority's word", 2, strings.Count(r.game.words().Normal, "left"))
	}
	for what, cells := range counts {
		expected := deals / float64(len(cells))
		chiSquared := 0.0
		for _, n := range cells {
			chiSquared += (n - expected) * (n - expected) / expected
		}
		if p := (distuv.ChiSquared{K: float64(len(cells) - 1)}).Survival(chiSquared); p < 0.001 {
			t.Errorf("seeds 0 to %d, %s: %v is not uniform (p = %.2g)", deals-1, what, cells, p)
		}
	}
}
