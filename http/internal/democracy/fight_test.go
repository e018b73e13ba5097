package democracy

import (
	"testing"

	"parlor/domain/democracy"
)

func TestFightsInWords(t *testing.T) {
	for votes, want := range map[[3]int]fightStory{
		{5, 1, 4}: {"paper wrapped rock", "rock had the most votes and paper the fewest, so they fought while scissors watched.", "paper", "rock"},
		{5, 4, 1}: {"rock blunted scissors", "rock had the most votes and scissors the fewest, so they fought while paper watched.", "rock", "scissors"},
		{2, 5, 5}: {"rock sneaked through", "paper and scissors tied at the top and wore each other out.", "", ""},
		{2, 2, 5}: {"everyone ganged up on scissors", "rock and paper tied at the bottom and joined forces.", "", ""},
		{1, 1, 1}: {"a perfect tie", "all three had as many votes, so nobody fought.", "", ""},
		{0, 0, 0}: {"nobody voted", "the shapes had a quiet day.", "", ""},
	} {
		if got := tellFight(democracy.Judge(democracy.Tally{Rock: votes[0], Paper: votes[1], Scissors: votes[2]})); got != want {
			t.Errorf("%v: got %+v", votes, got)
		}
	}
}
