package api_test

import (
	"net/http"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

func TestNullNeverWidensACommand(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday"})
	s.Post(m.API("/names"), m.Token, obj{"denyList": []string{"goose"}}).OK()
	for route, field := range map[string]string{"/lock": "locked", "/names": "denyList", "/links": "reference"} {
		s.Post(m.API(route), m.Token, obj{field: nil}).Is(http.StatusBadRequest, field+" is null")
	}
	s.Post(m.API("/links"), m.Token, obj{"references": nil}).Is(http.StatusBadRequest, "references is null")
	s.Get(m.API(""), m.Token).OK("goose", `"links":1`).Lacks("locked")
	s.Post(m.API("/links"), m.Token, obj{"count": 2, "reference": nil}).OK()

	s.Post(m.API("/cancel"), m.Token, nil).OK()
	s.Post(m.API("/erase"), m.Token, obj{"playerId": nil}).Is(http.StatusBadRequest, "playerId is null")
	s.Post(m.API("/erase"), m.Token, obj{"playerId": nil, "room": true}).Is(http.StatusBadRequest, "playerId is null")
	s.Post(m.API("/erase"), m.Token, obj{"playerId": 7}).Is(http.StatusBadRequest, "playerId must be a string")
	s.Post(m.API("/erase"), m.Token, obj(nil)).Is(http.StatusBadRequest, "must be a JSON object")
	s.Get(m.API(""), "").OK("Friday")
}

func TestMendingALobby(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday"})
	seats := s.Join(m, "Adda", "Mother Goose", "Cy")
	s.Post(m.API("/rename"), seats[0].Token, obj{"name": "Ada"}).OK()
	s.Post(m.API("/rename"), seats[0].Token, obj{"playerId": seats[2].PlayerID, "name": "Fool"}).Is(http.StatusForbidden)
	rules := obj{"denyList": []string{"goose"}, "wholeWords": true}
	s.Post(m.API("/names/preview"), m.Token, rules).OK(`"renamed":1`, "Mother Goose")
	s.Post(m.API("/names"), m.Token, rules).OK(`"renamed":1`)
	s.Post(m.API("/leave"), seats[2].Token, nil).OK()
	s.Post(m.API("/remove"), m.Token, obj{"playerId": seats[0].PlayerID}).OK()
	s.Post(m.API("/restore"), m.Token, obj{"playerId": seats[0].PlayerID}).OK()
	s.Get("/control/"+m.ID, m.Token).OK("Without further activity", "2 players in the lobby")

	s.Post(m.API("/practice"), m.Token, nil).OK()
	s.Get(m.JoinAll, "").OK("Join game").Lacks("has started")
	s.Get("/control/"+m.ID, m.Token).OK("A practice round is on", "Start now").Lacks(`id="pause"`)
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 2, seats[:2], "paper", "rock")
	s.Restart()
	s.ReplayEverything(m.ID, m.Token).OK("Ada changes their own name.", "Cy leaves the game.", "The host gives Ada their seat back.", "Ada is the last")
	s.WaitForStats()
	s.Verify()
}

func TestAReissuedTicketIsErasedWithItsHolder(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday"})
	link := func(body obj) string {
		return apptest.Decode[struct{ Links []struct{ URL string } }](s.Post(m.API("/links"), m.Token, body)).Links[0].URL
	}
	lost := link(obj{"reference": "zelda@example.com"})
	fresh := link(obj{"reference": "zelda@example.com", "reissue": true})
	s.Post(m.API("/links"), m.Token, obj{"reissue": true}).Is(http.StatusBadRequest, "reference")
	s.Post(lost, "", obj{"name": "Thief"}).Is(http.StatusGone, "revoked")
	link(obj{"count": 10})
	s.Get("/control/"+m.ID+"?link=ZELDA", m.Token).OK(fresh, "Reissue", "apostrophe")
	zelda := s.Join(apptest.Match{JoinAll: fresh}, "Zeldina")[0]
	s.RequireErasure(func() { s.Post(m.API("/erase"), m.Token, obj{"playerId": zelda.PlayerID}).OK() }, "zelda@example.com")
}

func TestTheHostIsToldWhy(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday"})
	s.Post(m.API("/postpone"), m.Token, obj{"startingTime": "2001-01-01T10:00", "timeZone": "Asia/Tokyo"}).
		Is(http.StatusBadRequest, s.App.Engine.Now().UTC().Add(9*time.Hour).Format("2006-01-02 15:04")+" in Asia/Tokyo")
	s.Join(m, "Ada", "Bo")
	s.Post(m.API("/start"), m.Token, nil).OK()
	for range 6 {
		s.Advance(10 * time.Second)
	}
	s.Get("/control/"+m.ID, m.Token).OK("paused by itself")
}

func TestSwitchingTheBuiltInListKeepsTheDenyList(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	s.Post(m.API("/names"), m.Token, obj{"denyList": []string{"goose"}, "wholeWords": true}).OK()
	s.Post(m.API("/names"), m.Token, obj{"cleanNames": true}).OK()
	s.Get(m.API(""), m.Token).OK(`"denyList":["goose"]`, `"wholeWords":true`, `"cleanNames":true`)
}
