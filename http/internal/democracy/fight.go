package democracy

import (
	"fmt"
	"slices"

	"parlor/domain"
	"parlor/domain/democracy"
)

// fightStory is a day's result in words.
type fightStory struct {
	Headline, Why string
	// Winner and Loser are set if two shapes fought.
	Winner, Loser domain.Shape
}

var finishingMoves = map[domain.Shape]string{
	domain.Rock: "rock blunted scissors", domain.Paper: "paper wrapped rock", domain.Scissors: "scissors shredded paper",
}

func tellFight(f democracy.Fight) fightStory {
	order := domain.Shapes
	slices.SortStableFunc(order[:], func(a, b domain.Shape) int { return f.Votes.Of(b) - f.Votes.Of(a) })
	most, middle, least := order[0], order[1], order[2]
	switch {
	case f.Votes.Total() == 0:
		return fightStory{Headline: "nobody voted", Why: "the shapes had a quiet day."}
	case f.Pattern == democracy.AllEqual:
		return fightStory{Headline: "a perfect tie", Why: "all three had as many votes, so nobody fought."}
	case f.Pattern == democracy.TiedMost:
		return fightStory{Headline: fmt.Sprintf("%s sneaked through", least), Why: fmt.Sprintf("%s and %s tied at the top and wore each other out.", most, middle)}
	case f.Pattern == democracy.TiedLeast:
		return fightStory{Headline: fmt.Sprintf("everyone ganged up on %s", most), Why: fmt.Sprintf("%s and %s tied at the bottom and joined forces.", middle, least)}
	}
	story := fightStory{
		Headline: finishingMoves[f.Winner], Winner: f.Winner, Loser: most,
		Why: fmt.Sprintf("%s had the most votes and %s the fewest, so they fought while %s watched.", most, least, middle),
	}
	if f.Winner == most {
		story.Loser = least
	}
	return story
}
