package ducks_test

import (
	"fmt"
	"slices"
	"sort"
	"testing"

	"parlor/domain/ducks"
)

func TestRuleTable(t *testing.T) {
	for _, row := range []struct {
		rock, paper, scissors, duck int
		out                         string
	}{
		{5, 3, 2, 1, "[scissors]"},
		{9, 1, 0, 0, "[rock]"},
		{2, 2, 5, 0, "[rock]"},
		{2, 5, 2, 0, "[scissors]"},
		{3, 3, 3, 2, "[]"},
		{3, 3, 3, 3, "[duck]"},
		{4, 3, 1, 4, "[scissors duck]"},
		{1, 0, 0, 1, "[duck]"},
		{2, 0, 0, 1, "[]"},
		{0, 0, 0, 4, "[]"},
	} {
		counts := ducks.Counts{Rock: row.rock, Paper: row.paper, Scissors: row.scissors, Duck: row.duck}
		if got := fmt.Sprint(counts.Out()); got != row.out {
			t.Errorf("%+v puts out %s, want %s", counts, got, row.out)
		}
	}
}

// modelOut reads the rules case by case, and shares no code with the game.
func modelOut(rock, paper, scissors, duck int) []ducks.Option {
	type pile struct {
		name ducks.Option
		size int
	}
	var piles []pile
	for _, p := range []pile{{"rock", rock}, {"paper", paper}, {"scissors", scissors}} {
		if p.size > 0 {
			piles = append(piles, p)
		}
	}
	sort.SliceStable(piles, func(i, j int) bool { return piles[i].size < piles[j].size })
	loser := map[ducks.Option]ducks.Option{
		"rockpaper": "rock", "paperrock": "rock", "paperscissors": "paper", "scissorspaper": "paper",
		"rockscissors": "scissors", "scissorsrock": "scissors",
	}
	var out []ducks.Option
	switch {
	case len(piles) == 0:
		return nil
	case len(piles) == 2:
		out = append(out, loser[piles[0].name+piles[1].name])
	case len(piles) == 3 && piles[0].size < piles[1].size:
		out = append(out, piles[0].name)
	case len(piles) == 3 && piles[1].size < piles[2].size:
		out = append(out, loser[piles[0].name+piles[1].name])
	}
	if duck >= piles[len(piles)-1].size {
		out = append(out, "duck")
	}
	return out
}

func TestEveryTallyAgreesWithTheModelAndLeavesSomeone(t *testing.T) {
	for n := 1; n < 7*7*7*7; n++ {
		counts := ducks.Counts{Rock: n % 7, Paper: n / 7 % 7, Scissors: n / 49 % 7, Duck: n / 343}
		out := counts.Out()
		if want := modelOut(counts.Rock, counts.Paper, counts.Scissors, counts.Duck); !slices.Equal(out, want) {
			t.Errorf("%+v puts out %v, the model %v", counts, out, want)
		}
		left := counts.Total()
		for _, option := range out {
			left -= counts.Of(option)
		}
		if left < 1 {
			t.Errorf("%+v puts everybody out", counts)
		}
	}
}
