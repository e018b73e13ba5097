package democracy

import (
	"slices"

	"parlor/domain"
	"parlor/domain/democracy"
)

// FightStory is a day's result as the ids of two messages.
type FightStory struct {
	Headline string
	Why      string
	// Winner and Loser are set if two shapes fought.
	Winner domain.Shape
	Loser  domain.Shape
}

// TellFight says how a fight went, and why.
func TellFight(f democracy.Fight) FightStory {
	order := domain.Shapes
	slices.SortStableFunc(order[:], func(a, b domain.Shape) int { return f.Votes.Of(b) - f.Votes.Of(a) })
	most := order[0]
	least := order[2]
	switch {
	case f.Votes.Total() == 0:
		return FightStory{Headline: "democracy.headline.empty", Why: "democracy.why.empty"}
	case f.Pattern == democracy.AllEqual:
		return FightStory{Headline: "democracy.headline.tie", Why: "democracy.why.tie"}
	case f.Pattern == democracy.TiedMost:
		return FightStory{
			Headline: "democracy.headline.sneaked." + string(least),
			Why:      "democracy.why.sneaked." + string(least),
		}
	case f.Pattern == democracy.TiedLeast:
		return FightStory{
			Headline: "democracy.headline.gangedUp." + string(most),
			Why:      "democracy.why.gangedUp." + string(most),
		}
	}
	story := FightStory{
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
