package duckstest

import (
	_ "embed"
	"encoding/json"
	"testing"

	"parlor/domain/ducks"
)

//go:embed fates.json
var fates []byte

// Fate is a match as its first player lives it.
type Fate struct {
	Name          string
	IdleRoundsOut int
	Rounds        []Round
}

// Round is what was played in a round, and what came of it.
type Round struct {
	// Moves has a letter for each player: r, p, s, d, or - for no choice.
	Moves string
	// Result and Losing are what the public view must say, and all that the page is told.
	Result ducks.Result
	Losing map[ducks.Option]ducks.Cause
	// You is how the first player stands afterwards.
	You Standing
	// PageAsks says that the public view is not enough to tell that.
	PageAsks bool
}

// Choice is the first player's, or "".
func (r Round) Choice() ducks.Option {
	for _, option := range ducks.Options {
		if option[0] == r.Moves[0] {
			return option
		}
	}
	return ""
}

// Standing is the part of ducks.You that a round changes.
type Standing struct {
	Status     ducks.Status `json:"status"`
	OutIn      int          `json:"outIn"`
	OutWith    ducks.Option `json:"outWith,omitempty"`
	OutIdle    bool         `json:"outIdle"`
	Streak     int          `json:"streak"`
	IdleRounds int          `json:"idleRounds"`
}

// StandingOf picks that part.
func StandingOf(you ducks.You) Standing {
	return Standing{
		Status:     you.Status,
		OutIn:      you.OutIn,
		OutWith:    you.OutWith,
		OutIdle:    you.OutIdle,
		Streak:     you.Streak,
		IdleRounds: you.IdleRounds,
	}
}

// Fates returns the cases of a player's fate. The game works a fate out, and so does
// the script of the player's page, and the tests of both play these cases.
func Fates(t *testing.T) []Fate {
	t.Helper()
	var all []Fate
	if err := json.Unmarshal(fates, &all); err != nil {
		t.Fatal(err)
	}
	return all
}
