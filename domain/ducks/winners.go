package ducks

import (
	"cmp"
	"slices"
)

// maxNamedWinners is how many of the prizes' winners a projector or a webhook names.
const maxNamedWinners = 1000

// PrizeWinner is someone who holds a prize, as an audience may be told.
type PrizeWinner struct {
	_    struct{} `schema:"PrizeWinner"`
	Rank int      `json:"rank"`
	Named
	Prize     string `json:"prize"`
	PrizeRank int    `json:"prizeRank" doc:"The prize's key"`
}

// Awards are the winners of a finished match's prizes.
type Awards struct {
	PrizeWinners   []PrizeWinner `json:"prizeWinners,omitempty" doc:"Once finished: the first 1,000, by prize and then by rank"`
	UnnamedWinners int           `json:"unnamedWinners,omitempty" doc:"How many more there are"`
}

// Awards is empty before the finish.
func (g *Game) Awards() Awards {
	var awards Awards
	for _, count := range g.winners {
		awards.UnnamedWinners += count
	}
	for _, seat := range g.ranking {
		if awards.UnnamedWinners == 0 || len(awards.PrizeWinners) == maxNamedWinners {
			break
		}
		p := &g.players[seat.Index]
		if prize := g.prizeFor(p.prize); prize != nil {
			winner := PrizeWinner{Rank: p.rank, Named: named(seat), Prize: prize.title(), PrizeRank: prize.Rank}
			awards.PrizeWinners = append(awards.PrizeWinners, winner)
			awards.UnnamedWinners--
		}
	}
	slices.SortStableFunc(awards.PrizeWinners, func(a, b PrizeWinner) int { return cmp.Compare(a.PrizeRank, b.PrizeRank) })
	return awards
}
