package api_test

import (
	"net/http"
	"slices"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestReplayRoutes(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m, seats := s.PlayDisputedDucks()
	claim := apptest.Decode[struct{ Code string }](s.Post(m.API("/claim"), seats[1].Token, nil))
	lines := s.ReplayLines(m.API("/events"), m.Token)
	for i, line := range lines {
		if line.Version != i+1 {
			t.Fatalf("line %d has version %d", i+1, line.Version)
		}
	}
	if version := apptest.Decode[struct{ Version int }](s.Get(m.API(""), "")).Version; len(lines) != version || lines[0].Data["name"] != "Friday draw" {
		t.Errorf("%d lines for version %d begin with %+v", len(lines), version, lines[0])
	}
	if some := s.ReplayLines(m.API("/events?after=3&limit=2"), apptest.AdminToken); len(some) != 2 || some[0].Version != 4 {
		t.Errorf("after 3 come %+v", some)
	}
	s.Get(m.API("/replay"), m.Token).OK(`"phase":"finished"`)
	s.Get(m.API("/replay?version=6"), m.Token).OK(`"phase":"lobby"`, `"players":1,`, `"version":6,`)
	s.Get(m.API("/story?playerId="+seats[0].PlayerID), m.Token).OK(`"choice":"paper"`, `"afterMs":4200`, "changed to rock")
	s.ReplayEverything(m.ID, m.Token).OK("&lt;i&gt;Cy").Lacks("<i>Cy", m.Code, claim.Code, "example.com/redeem", m.Token, seats[0].Token)

	for _, query := range []string{"/replay?version=0", "/replay?version=999", "/replay?version=x", "/events?after=-1"} {
		s.Get(m.API(query), m.Token).Is(http.StatusBadRequest, `"field"`)
	}
	s.Get(m.API("/story?playerId=x"), m.Token).Is(http.StatusNotFound)
	other := s.NewMatch(obj{"name": "Another"})
	for _, path := range []string{m.API("/events"), m.API("/replay"), m.API("/story"), "/replay/" + m.ID, "/replay/" + m.ID + "?only=moment"} {
		s.Get(path, "").Is(http.StatusUnauthorized).Lacks("Ada")
		s.Get(path, other.Token).Is(http.StatusUnauthorized)
		s.Get(path, seats[0].Token).Is(http.StatusForbidden)
	}
	s.Get("/api/matches/democracy-1/events", m.Token).Is(http.StatusForbidden)
	for _, id := range []string{"accounts", "operator", "nothing"} {
		s.Get("/api/matches/"+id+"/events", apptest.AdminToken).Is(http.StatusNotFound, `"error"`)
	}
}

func TestReplayWithholdsAnOpenRound(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Running"})
	seats := s.Join(m, "Ada", "Bob")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, seats, "scissors")
	secret := []string{"chooses scissors", `"choice":"scissors"`, "&#34;choice&#34;", `"seed"`, "Scissors</a>"}
	s.ReplayEverything(m.ID, apptest.AdminToken).OK("stays secret until it closes").Lacks(secret...)
	s.Get("/replay/"+m.ID+"?search=ada", apptest.AdminToken).OK("Still secret").Lacks(secret...)
	s.PlayRound(m, 1, seats, "", "paper")
	all := s.ReplayEverything(m.ID, apptest.AdminToken)
	all.Body += s.Get("/replay/"+m.ID+"?search=ada", apptest.AdminToken).Body
	all.OK(secret...)
}

func TestReplayDrawsEveryStepOfAnUnrulyGame(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewJudgedUndercover()
	seats := s.Join(m, "Ada", "Bob", "Cy", "Di", "Ed", "Flo", "Gil", "Hal")
	host := func(route string, body obj) { s.Post(m.API(route), m.Token, body).OK() }
	host("/start", nil)
	speaker := apptest.Decode[struct{ Speaker string }](s.Get(m.API(""), "")).Speaker
	s.Post(m.API("/clue"), seats[slices.IndexFunc(seats, func(p apptest.Seat) bool { return p.PlayerID == speaker })].Token, obj{"round": 1, "text": "tall"}).OK()
	host("/strike", nil)
	host("/pause", nil)
	host("/resume", nil)
	s.Join(m, "Late")
	host("/remove", obj{"playerId": seats[7].PlayerID})
	host("/redeal", obj{"words": obj{"normal": "glacier", "undercover": "iceberg"}})
	for apptest.Decode[struct{ Phase string }](s.Get(m.API(""), "")).Phase != "voting" {
		host("/skip", obj{"turn": apptest.Decode[struct{ Turn int }](s.Get(m.API(""), "")).Turn})
	}
	s.Post(m.API("/vote"), seats[0].Token, obj{"round": 1, "target": seats[1].PlayerID}).OK()
	secrets := []string{"lighthouse", "watchtower", "glacier", "iceberg", "Ada votes for Bob", "is dealt the undercover word"}
	s.ReplayEverything(m.ID, m.Token).OK("The host strikes a clue", "The host deals again").Lacks(secrets...)
	host("/cancel", nil)
	s.ReplayEverything(m.ID, apptest.AdminToken).OK(secrets...).Lacks(">Dealing", "Tied again")
}

func TestAdminListsGames(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	mine := s.NewMatch(obj{"name": "Mine <b>"})
	theirs := s.NewMatch(obj{"name": "Theirs"})
	s.Post(mine.API("/cancel"), mine.Token, nil).OK()
	next := apptest.Decode[struct{ Next string }](s.Post(mine.API("/rematch"), mine.Token, nil)).Next
	cookies := "parlor_host_" + mine.ID + "=" + mine.Token + "; parlor_host_" + theirs.ID + "=" + theirs.ID + ".guess; parlor_host_x=y"
	s.Get("/admin", "", "Cookie", cookies).OK("Mine &lt;b&gt;", "/replay/"+mine.ID, "/replay/"+next).Lacks("Theirs", "All games", "democracy-1")
	s.Get("/admin?search=Theirs", "").OK("Host a game").Lacks("Theirs", "Mine")
	s.Get("/admin", apptest.AdminToken).OK("Theirs", "Mine", "/replay/democracy-1")

	s.Get("/api/matches", mine.Token).Is(http.StatusUnauthorized)
	s.Get("/api/matches?search="+theirs.Code, apptest.AdminToken).OK(`"name":"Theirs"`).Lacks("Mine")
	s.Get("/api/matches?game=chess", apptest.AdminToken).Is(http.StatusBadRequest, "game must be one of")
	page := apptest.Decode[struct{ Next string }](s.Get("/api/matches?limit=2", apptest.AdminToken).OK(next, theirs.ID).Lacks(mine.ID))
	s.Get("/api/matches?limit=2&cursor="+page.Next, apptest.AdminToken).OK(mine.ID, "democracy-1").Lacks(theirs.ID, `"next"`)
}
