package replay_test

import (
	"testing"
	"time"

	"parlor/domain/ducks"
	"parlor/domain/ducks/duckstest"
	"parlor/domain/match"
	ducksproj "parlor/projections/ducks"
	"parlor/projections/internal/party"
	"parlor/projections/replay"
)

func TestStoryTellsOfPausesAndRoundsCutShort(t *testing.T) {
	p := party.New(t, 1)
	m := p.Ducks("Pond").Join("Ann", "Bo", "Cy", "Di")
	m.Run(duckstest.SetPace(`{"idleRoundsOut": 1, "cueRounds": true}`), ducks.Practice{}, match.Start{})
	for i, choice := range []string{"rock", "paper", "paper"} {
		p.Must(m.ID, m.Players[i].Viewer, ducks.Choose{Round: 2, Choice: choice})
	}
	m.Run(match.Pause{}, match.Resume{})
	p.Send(10 * time.Second)
	m.Run(ducks.Cue{Round: 3}, ducks.FinishNow{})
	l := party.Games.Replays(p.Engine)
	read(t, l, m.ID, func(h *replay.History) {
		expect(t, text(ducksproj.StoryOf(h, m.Players[0].ID, messageID)), []string{
			"The only choice that was accepted was rock", "when its time was up. It was paused from 0.4 s to 0.5 s", "cut this round short",
		}, []string{"has not closed"})
		expect(t, text(ducksproj.StoryOf(h, m.Players[1].ID, messageID)), []string{"was still in at the finish", "it did not count", `"tied":2`}, []string{"has not closed"})
		expect(t, text(ducksproj.StoryOf(h, m.Players[3].ID, messageID)), []string{"They had stopped choosing"}, nil)
	})
	expect(t, everything(t, l, m.ID), []string{
		"rock loses, and 1 player has stopped choosing, so Ann and Di are out.", "The host opens round 3.", "The host finishes the game, and the draw",
	}, nil)
}
