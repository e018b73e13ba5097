package api_test

import (
	"strconv"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

func TestASlotOutlastsARestartAndEndsInTheDraw(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "finishWithinSeconds": 15, "prizes": obj{"2": obj{"name": "Game", "secret": "KEY-12345", "shared": true}}})
	seats := s.Join(m, "Ada", "Bob")
	s.Get("/control/"+m.ID, apptest.AdminToken).OK().Lacks("KEY-12345")
	s.Post(m.API("/finish"), m.Token, nil).Is(409, "not started")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Post(m.API("/next"), m.Token, obj{"round": 2}).Is(409, "by themselves")
	s.Stop()
	s.Clock.Add(time.Hour)
	s.Start()
	s.Advance(0)
	s.Get(m.API(""), "").OK(`"thisRoundSeconds":5`, `"remainingMs":5000`)
	s.Advance(5 * time.Second)
	s.Advance(3 * time.Second)
	s.Get(m.API(""), "").OK(`"decidedBy":"draw"`, `"outOfTime":true`)
	s.Post(m.API("/claim"), seats[1].Token, nil).OK(`"secret":"KEY-12345"`)
	s.Get(m.API("/events"), m.Token).OK("The time slot runs out").Lacks("KEY-12345")
	s.WaitForStats()
	s.Post("/api/stats/sql", apptest.AdminToken, obj{"sql": "select decided_by, out_of_time, finish_within_seconds from matches"}).OK(`["draw",1,15]`)
	s.Post(m.API("/erase"), m.Token, obj{}).OK()
	if found := apptest.TextsOnDisk(t, s.Options.Data, "KEY-12345"); len(found) > 0 {
		t.Errorf("the secret is still in %v", found)
	}
}

func TestDucksPagesSayWhyAGamePausedAndHowItEnded(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	seats := s.Join(m, "Ada", "Bob", "Cy")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, seats, "rock", "rock", "scissors")
	s.Post(m.API("/pause"), m.Token, nil).OK()
	s.Get("/control/"+m.ID, m.Token).OK("<b>2</b> alive.").Lacks("have chosen", "nobody chose")
	s.Post(m.API("/resume"), m.Token, nil).OK()
	for range 3 {
		s.Advance(10 * time.Second)
		s.Advance(3 * time.Second)
	}
	s.Get("/control/"+m.ID, m.Token).OK("paused by itself", "Nobody chose for three rounds")
	s.Post(m.API("/remove"), m.Token, obj{"playerId": seats[1].PlayerID}).OK()
	s.Get("/screen/"+m.ID, m.Token).OK("The last one left after a removal.").Lacks("scissors")
	s.WaitForStats()
	s.Post("/api/stats/sql", apptest.AdminToken, obj{"sql": "select decided_by from matches"}).OK(`["removal"]`)
}

func TestTheHostSeesAllTwentyPrizesToChangeThem(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	prizes := obj{}
	for rank := 1; rank <= 20; rank++ {
		prizes[strconv.Itoa(rank)] = obj{"name": "Mug " + strconv.Itoa(rank), "link": "https://example.com/" + strconv.Itoa(rank)}
	}
	m := s.NewMatch(obj{"name": "Draw", "prizes": prizes})
	s.Get("/control/"+m.ID, m.Token).OK(`value="Mug 1"`, `value="Mug 20"`, `value="https://example.com/20"`).Lacks("More prizes")
}

func TestNullDeletesNoPrize(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "prizes": obj{"1": obj{"name": "Mug"}}})
	s.Post(m.API("/prizes"), m.Token, `{"prizes": null}`).Is(400, "is null")
	s.Get(m.API(""), "").OK("Mug")
	s.Post(m.API("/prizes"), m.Token, `{}`).OK()
	s.Get(m.API(""), "").OK().Lacks("Mug")
}
