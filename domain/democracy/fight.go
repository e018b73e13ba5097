package democracy

import (
	"slices"

	"parlor/domain"
)

// What a vote can earn.
const (
	WinPoints  = 5
	DrawPoints = 2
	LossPoints = 1
)

// Tally is a number for each shape.
type Tally struct {
	Rock     int `json:"rock"`
	Paper    int `json:"paper"`
	Scissors int `json:"scissors"`
}

// Of is the number for one shape.
func (t Tally) Of(shape domain.Shape) int { return *t.at(shape) }

// Total is the sum over the shapes.
func (t Tally) Total() int { return t.Rock + t.Paper + t.Scissors }

func (t *Tally) at(shape domain.Shape) *int {
	switch shape {
	case domain.Rock:
		return &t.Rock
	case domain.Paper:
		return &t.Paper
	default:
		return &t.Scissors
	}
}

// prospect is what one more vote would earn on each shape, since that vote changes the fight too.
func prospect(votes Tally) Tally {
	var points Tally
	for _, shape := range domain.Shapes {
		after := votes
		*after.at(shape)++
		*points.at(shape) = Judge(after).Points.Of(shape)
	}
	return points
}

// Pattern says how a day's three counts compare.
type Pattern string

// The patterns.
const (
	Duel      Pattern = "duel" // all different: the most voted fights the least voted
	TiedMost  Pattern = "tiedMost"
	TiedLeast Pattern = "tiedLeast"
	AllEqual  Pattern = "allEqual"
)

// Fight is what a day's votes come to.
type Fight struct {
	Votes Tally `json:"votes"`
	// Points is what each voter of a shape earns.
	Points  Tally        `json:"points"`
	Pattern Pattern      `json:"pattern" jsonschema:"enum=duel,enum=tiedMost,enum=tiedLeast,enum=allEqual"`
	Winner  domain.Shape `json:"winner,omitempty" jsonschema:"enum=rock,enum=paper,enum=scissors" doc:"The shape that earned 5 points, if any"`
}

// Judge works out the fight for these votes.
func Judge(votes Tally) Fight {
	order := domain.Shapes
	slices.SortFunc(order[:], func(a, b domain.Shape) int { return votes.Of(a) - votes.Of(b) })
	least := order[0]
	middle := order[1]
	most := order[2]

	f := Fight{Votes: votes, Points: Tally{Rock: DrawPoints, Paper: DrawPoints, Scissors: DrawPoints}}
	var losers []domain.Shape
	switch {
	case votes.Of(least) == votes.Of(most):
		f.Pattern = AllEqual
	case votes.Of(middle) == votes.Of(most):
		f.Pattern = TiedMost
		f.Winner = least
		losers = []domain.Shape{middle, most}
	case votes.Of(middle) == votes.Of(least):
		f.Pattern = TiedLeast
		losers = []domain.Shape{most}
	case most.Beats(least):
		f.Pattern = Duel
		f.Winner = most
		losers = []domain.Shape{least}
	default:
		f.Pattern = Duel
		f.Winner = least
		losers = []domain.Shape{most}
	}
	if f.Winner != "" {
		*f.Points.at(f.Winner) = WinPoints
	}
	for _, shape := range losers {
		*f.Points.at(shape) = LossPoints
	}
	return f
}
