package api_test

import (
	"net/http"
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

func TestSecretsMustSuitTheWinners(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	for cause, prize := range map[string]obj{
		"would go to 2 winners": {"secret": "A"},
		"each of its 2 winners": {"secrets": []string{"A"}},
		"repeats a key":         {"secrets": []string{"A", " A"}},
		"an empty key":          {"secrets": []string{"A", " "}},
		"cannot be sent with":   {"secrets": []string{"A", "B"}, "shared": true},
	} {
		prize["name"] = "Game"
		s.Post(m.API("/prizes"), m.Token, obj{"prizes": obj{"2": prize}}).Is(http.StatusBadRequest, cause)
	}
}

func TestEachWinnerGetsAKeyAndTheHostKeepsTheRest(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	keys := []string{"KEY-ONE", "KEY-TWO", "KEY-THREE", "KEY-FOUR"}
	m := s.NewMatch(obj{"name": "Draw", "resultSeconds": 0, "prizes": obj{"2": obj{"name": "Game", "secrets": keys}}})
	seats := s.Join(m, "Ada", "Bo", "Cy")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, seats, "paper", "paper", "rock")
	s.PlayRound(m, 2, seats[:2], "paper", "rock")
	s.Post(m.API("/pass-prize"), m.Token, obj{"playerId": seats[0].PlayerID}).OK()
	s.Restart()
	s.Post(m.API("/claim"), seats[1].Token, nil).OK(`"secret":"KEY-TWO"`)
	s.Post(m.API("/claim"), seats[2].Token, nil).OK(`"secret":"KEY-ONE"`)
	s.Get("/control/"+m.ID, m.Token).OK(keys[2:]...).Lacks(keys[:2]...)

	next := s.Rematch(m)
	s.Restart()
	s.Get("/control/"+next.ID, m.Token).OK(keys[2:]...).Lacks(keys[:2]...)
	s.Get("/control/"+next.ID, apptest.AdminToken).OK().Lacks(keys...)
	s.Post(next.API("/prizes"), m.Token, obj{"prizes": obj{"1": obj{"name": "Game", "secrets": keys[2:3]}}}).OK()
	s.Post(next.API("/start"), m.Token, nil).OK()
	s.Post(next.API("/finish"), m.Token, nil).OK()
	s.Get("/control/"+next.ID, m.Token).OK(keys[3]).Lacks(keys[:3]...)
	s.ReplayEverything(m.ID, m.Token).Lacks(keys...)
	s.ReplayEverything(next.ID, m.Token).Lacks(keys...)
	s.RequireErasure(func() { s.Post(next.API("/erase"), m.Token, obj{"room": true}).OK() }, keys...)
	s.Verify()
}
