package match_test

import (
	"fmt"
	"reflect"
	"testing"

	"parlor/domain"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func TestAnEarlierMatchsVersionRisesOnlyWithWhatConcernsIt(t *testing.T) {
	f := newFixture(t)
	ada := f.Join("Ada")
	f.Win(f.Join("Bo"))
	next := f.PlayAgain()
	before := f.Version()
	cy := next.Join("Cy")
	matchtest.Equal(t, "the version after a later join", f.Version(), before)
	for _, c := range []struct {
		cmd   domain.Command
		rises int64
	}{
		{room.MakeLinks{Count: 1}, 0},
		{room.Lock{Locked: true}, 0},
		{room.SetLanguage{Language: "de"}, 0},
		{room.Remove{Player: ada.ID}, 0},
		{room.Restore{Player: ada.ID}, 0},
		{room.Rename{Player: &cy.ID, Name: "Cyril"}, 0},
		{room.Recover{Recovery: cy.Keys.Recovery, Keys: f.NewKeys()}, 0},
		{room.ErasePerson{Player: cy.ID}, 0},
		{room.Rename{Player: &ada.ID, Name: "Countess"}, 1},
		{room.Recover{Recovery: ada.Keys.Recovery, Keys: f.NewKeys()}, 1},
		{room.ErasePerson{Player: ada.ID}, 1},
		{room.SetLook{Accent: new("#336699")}, 1},
		{room.EraseMatches{Match: f.ID}, 1},
	} {
		earlier := f.Head(host)
		latest := next.Version()
		next.Do(host, c.cmd)
		what := fmt.Sprintf("after %T%+v, the ", c.cmd, c.cmd)
		matchtest.Equal(t, what+"rise", f.Version()-earlier.Version, c.rises)
		matchtest.Equal(t, what+"view being the same", reflect.DeepEqual(f.Head(host), earlier), c.rises == 0)
		_, erasesEarlier := c.cmd.(room.EraseMatches)
		matchtest.Equal(t, what+"latest's version rising", next.Version() > latest, !erasesEarlier)
	}
}

func TestOnlyThoseWithASeatInTheMatchBeforePlayedBefore(t *testing.T) {
	f := newFixture(t)
	ada := f.Join("Ada")
	away := f.Join("Away")
	f.Join("Bo")
	f.Win(ada)
	f.Do(host, room.Remove{Player: away.ID})
	second := f.PlayAgain()
	second.Win(ada)
	second.Do(host, room.Restore{Player: away.ID})
	third := second.PlayAgain()
	matchtest.Equal(t, "a player having played", third.Seat(ada.ID).PlayedBefore(), true)
	matchtest.Equal(t, "a newcomer having played", third.Join("Cy").PlayedBefore(), false)
	matchtest.Equal(t, "someone restored after the finish having played", third.Seat(away.ID).PlayedBefore(), false)
}
