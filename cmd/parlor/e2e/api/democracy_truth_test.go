package api_test

import (
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

// between is the part of a page from one text to the next of another.
func between(page, from, to string) string {
	_, rest, _ := strings.Cut(page, from)
	part, _, _ := strings.Cut(rest, to)
	return part
}

func TestASeasonWonAtACloseHasOneLastDay(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	ann := s.RegisterVoters("Ann")
	for range 5 {
		s.PlayDay(ann, "rock")
	}
	s.Post("/api/democracy/spend", ann[0], obj{"points": 4, "action": "boost"}).OK()
	s.PlayDay(ann, "rock")
	for _, span := range []string{"day 7, target", "days 7 to 8"} {
		s.WaitForStats()
		s.Get("/democracy/data", "").OK("days 1 to 6", span)
		diary := s.Get("/democracy/history", ann[0]).OK().Body
		if !strings.Contains(between(diary, `id="diary-6"`, "</li>"), "won season 1") || strings.Count(diary, "won season 1") != 1 {
			t.Errorf("the win is not on day 6 alone: %s", diary)
		}
		s.PlayDay(ann, "rock")
	}
	s.Get("/api/account/data", ann[0]).OK(`"lastDay": 6`)
}

func TestBoardsCountTodaysSpending(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Annabel", "Bobbie", "Cat")
	s.PlayDay(voters, "rock", "rock", "paper")
	s.WaitForStats()
	s.Get("/democracy/statistics", "").OK().Lacks("Big spenders")
	s.Post("/api/democracy/spend", voters[1], obj{"points": 4, "action": "boost"}).OK()
	page := s.Get("/democracy/statistics", "").OK().Body
	for _, board := range []string{"Big spenders", "Most decorated"} {
		if !strings.Contains(between(page, board, "</table>"), `<td>1</td><th scope="row"><bdi>Bobbie`) {
			t.Errorf("Bobbie does not lead %s", board)
		}
	}
}

func TestANewcomersWeekBeginsWhenTheyJoined(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	for range 3 {
		s.PlayDay(nil)
	}
	ann := s.RegisterVoters("Ann")
	s.PlayDay(nil)
	s.PlayDay(ann, "rock")
	s.Get("/democracy", ann[0]).OK("days 4 to 5", "<span>➖✊\n⬜🟥</span>")
}

func TestDemocracyOffersOnlyWhatCanBeDone(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	ann := s.RegisterVoters("Ann", "Bob")
	s.Get("/democracy/data", ann[0]).OK("Cast today’s vote")
	s.Post("/api/democracy/vote", ann[0], obj{"shape": "rock"}).OK()
	s.Get("/democracy/data", ann[0]).OK().Lacks("Cast today’s vote")
	s.PlayDay(ann, "rock", "rock")
	canSabotage := func(token string) bool {
		return !strings.Contains(between(s.Get("/democracy", token).OK().Body, `id="sabotage"`, ">"), "disabled")
	}
	s.Post("/api/democracy/spend", ann[0], obj{"points": 1, "action": "boost"}).OK()
	s.PlayDay(ann, "rock", "rock")
	if canSabotage(ann[0]) || !canSabotage(ann[1]) {
		t.Error("Sabotage must be offered against a score of 1, and not against a score of 0")
	}

	s.Get("/democracy/screen", apptest.AdminToken).OK().Lacks("members only")
	members := apptest.NewServer(t, func(o *app.Options) { o.Democracy = "members" })
	members.Get("/democracy/screen", apptest.AdminToken).OK("members only")
}

func TestTheBallotsForecastCountsTheReadersVote(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Ann", "Bob", "Cyd", "Dan")
	for i, shape := range []string{"rock", "paper", "scissors"} {
		s.Post("/api/democracy/vote", voters[i], obj{"shape": shape}).OK()
	}
	s.Get("/democracy", voters[0]).OK(`"forecast-rock">would earn 2<`)
	s.Get("/democracy", voters[3]).OK(`"forecast-rock">would earn 1<`)
	s.Post("/api/democracy/vote", voters[3], obj{"shape": "rock"}).OK()
	s.Get("/democracy", voters[3]).OK(`"forecast-rock">would earn 1<`)
}

func TestOnePointIsNotCalledAll(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Ann", "Bob", "Cyd")
	s.PlayDay(voters, "rock", "paper", "scissors")
	s.Get("/democracy", voters[0]).OK(">Boost my team with all 2<")
	s.Post("/api/democracy/spend", voters[0], obj{"points": 1, "action": "boost"}).OK()
	s.Get("/democracy", voters[0]).OK(`id="spend-all" name="action" value="boost">Boost my team<`)
}
