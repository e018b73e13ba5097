package api_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

func TestPrizesOutlastAnIdleLobbyAndACancellation(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	bare := s.NewMatch(obj{"name": "Bare"})
	m := s.NewMatch(obj{"name": "Prized", "prizes": obj{"1": obj{"name": "Laptop"}}})
	s.Advance(364 * 24 * time.Hour)
	s.Restart()
	s.Get(bare.API(""), bare.Token).OK(`"reason":"abandoned"`)
	s.Get(m.API(""), m.Token).OK(`"phase":"lobby"`)
	s.Advance(24 * time.Hour)
	s.Get(m.API(""), m.Token).OK(`"reason":"abandoned"`)
	s.Get("/control/"+m.ID, m.Token).OK("code and prizes")
	s.Get(s.Rematch(m).API(""), m.Token).OK("Laptop")
	s.Verify()
}

func TestTheDrawDecidesAMatchWithPrizesAfterAnIdleDay(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Prized", "prizes": obj{"1": obj{"name": "Laptop"}}})
	s.Join(m, "Ada", "Bo")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Post(m.API("/pause"), m.Token, nil).OK()
	s.Advance(23 * time.Hour)
	s.Post(m.API("/resume"), m.Token, nil).OK()
	s.Advance(23 * time.Hour)
	s.Restart() // Neither this nor the rounds that time out are activity.
	s.Get(m.API(""), m.Token).OK().Lacks(`"phase":"finished"`, `"phase":"cancelled"`)
	s.Advance(time.Hour)
	s.Get(m.API(""), m.Token).OK(`"decidedBy":"draw"`).Lacks(`"outOfTime":true`)
	s.ReplayEverything(m.ID, m.Token).OK("Nobody has played for a day")

	// The room has now finished a real match, which a cancellation does not undo.
	next := s.Rematch(m)
	s.Post(next.API("/cancel"), m.Token, nil).OK()
	last := s.Rematch(next)
	s.Advance(30 * 24 * time.Hour)
	s.Get(last.API(""), m.Token).OK(`"phase":"lobby"`).Lacks("Laptop")
	s.Verify()
}

func TestANewRoomDisplacesTheCookieOfAnEndedOne(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	var rooms []apptest.Match
	var cookies []string
	for range 16 {
		m := s.NewMatch(obj{"name": "Earlier"})
		rooms = append(rooms, m)
		cookies = append(cookies, "parlor_host_"+m.ID+"="+m.Token)
		s.Advance(time.Second)
	}
	newest := s.NewMatch(obj{"name": "Seventeenth"})
	requireDropped := func(want apptest.Match) {
		t.Helper()
		reply := s.Get("/control/"+newest.ID+"?token="+newest.Token, "", "Cookie", strings.Join(cookies, "; ")).Is(http.StatusSeeOther)
		set := reply.Header.Values("Set-Cookie")
		if len(set) != 2 || !strings.HasPrefix(set[1], "parlor_host_"+want.ID+"=;") {
			t.Errorf("the cookies are %q, want that of %s dropped", set, want.ID)
		}
	}
	requireDropped(rooms[0])
	for _, m := range rooms[1:] {
		s.Post(m.API("/cancel"), m.Token, nil).OK()
	}
	s.Rematch(rooms[1])
	requireDropped(rooms[2])
}

func TestOnlyTheHostIsHandedTheControlLink(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	for game, page := range map[string]string{"ducks": "/control/", "undercover": "/play/"} {
		m := s.NewMatch(obj{"name": "Friday", "game": game})
		s.Get(page+m.ID, m.Token).OK(`id="save-link"`, `href="`+m.Control+`"`)
		s.Get(page+m.ID, apptest.AdminToken).OK().Lacks(`id="save-link"`)
		s.Get("/play/"+m.ID, s.Join(m, "Ada")[0].Token).OK().Lacks(`id="save-link"`)
	}
}

func TestResultsTurnPrivateAfterAnHour(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m, _ := s.PlayDisputedDucks()
	s.Get(m.API(""), "").OK("Friday draw")
	s.Advance(time.Hour)
	s.Get(m.API(""), "").OK().Lacks("Friday draw")
	s.Get(m.API(""), m.Token).OK("Friday draw")
	s.Options.PublicResults = true
	s.Restart()
	s.Get(m.API(""), "").OK("Friday draw")
}
