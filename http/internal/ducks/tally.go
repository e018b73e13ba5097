package ducks

import "parlor/domain/ducks"

// tally is how one option fared in a round.
type tally struct {
	Option ducks.Option
	Count  int
	Out    bool
	// IdleOut is how many of a safe option's players went out all the same, by the idle rule.
	IdleOut int
}

// Safe is how many of the option's players are still in.
func (t tally) Safe() int { return t.Count - t.IdleOut }

// Fate is the option's class in a stylesheet.
func (t tally) Fate() string {
	switch {
	case t.Out:
		return "out"
	case t.IdleOut > 0:
		return "mixed"
	}
	return "safe"
}

func talliesOf(result *ducks.Result) []tally {
	var tallies []tally
	for _, option := range ducks.Options {
		t := tally{Option: option, Count: result.Counts.Of(option), Out: result.IsOut(option)}
		if option == ducks.Duck {
			t.IdleOut = result.IdleOut
		}
		tallies = append(tallies, t)
	}
	return tallies
}
