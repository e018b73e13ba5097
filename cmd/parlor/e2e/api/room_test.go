package api_test

import (
	"net/http"
	"regexp"
	"strconv"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

var commitCount = regexp.MustCompile(`parlor_commit_seconds_count (\d+)`)

func commitsOf(s *apptest.Server) int {
	s.T.Helper()
	count, err := strconv.Atoi(commitCount.FindStringSubmatch(s.Get(s.App.MetricsURL+"/metrics", "").OK().Body)[1])
	if err != nil {
		s.T.Fatal(err)
	}
	return count
}

// A kill leaves nothing half done if there is only one commit to lose.
func TestACommandAboutARoomIsOneCommit(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) { o.MetricsAddr = "127.0.0.1:0" })
	m := guestMatch(s)
	ada := joinBy(s, m.JoinAll, "", obj{"reference": "BADGE-ONE", "name": "Ada Quillfeather"})
	joinBy(s, m.JoinAll, "", obj{"reference": "BADGE-TWO", "name": "Bo Marblewick"})
	joinBy(s, m.JoinAll, "", obj{"reference": "BADGE-THREE", "name": "Cy Thistledown"})
	crew := s.NewCrew(m, "moderator")
	latest := rematchOf(s, rematchOf(s, m))
	once := func(route string, body obj) {
		t.Helper()
		before := commitsOf(s)
		s.Post(m.API(route), apptest.AdminToken, body).OK()
		if took := commitsOf(s) - before; took != 1 {
			t.Errorf("%s %v takes %d commits", route, body, took)
		}
	}
	once("/rename", obj{"playerId": ada.PlayerID, "name": "Adele"})
	once("/recover", obj{"code": ada.RecoveryCode})
	once("/crew/revoke", obj{"id": crew.ID})
	once("/guests/free", obj{"reference": "BADGE-TWO"})
	once("/guests/erase", obj{"reference": "BADGE-THREE"})
	once("/erase", obj{"playerId": ada.PlayerID})
	once("/rotate-token", nil)
	s.Post(latest.API("/cancel"), apptest.AdminToken, nil).OK()
	once("/erase", obj{"room": true})
	s.Verify()
}

func TestARoomsRoutesTakeAnEarlierMatchAndDoNotLoadIt(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	seats := s.Join(m, "Ada", "Bo", "Cy")
	next := rematchOf(s, m)
	s.RewriteFirstEvent(m.ID, "'{'") // Whatever loads the match now fails.
	if r, err := s.Try(http.MethodGet, m.API(""), "", nil); err != nil || r.Status < http.StatusInternalServerError {
		t.Fatalf("the damaged match answers %d, %v", r.Status, err)
	}

	asHost := func(route string, body any) apptest.Response {
		t.Helper()
		return s.Post(m.API(route), m.Token, body).OK()
	}
	ada := obj{"playerId": seats[0].PlayerID}
	link := apptest.Decode[madeLinks](asHost("/links", nil)).Links[0]
	s.Post("/api/newLink", m.Token, nil).OK()
	joinBy(s, link.URL, "", obj{"name": "Di"})
	asHost("/revoke", obj{"linkId": link.ID})
	asHost("/replace-code", nil)
	asHost("/guests/preview", guestExport)
	asHost("/guests?reference=Badge", guestExport)
	asHost("/guests/free", obj{"reference": "BADGE-ONE"})
	asHost("/guests/erase", obj{"reference": "BADGE-TWO"}).OK(m.ID, next.ID)
	asHost("/entry", obj{"mode": "guests"})
	asHost("/lock", nil)
	asHost("/names/preview", obj{"denyList": []string{"Bo"}}).OK(`"renamed":1`)
	asHost("/names", obj{"denyList": []string{"Bo"}}).OK(`"renamed":1`)
	asHost("/rename", obj{"playerId": seats[0].PlayerID, "name": "Adele"})
	asHost("/remove", ada)
	asHost("/restore", ada)
	asHost("/bots", obj{"count": 2})
	asHost("/crew/revoke", obj{"id": s.NewCrew(m, "stage").ID})
	asHost("/branding", obj{"sponsor": "Example"}).OK("Example")
	asHost("/logo", string(apptest.Logo())).OK("/logo/" + next.ID)
	asHost("/logo/remove", nil)
	asHost("/language", obj{"language": "de"})
	asHost("/erase", ada).OK(m.ID, next.ID)
	s.Post(m.API("/leave"), seats[1].Token, nil).OK()
	s.Post(m.API("/recover"), "", obj{"code": seats[2].RecoveryCode}).OK(`"matchId":"` + m.ID)
	for _, route := range []string{"/links", "/links.csv", "/guests", "/crew", "/webhooks"} {
		s.Get(m.API(route), m.Token).OK()
	}
	s.Get("/admin", "", "Cookie", "parlor_host_"+m.ID+"="+m.Token).OK("/replay/"+m.ID, "/replay/"+next.ID)
	asHost("/rotate-token", nil)
	s.Get(next.API(""), "").OK(`"players":5`, `"bots":2`, `"locked":true`, `"entry":"guests"`, `"language":"de"`)
}

