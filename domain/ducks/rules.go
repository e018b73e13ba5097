// Package ducks is rock, paper, scissors, duck for thousands of players at
// once, played in rounds until one is left.
package ducks

import (
	"slices"
	"strings"

	"parlor/domain"
)

// Option is a shape, or the duck.
type Option string

// The four options.
const (
	Rock            = Option(domain.Rock)
	Paper           = Option(domain.Paper)
	Scissors        = Option(domain.Scissors)
	Duck     Option = "duck"
)

// Options lists the options in their usual order.
var Options = [4]Option{Rock, Paper, Scissors, Duck}

// Enum lists the values, for the API's description.
func (Option) Enum() []string {
	return []string{string(Rock), string(Paper), string(Scissors), string(Duck)}
}

func parseOption(text string) (Option, error) {
	option := Option(strings.ToLower(strings.TrimSpace(text)))
	if !slices.Contains(Options[:], option) {
		return "", domain.BadField("choice", "api.badChoice")
	}
	return option, nil
}

// Counts is how many living players have each option.
type Counts struct {
	Rock     int `json:"rock"`
	Paper    int `json:"paper"`
	Scissors int `json:"scissors"`
	Duck     int `json:"duck"`
}

func (c *Counts) of(option Option) *int {
	switch option {
	case Rock:
		return &c.Rock
	case Paper:
		return &c.Paper
	case Scissors:
		return &c.Scissors
	default:
		return &c.Duck
	}
}

// Of returns the count of one option.
func (c Counts) Of(option Option) int { return *c.of(option) }

// Total is the number of players counted.
func (c Counts) Total() int { return c.Rock + c.Paper + c.Scissors + c.Duck }

// Void reports whether everyone is a duck.
func (c Counts) Void() bool { return c.Duck == c.Total() }

// Out returns the options that lose: at most one shape, and perhaps the ducks.
func (c Counts) Out() []Option {
	out := []Option{}
	if c.Void() {
		return out
	}
	if shape, ok := c.losingShape(); ok {
		out = append(out, shape)
	}
	if c.Duck >= max(c.Rock, c.Paper, c.Scissors) {
		out = append(out, Duck)
	}
	return out
}

// Cause is the rule by which an option lost.
type Cause string

// The causes.
const (
	Beaten  Cause = "beaten"  // two shapes were played
	Rarest  Cause = "rarest"  // three were, and this one least
	Tied    Cause = "tied"    // it shared the fewest players with the shape that beats it
	Crowded Cause = "crowded" // there were too many ducks
)

// Enum lists the values, for the API's description.
func (Cause) Enum() []string {
	return []string{string(Beaten), string(Rarest), string(Tied), string(Crowded)}
}

// Losing says why each losing option lost. For the ghosts' sake, an option that
// no living player had is judged as if one more of them had chosen it.
func (r *Result) Losing() map[Option]Cause {
	losing := map[Option]Cause{}
	for _, option := range Options {
		counts := r.Counts
		out := r.Out
		if counts.Of(option) == 0 {
			*counts.of(option) = 1
			out = counts.Out()
		}
		if slices.Contains(out, option) {
			losing[option] = counts.cause(option)
		}
	}
	return losing
}

func (c Counts) cause(loser Option) Cause {
	shapes := []int{c.Rock, c.Paper, c.Scissors}
	slices.Sort(shapes)
	switch {
	case loser == Duck:
		return Crowded
	case shapes[0] == 0:
		return Beaten
	case shapes[0] == shapes[1]:
		return Tied
	}
	return Rarest
}

func (c Counts) losingShape() (Option, bool) {
	// With all three shapes in play, only the rarest are in danger.
	fewest := min(c.Rock, c.Paper, c.Scissors)
	var endangered []domain.Shape
	for _, shape := range domain.Shapes {
		n := c.Of(Option(shape))
		if n > 0 && (fewest == 0 || n == fewest) {
			endangered = append(endangered, shape)
		}
	}
	switch {
	case len(endangered) == 1 && fewest > 0:
		return Option(endangered[0]), true
	case len(endangered) != 2:
		return "", false
	case endangered[0].Beats(endangered[1]):
		return Option(endangered[1]), true
	}
	return Option(endangered[0]), true
}
