package browser_test

import (
	"fmt"
	"slices"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/templates/locale"
)

func TestFromTheMainPageToAFirstVoteAndItsPoints(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	others := s.RegisterVoters("Bob", "Cat")
	s.Post("/api/democracy/vote", others[0], obj{"shape": "rock"}).OK()
	ann := browser.NewPhone(t).Size(390, 664).Open(s.URL).See("main", "rock, paper or scissors").See("#teaser [value=rock]", "1 vote")
	ann.Inspect("home-ballot").Click("#teaser [value=rock]").See("h1", "Register").See("#vote-waits", "Your vote for rock")
	ann.SubmitLogin("Ann", apptest.VoterPassword).See("#voted", "Your vote is in").See("#votes-rock", "2 votes")

	s.PlayDay(others, "rock", "paper")
	ann.See("#spend-all", "all 5").Fits("the offer and the ballot", "#spend-all, .candidate, #cast").Inspect("democracy-spend-all")
	ann.Click("#spend-all").See("#earned .done", "Spent").See("#points", "0 points").See(".runner > b", "5").Inspect("democracy-spent-all")

	// A member's press is confirmed on Today, since a vote is final.
	ann.Open(s.URL).Click("#teaser [value=paper]").See("#uncounted", "Press Vote").Click("#cast").See("legend", "You voted for paper")
	for tab, pages := range [][]string{{"My days", "Ann"}, {"Statistics", "Data history"}, {"About Democracy", "Questions from the floor"}} {
		ann.Click(fmt.Sprintf(".ballot-tabs a:nth-child(%d)", tab+2)).See("h1", pages[0])
		ann.Click(".ballot-pages a:nth-child(2)").See("h1", pages[1])
	}
}

func TestAClassVotesOnTheProjector(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Ann", "Bartholomew Featherstonehaugh II", "Cat")
	if reply := s.Get("/democracy/screen", voters[0]); reply.Status != 303 {
		t.Errorf("a member gets the projector's page with %d", reply.Status)
	}
	screen := browser.NewPhone(t).Size(1280, 720).Open(s.URL + "/signin?token=" + apptest.AdminToken).Open(s.URL + "/democracy/admin")
	screen.Click("#to-screen").See(".hall-join", "/democracy").Inspect("democracy-screen-first")
	for i, shape := range []string{"rock", "rock", "paper"} {
		s.Post("/api/democracy/vote", voters[i], obj{"shape": shape}).OK()
	}
	screen.See("#votes-rock", "2 votes").Click("#close-day button").See(".hall-fight", "Rock blunted scissors").See("#called-it", "Ann")
	s.Post("/api/democracy/spend", voters[0], obj{"points": 5, "action": "boost"}).OK()
	screen.See(".runner > b", "5").Fits("the projector", ".hall > *, .candidate").Inspect("democracy-screen")

	var names []string
	for i := range 14 {
		names = append(names, fmt.Sprintf("colleague_%d", i))
	}
	s.PlayDay(append(s.RegisterVoters(names...), voters[0]), append(slices.Repeat([]string{"rock"}, 14), "paper")...)
	const allInSight = `document.getElementById("called-it").offsetHeight <= document.querySelector(".hall-callers").clientHeight + 1`
	screen.See("#called-it", "and 2 more").Wait(allInSight)
	screen.Fits("many who called it right", ".hall > *").Inspect("democracy-screen-callers")
	for _, language := range locale.All() {
		screen.Open(s.URL+"/democracy/screen?lang="+language.Tag).Fits("the projector in "+language.Tag, ".hall > *, .candidate")
	}
	screen.Size(1024, 768).Fits("a narrow projector", ".hall > *, .candidate")
}