func TestAnEarlierMatchsControlPageShowsTheRoomAsItStands(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := newDraw(s)
	next := rematchOf(s, m)
	crew := s.NewCrew(next, "stage")
	ticket := ticketFor(s, next, obj{"reference": "T-1"})
	s.Post(next.API("/lock"), m.Token, nil).OK()
	s.Get("/control/"+m.ID, m.Token).OK(crew.Token, ticket, m.JoinAll, m.API("/webhooks"), `id="set-look"`, `name="locked" value="false"`)
}

func TestANameGoesWithTheLastOfItsMatches(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	first := s.NewMatch(obj{"name": "Draw"})
	s.Post(first.API("/branding"), first.Token, obj{"sponsor": "Sponsored by Zyx"}).OK()
	early := s.Join(first, "Earlybird", "Stalwart")[0]
	s.Post(first.API("/leave"), early.Token, nil).OK()
	second := rematchOf(s, first)
	third := rematchOf(s, second)
	s.Join(third, "Straggler")
	s.Post(third.API("/cancel"), first.Token, nil).OK()
	erase := func(m apptest.Match) func() {
		return func() { s.Post(m.API("/erase"), m.Token, nil).OK(`{"matches":["` + m.ID + `"]}`) }
	}

	s.RequireErasure(erase(first), "Earlybird")
	s.ReplayEverything(first.ID, first.Token).OK("Player 2").Lacks("Stalwart", "Zyx")
	s.Get(second.API("/players"), first.Token).OK("Stalwart")

	s.RequireErasure(erase(third), "Straggler", "Sponsored by Zyx")
	s.Get(second.API("/players"), first.Token).OK("Stalwart")
	s.Get(third.API("/players"), first.Token).OK().Lacks("Stalwart")
	s.Post(third.API("/rematch"), first.Token, nil).Is(http.StatusGone)

	s.RequireErasure(func() { s.Post(third.API("/erase"), first.Token, obj{"room": true}).OK(first.ID, second.ID, third.ID) }, "Stalwart")
	s.Restart()
	s.Verify()
}

func TestARoomsRoutesRefuseWhatIsNoMatch(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	for _, id := range []string{"nothing", "democracy-1"} {
		for _, route := range []string{"/erase", "/guests/erase", "/guests/free", "/rename", "/branding", "/logo/remove", "/names"} {
			r := s.Post(apptest.Match{ID: id}.API(route), apptest.AdminToken, nil)
			if r.Status < http.StatusBadRequest || r.Status >= http.StatusInternalServerError {
				t.Errorf("%s: status %d", r.Request, r.Status)
			}
		}
	}
}
