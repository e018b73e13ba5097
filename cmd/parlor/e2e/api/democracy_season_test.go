package api_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/democracy"
)

// winInMidDay has Ann and Bob earn 12 points each, and Ann win season 1 with 6
// of hers at 17:00 on day 13. It returns the season as it was won.
func winInMidDay(s *apptest.Server) (voters []string, won democracy.Victory) {
	s.T.Helper()
	voters = s.RegisterVoters("Ann", "Bob")
	for range 12 {
		s.PlayDay(voters, "rock", "rock")
	}
	s.Advance(5 * time.Hour)
	s.Post("/api/democracy/spend", voters[0], obj{"points": 6, "action": "boost"}).OK()
	return voters, *s.DemocracyView("").LastSeason
}

func TestASeasonsEndIsToldUntilItIsAcknowledged(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters, won := winInMidDay(s)
	ann, bob := voters[0], voters[1]
	headline := "The <bdi>" + won.Winners().Name + "</bdi> won season 1"
	s.Get("/democracy", "").OK(headline, "It ended 6 to 0.")
	s.Get("/democracy/history", bob).OK(headline+", 6 to 0.", "You lost 12 unspent points.")

	s.Advance(48 * time.Hour)
	s.Restart()
	s.Get("/democracy", "").OK().Lacks(headline)
	s.Get("/democracy", s.RegisterVoters("Newcomer")[0]).OK().Lacks(headline)
	s.Get("/democracy", ann).OK(headline, "You were on the winning team.", "You lost 6 unspent points.")
	for _, path := range []string{"/democracy", "/democracy/profile", "/democracy/history"} {
		s.Get(path, bob).OK(headline, "You were with the <bdi>"+won.Losers().Name, "You lost 12 unspent points.")
	}
	s.Post("/api/democracy/acknowledge", ann, obj{"season": 1}).OK(`"acknowledged":1`)
	s.Get("/democracy", ann).OK().Lacks(headline)
	s.Get("/democracy/history", ann).OK(headline)
	s.Get("/api/account/data", bob).OK(`"lost": 12`)

	// Bob stays away for a whole second season, and still learns where his points went.
	for v := s.DemocracyView(ann); v.You.Points < v.Target; v = s.DemocracyView(ann) {
		s.PlayDay(voters, "rock")
	}
	s.Post("/api/democracy/spend", ann, obj{"points": s.DemocracyView("").Target, "action": "boost"}).OK()
	s.Get("/democracy", bob).OK("won season 2!", "You had no points left to lose.", "won season 1.", "You lost 12 unspent points.")
	s.Verify()
}

func TestDataAndReplayAroundAWinInMidDay(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	_, won := winInMidDay(s)
	now := s.DemocracyView("").Teams
	check := func() {
		t.Helper()
		s.WaitForStats()
		page := s.Get("/democracy/data", "").OK(
			fmt.Sprintf("Season 1. Scores are <bdi>%s</bdi> : <bdi>%s</bdi>.", won.Teams[0].Name, won.Teams[1].Name),
			fmt.Sprintf("Season 2. Scores are <bdi>%s</bdi> : <bdi>%s</bdi>.", now[0].Name, now[1].Name),
		).Body
		_, seasons, _ := strings.Cut(strings.Join(strings.Fields(page), " "), `class="list seasons"`)
		second, first, _ := strings.Cut(seasons, ">Season 1<")
		if !strings.Contains(second, "Running") || strings.Contains(first, "Running") ||
			!strings.Contains(first, won.Winners().Name+`</bdi> <span class="badge good">Won</span> <b>6</b>`) {
			t.Errorf("the seasons are listed as %.900s", seasons)
		}
	}
	check()
	s.Get("/democracy/data", "").OK("The \u2068" + won.Winners().Name + "\u2069 won on day 13.")
	_, race, _ := strings.Cut(s.Get("/replay/democracy-1", apptest.AdminToken).OK().Body, "and at the win.")
	if want := fmt.Sprintf(">13</th><td>%d</td><td>%d</td>", won.Teams[0].Score, won.Teams[1].Score); !strings.Contains(race, want) {
		t.Errorf("the replay's race lacks %s: %.4000s", want, race)
	}
	s.Advance(7 * time.Hour)
	check()
}

func TestMembersSeeThePeopleButNoOpenVote(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Annabel", "Bobbie", "<Cat>")
	s.PlayDay(voters, "rock", "rock", "paper")
	s.Post("/api/democracy/spend", voters[0], obj{"points": 4, "action": "boost"}).OK()
	s.Restart()
	before := s.Get("/api/democracy/people", voters[2]).OK(`{"username":"Annabel","boosted":4,"sabotaged":0}`)
	called := apptest.Decode[struct {
		CalledIt struct{ Members []struct{ Username string } }
	}](before).CalledIt.Members
	if fmt.Sprint(called) != "[{Annabel} {Bobbie}]" {
		t.Errorf("%v called it right", called)
	}
	s.Post("/api/democracy/vote", voters[1], obj{"shape": "scissors"}).OK()
	s.Get("/api/democracy/people", apptest.AdminToken).OK(before.Body)
	s.Get("/api/democracy/people", "").Is(http.StatusUnauthorized)
	s.Get("/democracy", "").OK().Lacks("Annabel", "Bobbie", "Cat&gt;")
	s.Get("/democracy", voters[1]).OK("Annabel", "Boosted 4", "&lt;Cat&gt;", "<span>✊\n🟩</span>").Lacks("✌")

	s.Post("/api/account/delete", voters[0], obj{"password": apptest.VoterPassword}).OK()
	s.Get("/democracy", voters[1]).OK().Lacks("Annabel")
}

func TestTheOperatorListsRenamesAndRemovesMembers(t *testing.T) {
	t.Parallel()
	s, admin := apptest.NewServer(t), apptest.AdminToken
	voters := s.RegisterVoters("Rudeness99", "José", "Josie")
	next := apptest.Decode[struct{ Next string }](s.Get("/api/accounts?q=JOS&limit=1", admin).OK("José", `"total":2`).Lacks("Josie")).Next
	s.Get("/api/accounts?q=JOS&limit=1&cursor="+next, admin).OK("Josie").Lacks("José", "next")
	s.Get("/api/accounts?q=jose", admin).OK("José", `"total":1`)
	s.Get("/api/accounts?limit=201", admin).Is(http.StatusBadRequest, "limit")

	s.PlayDay(voters, "rock")
	s.Post("/api/accounts/rename", admin, obj{"username": "rudeness99", "to": "josie"}).Is(http.StatusConflict, "taken")
	s.Post("/api/accounts/rename", admin, obj{"username": "rudeness99", "to": "Kindness99"}).OK()
	s.WaitForStats()
	s.Get("/democracy/statistics", "").OK("Kindness99").Lacks("Rudeness99")
	s.LogInAs("Kindness99", apptest.VoterPassword).OK()

	s.Post("/api/accounts/remove", admin, obj{"username": nil}).Is(http.StatusNotFound)
	s.RequireErasure(func() { s.Post("/api/accounts/remove", admin, obj{"username": "kindness99"}).OK() }, "Rudeness99", "Kindness99")
	s.Restart()
	s.Get("/api/account", voters[0]).Is(http.StatusUnauthorized)
	if v := s.DemocracyView(""); v.Teams[0].Members+v.Teams[1].Members != 2 {
		t.Errorf("the teams are %v", v.Teams)
	}
	s.Verify()
}
