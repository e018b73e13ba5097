package browser_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

// placesOf is a script for where some controls stand on their page. A pressed button sinks, which does not count.
func placesOf(selector string) string {
	return `[...document.querySelectorAll(` + browser.Quoted(selector) + `)].map(e => {
		const {x, y, width, height} = e.getBoundingClientRect();
		return [x, y + scrollY, width, height].map(Math.round);
	}).join(" ")`
}

// keepsStill returns a check that some controls are where they are now.
func keepsStill(t *testing.T, tab *browser.Tab, selector string) func(when string) {
	want := tab.Wait(browser.Shown(selector)).Eval(placesOf(selector))
	return func(when string) {
		t.Helper()
		if got := tab.Eval(placesOf(selector)); got != want {
			t.Errorf("%s, %s has moved from %s to %s", when, selector, want, got)
		}
	}
}

func TestDucksKeepsItsControlsStillAndItsLabelsTrue(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "idleRoundsOut": 2, "cueRounds": true})
	ada := browser.NewPhone(t).Size(320, 640).JoinAs(m.JoinAll, "Ada")
	others := s.Join(m, "Bob", "Cy", "Di", "Ed", "Flo", "Idle")
	s.Post(m.API("/start"), m.Token, nil).OK()
	host := browser.NewPhone(t).Open(m.Control)
	optionsStill := keepsStill(t, ada.See("#headline", "Round 1"), ".option")
	buttonsStill := keepsStill(t, host, "#cue, #finish")

	s.PlayRound(m, 1, others, "rock", "rock", "rock", "rock", "rock")
	s.Advance(10 * time.Second)
	ada.See("#idle", "you are out")
	optionsStill("with a result and a warning")
	host.See("#last-round", "safe")
	buttonsStill("with a result")
	host.Click("#cue button")
	ada.See("#headline", "Round 2").See("#idle", "you are out")
	optionsStill("with a warning")
	ada.Choose("duck").See("#move", "confirmed").Wait("!" + browser.Shown("#idle"))
	optionsStill("after the first tap")

	s.PlayRound(m, 2, others, "rock", "rock", "rock", "rock", "rock")
	s.Advance(10 * time.Second)
	ada.See("#label-duck", "1 ✓ · 1 ✕").See("#tally", "1 idle player went out").Inspect("ducks-idle-label")
	host.See("#last-round .mixed", "1 ✓ · 1 ✕").Click("#cue button").See("#round h2", "Round 3")
	ada.See("#headline", "Round 3").Choose("rock").See("#move", "confirmed")
	s.PlayRound(m, 3, others, "paper", "scissors", "scissors", "scissors", "scissors")
	ada.See("#headline", "You’re out")
	optionsStill("once out")
	host.Click("#cue button").See("#round h2", "Round 4")
	ada.See("#headline", "as a ghost").Choose("paper").See("#move", "confirmed")
	optionsStill("as a ghost")

	host.Click("#finish button")
	ada.See("#headline", "You came").See("#tally", "labels show round 3").See("[aria-pressed=true]", "Rock")
	s.Get("/replay/"+m.ID+"?search=Idle", m.Token).OK("1 ✓ · 1 ✕")
}

func TestPhonesNameTheWinnerWithTheProjector(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	ada := browser.NewPhone(t).BeforeEachPage("window.holdSuspense = true")
	screen := browser.NewPhone(t).Size(1280, 720)
	for how, end := range map[string]func(apptest.Match, []apptest.Seat){
		"Last one standing": func(m apptest.Match, bob []apptest.Seat) { s.PlayRound(m, 1, bob, "rock") },
		"The last one left after a removal": func(m apptest.Match, bob []apptest.Seat) {
			s.Post(m.API("/remove"), m.Token, obj{"playerId": bob[0].PlayerID}).OK()
		},
	} {
		m := s.NewMatch(obj{"name": "Draw", "prizes": obj{"1": obj{"name": "Laptop"}}})
		ada.JoinAs(m.JoinAll, "Ada")
		bob := s.Join(m, "Bob")
		s.Post(m.API("/start"), m.Token, nil).OK()
		ada.Choose("paper").See("#move", "confirmed")
		end(m, bob)
		ada.See("#detail", "And the winner is…").Wait(`!/win!|winner\n|Laptop|Wins/.test(game.innerText)`)
		named := screen.Open(m.Screen).AtMoment("winner", 0).Eval(`parseFloat(getComputedStyle(document.querySelector("[data-fanfare]")).animationDelay) * 1000`)
		if held := ada.Eval("suspenseMs"); held != named {
			t.Errorf("%s: the phone waits %s ms, and the projector %s", how, held, named)
		}
		ada.Eval("endSuspense()")
		ada.See("#headline", "You win!").See("#detail", how).See("#prize-name", "Laptop").See("[data-record=wins]", "1")
	}
}
