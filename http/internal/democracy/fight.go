package democracy

import (
	"slices"

	"parlor/domain"
	"parlor/domain/democracy"
)

// fightStory is a day's result as two messages.
type fightStory struct {
	Headline string
	Why      string
	// Winner and Loser are set if two shapes fought.
	Winner domain.Shape
	Loser  domain.Shape
}

func tellFight(f democracy.Fight) fightStory {
	order := domain.Shapes
	slices.SortStableFunc(order[:], func(a, b domain.Shape) int { return f.Votes.Of(b) - f.Votes.Of(a) })
	most := order[0]
	least := order[2]
	switch {
	case f.Votes.Total() == 0:
		return fightStory{Headline: "democracy.headline.empty", Why: "democracy.why.empty"}
	case f.Pattern == democracy.AllEqual:
		return fightStory{Headline: "democracy.headline.tie", Why: "democracy.why.tie"}
	case f.Pattern == democracy.TiedMost:
		return fightStory{
			Headline: "democracy.headline.sneaked." + string(least),
			Why:      "democracy.why.sneaked." + string(least),
		}
	case f.Pattern == democracy.TiedLeast:
		return fightStory{
			Headline: "democracy.headline.gangedUp." + string(most),
			Why:      "democracy.why.gangedUp." + string(most),
		}
	}
	story := fightStory{
		Headline: "democracy.headline.won." + string(f.Winner),
		Winner:   f.Winner,
		Loser:    most,
		Why:      "democracy.why.fought." + string(most) + "." + string(least),
	}
	if f.Winner == most {
		story.Loser = least
	}
	return story
}
