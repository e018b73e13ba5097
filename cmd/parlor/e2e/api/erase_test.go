package api_test

import (
	"net/http"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestEraseAPersonAndThenTheRoom(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewJudgedUndercover()
	tickets := apptest.Decode[struct{ Links []struct{ URL string } }](s.Post("/api/newLink", m.Token, obj{"references": []string{"zelda@example.com", "quentin@example.com"}})).Links
	seats := append(s.Join(apptest.Match{JoinAll: tickets[0].URL}, "Zeldina"), s.Join(m, "Bartholomew", "Cyrille")...)
	s.PlayUndercoverWithNamedClues(m, seats)
	next := apptest.Match{ID: apptest.Decode[struct{ Next string }](s.Post(m.API("/rematch"), m.Token, nil)).Next}
	late := s.Join(apptest.Match{JoinAll: tickets[1].URL}, "Quentinus")[0]
	s.ReplayEverything(m.ID, m.Token).OK("Zeldina", "hint-of-Zeldina", "zelda@example.com")

	s.Post(m.API("/erase"), seats[0].Token, obj{"playerId": seats[0].PlayerID}).Is(http.StatusForbidden)
	s.Post(m.API("/erase"), m.Token, obj{"playerId": ""}).Is(http.StatusNotFound, "playerId")
	s.Post(m.API("/erase"), m.Token, obj{"room": true}).Is(http.StatusConflict, "latest game is still on")
	s.Post(next.API("/erase"), m.Token, nil).Is(http.StatusConflict, "still on")
	s.Get(m.API(""), "").OK("Den of spies", "Zeldina")

	s.RequireErasure(func() { s.Post(m.API("/erase"), m.Token, obj{"playerId": seats[0].PlayerID}).OK(m.ID, next.ID) }, "Zeldina", "zelda@example.com")
	// The latecomer was never in the first match, whose replay tells of their link all the same.
	s.RequireErasure(func() {
		s.Post(next.API("/erase"), apptest.AdminToken, obj{"playerId": late.PlayerID}).OK(next.ID).Lacks(m.ID)
	}, "Quentinus", "quentin@example.com")
	s.ReplayEverything(m.ID, m.Token).OK("Player 1 gives the clue (erased).", "hint-of-Cyrille", "The host erases").Lacks("Zeldina", "@example.com")
	s.ReplayEverything(next.ID, m.Token).OK("The admin erases").Lacks("Zeldina", "Quentinus", "@example.com")

	s.Post(next.API("/cancel"), m.Token, nil).OK()
	rest := []string{"Den of spies", "Bring biscuits", "Bartholomew", "hint-of-Cyrille", "lighthouse", "watchtower"}
	eraseRoom := func() { s.Post(m.API("/erase"), m.Token, obj{"room": true}).OK(m.ID, next.ID) }
	s.RequireErasure(eraseRoom, rest...)
	eraseRoom()
	s.Restart()
	s.ReplayEverything(m.ID, m.Token).OK("Erased game", "Player 2 votes for Player 1.").Lacks(rest...)
	s.Verify()
}

func TestRetentionErasesOldMatches(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) { o.RetentionDays = 2 })
	old, _ := s.PlayDisputedDucks()
	s.Advance(25 * time.Hour)
	recent := s.NewMatch(obj{"name": "Yesterday's game"})
	s.Post(recent.API("/cancel"), recent.Token, nil).OK()
	s.Advance(24 * time.Hour)
	s.RequireErasure(s.Restart, "Friday draw", "Adam", "Laptop", "example.com/redeem")
	s.ReplayEverything(old.ID, old.Token).OK("The server erases the game’s names and texts.", "Player 2 is the last one standing")
	s.Get(recent.API(""), recent.Token).OK("Yesterday")
}
