package api_test

import (
	"fmt"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

func TestAStorySaysWhyInThePlayersWords(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	for want, choices := range map[string][]string{
		"Only two shapes were played, and scissors beat paper.": {"paper", "paper", "paper", "scissors"},
		"Scissors were the rarest.":                             {"scissors", "rock", "rock", "paper", "paper"},
		"Rock and paper were the rarest, and paper beats rock.": {"rock", "paper", "scissors", "scissors"},
		"Too many ducks: no shape had more players.":            {"duck", "rock"},
	} {
		m := s.NewMatch(obj{"name": "Draw"})
		seats := s.Join(m, []string{"Ada", "Bob", "Cy", "Di", "Ed"}[:len(choices)]...)
		s.Post(m.API("/start"), m.Token, nil).OK()
		s.PlayRound(m, 1, seats, choices...)
		s.Get(m.API("/story?playerId="+seats[0].PlayerID), m.Token).OK(`"verdict":"Out. `+want, `"cause"`, `"timing"`)
		s.Get("/replay/"+m.ID+"?search=Ada", m.Token).OK("Out. " + want)
	}
}

func TestAnExactSearchOpensItsStory(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	seats := s.Join(m, "José", "Josephine", "Agent 12")
	ticket := apptest.Decode[struct{ Links []struct{ URL string } }](s.Post("/api/newLink", m.Token, obj{"references": []string{"2"}, "uses": 1}))
	s.Join(apptest.Match{JoinAll: ticket.Links[0].URL}, "Holder")
	s.Post(m.API("/leave"), seats[0].Token, nil).OK()
	s.Get("/replay/"+m.ID+"?search=jose", m.Token).OK("José left the game").Lacks("removed José")
	s.Get("/replay/"+m.ID+"?search=2", m.Token).OK("Holder is still in the game")
	s.Get("/replay/"+m.ID+"?search=jos", m.Token).OK().Lacks(`id="story"`)
}

func TestAStoryListsEveryChangeOfMind(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	seats := s.Join(m, "Ada", "Bob")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, seats, "paper")
	s.PlayRound(m, 1, seats, "scissors")
	s.PlayRound(m, 1, seats, "rock", "paper")
	s.Get(m.API("/story?playerId="+seats[0].PlayerID), m.Token).OK("They chose paper, then scissors, but changed to rock")
}

func TestTheSlotNeverEndsWhileTheHostIsShownTime(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "finishWithinSeconds": 30, "cueRounds": true})
	seats := s.Join(m, "Ada", "Bob")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, seats, "rock", "rock")
	for left := 22; left > 0; left-- {
		s.Get("/control/"+m.ID, m.Token).OK(fmt.Sprintf("Rounds can open for another 0:%02d.", left))
		s.Advance(time.Second)
	}
	s.Get("/control/"+m.ID, m.Token).OK("The time slot ran out")
}

func TestEveryPageExplainsAWinByRemoval(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	seats := s.Join(m, "Ada", "Bob")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Post(m.API("/remove"), m.Token, obj{"playerId": seats[1].PlayerID}).OK()
	for _, path := range []string{"/control/" + m.ID, "/screen/" + m.ID, m.API("/events"), m.API("/story?playerId=" + seats[0].PlayerID)} {
		s.Get(path, m.Token).OK("last one left after a removal").Lacks("last one standing")
	}
}
