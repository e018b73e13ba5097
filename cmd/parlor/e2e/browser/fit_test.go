package browser_test

import (
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestTheLongestTextsFitTheProjectorAndSmallPhones(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	long := strings.Repeat("WOW MOM ", 250)
	prize := obj{"name": long[:99]}
	m := s.NewMatch(obj{"name": long[:99], "intro": long, "startingTime": "2027-01-08T18:00Z", "prizes": obj{"1": prize, "2": prize, "3": prize}})
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, strings.Repeat("W", 32))
	others := s.Join(m, strings.Fields(strings.Repeat(strings.Repeat("W", 32)+" ", 7))...)
	const all = ".screen h1, .screen-join, .pond > *, .pond > * > *"
	screen := browser.NewPhone(t).Size(1280, 720).Open(m.Screen).See("#joined", "8").Fits("the lobby", all)
	s.Post(m.API("/start"), m.Token, nil).OK()
	screen.See("h2", "Round 1").Fits("a round", all)
	ada.See("#headline", "Round 1").Size(320, 480).Fits("a small phone", ".option button").Size(640, 300).Fits("a phone on its side", ".option button")
	ada.Choose("rock").See("#move", "confirmed")
	s.PlayRound(m, 1, others, strings.Fields(strings.Repeat("rock ", 7))...)
	screen.See("h2", "Everyone survives").Fits("a result", all)
	s.Advance(3 * time.Second)
	ada.See("#headline", "Round 2").Choose("paper").See("#move", "confirmed")
	s.PlayRound(m, 2, others, strings.Fields(strings.Repeat("rock ", 7))...)
	screen.See("h2", "wins!").Fits("the podium", all)
}
