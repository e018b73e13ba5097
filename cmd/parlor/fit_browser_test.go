package main

import (
	"strings"
	"testing"
	"time"
)

// fits checks that everything that a selector matches is inside the window.
func (b *tab) fits(name, selector string) *tab {
	b.t.Helper()
	outside := b.eval(`[...document.querySelectorAll(` + quoted(selector) + `)].filter(e => {
		const r = e.getBoundingClientRect()
		return r.top < 0 || r.left < 0 || r.bottom > innerHeight || r.right > innerWidth
	}).map(e => e.outerHTML.slice(0, 60))`)
	if outside != "" {
		b.t.Errorf("%s runs off the screen: %s", name, outside)
	}
	return b
}

func TestTheLongestTextsFitTheProjectorAndSmallPhones(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	long := strings.Repeat("WOW MOM ", 250)
	prize := obj{"name": long[:99]}
	m := s.newMatch(obj{"name": long[:99], "intro": long, "startingTime": "2027-01-08T18:00Z", "prizes": obj{"1": prize, "2": prize, "3": prize}})
	ada := newPhone(t).joinAs(m.JoinAll, strings.Repeat("W", 32))
	others := s.join(m, strings.Fields(strings.Repeat(strings.Repeat("W", 32)+" ", 7))...)
	const all = ".screen h1, .screen-join, .pond > *, .pond > * > *"
	screen := newPhone(t).size(1280, 720).open(m.Screen).see("#joined", "8").fits("the lobby", all)
	s.post(m.api("/start"), m.Token, nil).ok()
	screen.see("h2", "Round 1").fits("a round", all)
	ada.see("#headline", "Round 1").size(320, 480).fits("a small phone", ".option button").size(640, 300).fits("a phone on its side", ".option button")
	ada.choose("rock").see("#move", "confirmed")
	s.playRound(m, 1, others, strings.Fields(strings.Repeat("rock ", 7))...)
	screen.see("h2", "Everyone survives").fits("a result", all)
	s.advance(3 * time.Second)
	ada.see("#headline", "Round 2").choose("paper").see("#move", "confirmed")
	s.playRound(m, 2, others, strings.Fields(strings.Repeat("rock ", 7))...)
	screen.see("h2", "wins!").fits("the podium", all)
}
