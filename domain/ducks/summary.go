package ducks

import (
	"slices"

	"parlor/domain/match"
)

// Summary implements match.Summarizer.
func (g *Game) Summary() match.Summary {
	summary := match.Summary{
		Came:      max(g.CountPresent(g.EndedAt), len(g.ranking)),
		Played:    len(g.ranking),
		Survivors: slices.Clone(g.survivors),
		Claims:    len(g.claims),
	}
	for _, seat := range g.ranking {
		p := &g.players[seat.Index]
		prize := g.prizeFor(p.prize)
		if prize == nil && p.rank > 1 {
			continue
		}
		winner := match.Winner{Player: seat.ID, Seat: seat.Index, Rank: p.rank, Claimed: p.code != ""}
		if prize != nil {
			winner.Prize = prize.title()
			summary.Prizes++
		}
		if len(summary.Winners) < maxNamedWinners {
			summary.Winners = append(summary.Winners, winner)
		}
	}
	return summary
}
