package api_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

func TestDemocracyDayThroughTheAPI(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Ann", "Bob", "Cat")
	live := s.Stream("/api/democracy/stream", "Authorization", "Bearer "+voters[0])
	s.Post("/api/democracy/vote", voters[0], obj{"shape": "rock"}).OK(`"vote":"rock"`)
	s.Post("/api/democracy/vote", voters[0], obj{"shape": "rock", "day": 1}).OK(`"votes":{"rock":1,`)
	s.Post("/api/democracy/vote", voters[0], obj{"shape": "paper"}).Is(http.StatusConflict, "final")
	s.Post("/api/democracy/vote", voters[1], obj{"shape": "lizard"}).Is(http.StatusBadRequest, "shape")
	s.Post("/api/democracy/vote", "", obj{"shape": "rock"}).Is(http.StatusUnauthorized)
	s.Post("/api/democracy/close-day", voters[0], obj{"day": 1}).Is(http.StatusUnauthorized)
	s.Post("/api/democracy/vote", voters[1], obj{"shape": "paper"}).OK()
	s.Post("/api/democracy/vote", voters[2], obj{"shape": "scissors"}).OK()
	if fr := live.Until(`"votes":{"rock":1,"paper":1,"scissors":1}`); strings.Contains(fr.Data, `"you"`) {
		t.Errorf("the stream is not the public view: %s", fr.Data)
	}
	s.Get("/api/democracy", apptest.AdminToken).OK().Lacks(`"you"`)

	s.Stop()
	s.Clock.Add(72 * time.Hour)
	s.Start()
	s.Advance(0)
	s.Get("/api/democracy", voters[0]).OK(`"day":4`, `"target":54`, `"points":2,"vote":null`, `"id":"firstVote"`)
	s.Post("/api/democracy/close-day", apptest.AdminToken, obj{"day": 3}).OK(`"day":4`)

	v := s.DemocracyView(voters[0])
	other := v.Teams[0].ID
	if other == v.You.Team {
		other = v.Teams[1].ID
	}
	s.Post("/api/democracy/spend", voters[0], obj{"points": 1, "action": "sabotage"}).Is(http.StatusConflict, "below 0")
	s.Post("/api/democracy/spend", voters[0], obj{"points": 1.5, "action": "boost"}).Is(http.StatusBadRequest, "points")
	s.Post("/api/democracy/switch", voters[0], obj{"team": other}).OK(`"team":"` + other + `","points":0`)
}

func TestRacingSpendsNeverOverdraw(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Ann")
	for range 3 {
		s.PlayDay(voters, "rock")
	}
	statuses := make([]int, 20)
	var racing sync.WaitGroup
	for i := range statuses {
		racing.Go(func() {
			r, _ := s.Try(http.MethodPost, "/api/democracy/spend", voters[0], obj{"points": 2, "action": "boost"})
			statuses[i] = r.Status
		})
	}
	racing.Wait()
	counts := map[int]int{}
	for _, status := range statuses {
		counts[status]++
	}
	v := s.DemocracyView(voters[0])
	if counts[http.StatusOK] != 1 || counts[http.StatusConflict] != 19 || v.You.Points != 1 || v.Teams[0].Score+v.Teams[1].Score != 2 {
		t.Errorf("statuses %v, balance %d, teams %v", counts, v.You.Points, v.Teams)
	}
}

func TestAWinningSpendHappensOnceAndTheStreamGoesOn(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Ann")
	for range 6 {
		s.PlayDay(voters, "rock")
	}
	s.Post("/api/democracy/vote", voters[0], obj{"shape": "paper"}).OK()
	before, live := s.DemocracyView(""), s.Stream("/api/democracy/stream")
	spend := func() apptest.Response {
		return s.Post("/api/democracy/spend", voters[0], obj{"points": 3, "action": "boost"}, "Idempotency-Key", "a-key-of-more-than-22-characters")
	}
	first := spend().OK(`"lastSeason"`)
	live.Until(`"season":2,"day":7`)
	s.Restart()
	if again := spend().OK(); again.Body != first.Body {
		t.Errorf("the repeat got %s", again.Body)
	}
	after := s.DemocracyView(voters[0])
	if after.Season != 2 || after.Version <= before.Version || after.Votes.Paper != 1 || after.You.Points != 0 || after.You.Record.Spent != 3 {
		t.Errorf("after the win: %+v, %+v", after, after.You)
	}
	s.Get("/democracy", voters[0]).OK("won season 1!", "You voted for paper")
}

func TestPersonalHistoryIsOnesOwnAndPaged(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Ann", "Bob")
	s.PlayDay(voters, "rock", "paper")
	s.Post("/api/democracy/spend", voters[0], obj{"points": 1, "action": "boost"}).OK()
	s.Get("/democracy/history", voters[0]).OK("Voted for rock", "Boosted your team by 1", "Citizen").Lacks("Voted for paper")
	s.Get("/democracy/history", voters[1]).OK("Voted for paper").Lacks("Voted for rock", "Boosted")
	s.Get("/democracy/history", "").Is(http.StatusSeeOther)

	s.Advance(70 * 24 * time.Hour)
	s.Get("/democracy/history", voters[0]).OK("until=12").Lacks("Voted for rock")
	s.Get("/democracy/history?until=12", voters[0]).OK("Voted for rock", "Boosted your team by 1").Lacks("until=")
	s.Get("/democracy/history", s.RegisterVoters("Newcomer")[0]).OK().Lacks("until=")
}
