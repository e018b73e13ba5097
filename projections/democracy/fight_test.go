package democracy_test

import (
	"testing"

	"parlor/domain/democracy"
	democracyproj "parlor/projections/democracy"
	"parlor/templates/locale"
)

func TestFightsInWords(t *testing.T) {
	for votes, want := range map[[3]int]democracyproj.FightStory{
		{5, 1, 4}: {"Paper wrapped rock", "Rock had the most votes and paper the fewest, so they fought while scissors watched.", "paper", "rock"},
		{5, 4, 1}: {"Rock blunted scissors", "Rock had the most votes and scissors the fewest, so they fought while paper watched.", "rock", "scissors"},
		{2, 5, 5}: {"Rock sneaked through", "Paper and scissors tied at the top and wore each other out.", "", ""},
		{2, 2, 5}: {"Everyone ganged up on scissors", "Rock and paper tied at the bottom and joined forces.", "", ""},
		{1, 1, 1}: {"A perfect tie", "All three had as many votes, so nobody fought.", "", ""},
		{0, 0, 0}: {"Nobody voted", "The shapes had a quiet day.", "", ""},
	} {
		got := democracyproj.TellFight(democracy.Judge(democracy.Tally{Rock: votes[0], Paper: votes[1], Scissors: votes[2]}))
		if got.Headline, got.Why = locale.English.Say(got.Headline), locale.English.Say(got.Why); got != want {
			t.Errorf("%v: got %+v", votes, got)
		}
	}
}
