package ducks_test

import (
	"fmt"
	"testing"
	"time"

	"parlor/domain/ducks"
	"parlor/domain/ducks/duckstest"
	"parlor/domain/match"
)

func TestTheGameGivesEachFate(t *testing.T) {
	for _, fate := range duckstest.Fates(t) {
		t.Run(fate.Name, func(t *testing.T) {
			pace := ducks.Pace{RoundSeconds: 10, ResultSeconds: 3, FullRounds: true, IdleRoundsOut: fate.IdleRoundsOut}
			tb := newTable(t, 1, ducks.Create{Pace: pace})
			tb.join(len(fate.Rounds[0].Moves))
			for _, round := range fate.Rounds {
				if round.Result.Practice {
					tb.must(host, ducks.Practice{})
				} else if !tb.game.Started() {
					tb.must(host, match.Start{})
				}
				tb.play(round.Moves)
				tb.Wait(10 * time.Second)

				view := tb.view(player(0))
				after := fmt.Sprintf(" after round %d", view.Round)
				equal(t, "who is out"+after, fmt.Sprint(view.LastRound.Out), fmt.Sprint(round.Result.Out))
				equal(t, "the idle"+after, view.LastRound.IdleOut, round.Result.IdleOut)
				equal(t, "what loses"+after, fmt.Sprint(view.Losing), fmt.Sprint(round.Losing))
				equal(t, "the choice"+after, view.You.LastChoice, round.Choice())
				equal(t, "the player"+after, duckstest.StandingOf(*view.You), round.You)
				tb.Wait(3 * time.Second)
			}
		})
	}
}
