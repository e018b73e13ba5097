package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"parlor/domain/ducks"
	"parlor/domain/match"
)

func TestKillInMidRoundLosesNothingAndMakesNobodyADuck(t *testing.T) {
	t.Parallel()
	const round = 6 * time.Second
	p := newProcess(t)
	m := p.newMatch(obj{"name": "Power cut", "roundSeconds": round.Seconds(), "resultSeconds": 0})
	seats := p.join(m, "Ada", "Bo", "Cy", "Di")
	p.post(m.api("/start"), m.Token, nil).ok()
	timeIsUp := time.Now().Add(round)
	choices := []string{"paper", "rock", "rock", ""}
	p.playRound(m, 1, seats, choices...)

	p.kill()
	time.Sleep(time.Until(timeIsUp)) // The process has the system's clock, and the outage must outlast the round.
	p.start()

	for i, s := range seats {
		view := decode[ducks.View](p.get(m.api(""), s.Token))
		got := ""
		if view.You.Choice != nil {
			got = string(*view.You.Choice)
		}
		if view.Phase != ducks.PhaseChoosing || view.Round != 1 || view.Alive != 4 || view.RemainingMs == 0 || view.You.Name != s.Name || got != choices[i] {
			t.Fatalf("%s comes back to %+v, %+v", s.Name, view, view.You)
		}
	}
	p.playRound(m, 1, seats, "", "", "", "rock")
	end := decode[ducks.View](p.get(m.api(""), ""))
	if end.Phase != match.PhaseFinished || end.Winner.Name != "Ada" || end.LastRound.Counts != (ducks.Counts{Rock: 3, Paper: 1}) {
		t.Fatalf("the match ends as %+v, %+v", end, end.LastRound)
	}
}

func TestSecondServerOnOneFolderIsRefused(t *testing.T) {
	t.Parallel()
	first := newProcess(t)
	second := prepareProcess(t, first.data)
	if err := second.tryStart(); !strings.Contains(fmt.Sprint(err), "is in use by another Parlor process") {
		t.Fatalf("the second server: %v", err)
	}
	m := first.newMatch(obj{"name": "Still here"})
	first.kill()
	second.start()
	second.get(m.api(""), "").ok("Still here")
}
