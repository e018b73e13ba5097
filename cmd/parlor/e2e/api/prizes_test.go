package api_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

func TestARehearsalGivesNoPrizeAway(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	prize := obj{"name": "Game", "link": "https://example.com/real", "secret": "REAL-KEY"}
	m := s.NewMatch(obj{"name": "Draw", "prizes": obj{"1": prize}})
	ada := s.Join(m, "Ada")[0]
	s.Post(m.API("/bots"), m.Token, obj{"count": 1}).OK()
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Post(m.API("/remove"), m.Token, obj{"bots": true}).OK()
	s.Post(m.API("/claim"), ada.Token, nil).OK(`"name":"Game"`).Lacks("REAL-KEY", "example.com/real")
	s.Get("/play/"+m.ID, ada.Token).OK().Lacks("REAL-KEY", "example.com/real")
	s.Get("/screen/"+m.ID, "").OK("Rehearsal")

	next := s.Rematch(m)
	bo := s.Join(m, "Bo")[0]
	s.Post(next.API("/start"), m.Token, nil).OK()
	s.PlayRound(next, 1, []apptest.Seat{ada, bo}, "rock", "paper")
	s.Post(next.API("/claim"), bo.Token, nil).OK("REAL-KEY", "example.com/real")
	s.Post(m.API("/claim"), ada.Token, nil).OK().Lacks("REAL-KEY")
}

func TestTheStartingTimeSendsTheBotsAway(t *testing.T) {
	t.Parallel()
	for _, game := range []string{"ducks", "undercover"} {
		s := apptest.NewServer(t)
		start := s.Clock.Now().Add(time.Minute)
		full := s.NewMatch(obj{"name": "Full", "game": game, "startingTime": start})
		thin := s.NewMatch(obj{"name": "Thin", "game": game, "startingTime": start})
		s.Join(full, "Ada", "Bo", "Cy")
		s.Join(thin, "Ada")
		for _, m := range []apptest.Match{full, thin} {
			s.Post(m.API("/bots"), m.Token, obj{"count": 4}).OK()
		}
		s.Advance(time.Minute)
		s.Get(full.API(""), "").OK(`"players":3`).Lacks(`"phase":"lobby"`, "rehearsal")
		s.Get(thin.API(""), "").OK(`"players":1`, `"phase":"lobby"`)
		s.Get(full.API("/events"), full.Token).OK("the bots leave")
		s.Verify()
	}
}
