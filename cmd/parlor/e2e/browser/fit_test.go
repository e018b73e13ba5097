package browser_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

var (
	widestName  = strings.Repeat("W", 32)
	widestTitle = strings.Repeat("WOW MOM ", 13)[:100]
)

// newWidestDucks has the longest name, intro, prizes and sponsor's line, and players with the widest names.
func newWidestDucks(s *apptest.Server, players int, fields obj) (apptest.Match, []apptest.Seat) {
	prizes := obj{"40": obj{"name": widestTitle}}
	for rank := 1; rank < 8; rank++ {
		prizes[fmt.Sprint(rank)] = obj{"name": widestTitle}
	}
	fields["name"] = widestTitle
	fields["prizes"] = prizes
	m := s.NewMatch(fields)
	s.Post(m.API("/branding"), m.Token, obj{"sponsor": widestTitle, "accent": "#ff6600"}).OK()
	return m, s.Join(m, slices.Repeat([]string{widestName}, players)...)
}

func TestEveryDucksSceneIsLaidOutInEveryLanguage(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	screen := browser.NewPhone(t).Size(1280, 720)
	strip := screen.Another().Size(640, 360)
	open := func(m apptest.Match) {
		screen.Open(m.Screen)
		strip.Open(m.Screen + "&overlay=1")
	}
	scene := func(name, selector, text string) {
		t.Helper()
		screen.See(selector, text).LaysOut(name, ".arrivals")
		if slices.Contains([]string{"lobby", "round", "result", "pause", "podium", "recap", "cancelled"}, name) {
			strip.LaysOut(name+"-strip", ".look, .strip-name")
		}
	}
	intro := strings.Repeat("WOW MOM ", 30) + strings.Repeat("鴨", 230)
	m, seats := newWidestDucks(s, 32, obj{"intro": intro, "startingTime": "2027-01-08T18:00Z", "idleRoundsOut": 1})
	host := func(route string, body obj) { s.Post(m.API(route), m.Token, body).OK() }
	host("/arrivals", obj{"names": true})
	open(m)
	scene("lobby", "#joined", "32")
	host("/start", nil)
	scene("round", "h2", "Round 1")
	s.PlayRound(m, 1, seats, strings.Fields(strings.Repeat("paper ", 8)+strings.Repeat("rock ", 23))...)
	s.Advance(10 * time.Second)
	scene("result", ".why", "1 idle player went out")
	s.Advance(3 * time.Second)
	scene("eight", "h2", "Round 2")
	host("/pause", nil)
	scene("pause", "h2", "Paused")
	host("/resume", nil)
	s.PlayRound(m, 2, seats, "paper", "paper", "scissors", "scissors", "rock", "duck", "duck", "duck")
	scene("eight-result", "h2", "Rock and ducks")
	s.Advance(3 * time.Second)
	s.PlayRound(m, 3, seats, "paper", "paper", "rock", "rock")
	s.Advance(3 * time.Second)
	scene("duel", "h2", "the duel")
	s.PlayRound(m, 4, seats, "rock", "rock")
	scene("tie", "h2", "No winner yet")
	s.Advance(3 * time.Second)
	s.PlayRound(m, 5, seats, "paper", "rock")
	scene("podium", "h2", "wins!")
	screen.Size(1024, 768).LaysOut("podium-4by3", "").Size(1280, 720)

	// The next lobby has the room's table and a roll call, and its slides take turns by themselves.
	m.ID = apptest.Decode[struct{ Next string }](s.Post(m.API("/rematch"), m.Token, obj{"startingTime": "2027-01-08T18:00Z"})).Next
	host("/roll-call", nil)
	s.Post(m.API("/here"), seats[0].Token, nil).OK()
	scene("roll", "#here", "Here: 1 of 32")
	screen.Eval(`document.querySelectorAll("[data-slides] > *").forEach(slide => slide.dataset.seconds = 0)`)
	screen.See(".pond-table tbody tr:first-child", "1st")

	m, seats = newWidestDucks(s, 9, obj{"resultSeconds": 0})
	open(m)
	host("/start", nil)
	s.PlayRound(m, 1, seats, slices.Repeat([]string{"rock"}, 9)...)
	scene("recap", "h2", "Round 2")
	host("/finish", nil)
	screen.See("#decided", "The draw decided").Eval(`document.styleSheets[0].insertRule("#scene-draw {visibility: visible} ")`)
	screen.Eval(`document.styleSheets[0].insertRule("#scene-draw + #scene-finished {display: none}")`)
	scene("draw", "#scene-draw", "The draw decides")

	m, _ = newWidestDucks(s, 0, obj{})
	open(m)
	host("/cancel", nil)
	scene("cancelled", "h2", "cancelled")
}

func TestTheOptionsFitSmallPhonesUnderTheLongestNames(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": widestTitle})
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, widestName)
	s.Join(m, "Bob")
	s.Post(m.API("/start"), m.Token, nil).OK()
	ada.See("#headline", "Round 1").Size(320, 480).Fits("a small phone", ".option button")
	ada.Size(640, 300).Fits("a phone on its side", ".option button")
}
