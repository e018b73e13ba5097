package undercover

import "parlor/domain/match"

// Summary implements match.Summarizer.
func (g *Game) Summary() match.Summary {
	summary := match.Summary{Played: len(g.table.order)}
	summary.Came = summary.Played // The seats go on changing after the finish.
	for _, id := range g.finish.Winners {
		summary.Winners = append(summary.Winners, match.Winner{Player: id, Seat: g.Seat(id).Index})
	}
	return summary
}
