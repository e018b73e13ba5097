package api_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

// trial is a visitor's match, with the cookie that has their seat.
type trial struct {
	apptest.Match
	cookie string
}

func tryDucks(s *apptest.Server, form string, headers ...string) trial {
	s.T.Helper()
	headers = append(headers, "Content-Type", "application/x-www-form-urlencoded")
	reply := s.Post("/try/ducks", "", form, headers...).Is(http.StatusSeeOther)
	cookie, _, _ := strings.Cut(reply.Header.Get("Set-Cookie"), ";")
	return trial{apptest.Match{ID: strings.TrimPrefix(reply.Header.Get("Location"), "/play/")}, cookie}
}

func TestATrialStartsAtOnePressAndIsNoRealPlay(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	first := tryDucks(s, "key=0123456789abcdef")
	s.Get(first.API(""), "", "Cookie", first.cookie).
		OK(`"phase":"choosing"`, `"players":101`, `"bots":100`, `"rehearsal":true`, `"trial":true`, `"status":"alive"`).
		Lacks(`"host"`, `"code"`)
	for press, again := range map[string]trial{
		"a double press":       tryDucks(s, "key=0123456789abcdef"),
		"a press in a new tab": tryDucks(s, "", "Cookie", first.cookie),
	} {
		if again.ID != first.ID {
			t.Errorf("%s makes another match", press)
		}
	}
	s.Restart()
	for !strings.Contains(s.Get(first.API(""), "").Body, `"phase":"finished"`) {
		s.Advance(20 * time.Second)
	}
	s.Get("/play/"+first.ID, "", "Cookie", first.cookie).OK("Host a real game")
	second := tryDucks(s, "", "Cookie", first.cookie)
	third := tryDucks(s, "again="+second.ID, "Cookie", second.cookie)
	if second.ID == first.ID || third.ID == second.ID {
		t.Errorf("trying again leads to %s, %s and %s", first.ID, second.ID, third.ID)
	}

	s.Get("/api/matches", apptest.AdminToken).OK().Lacks(first.ID, second.ID)
	s.Get("/api/matches?search="+first.ID, apptest.AdminToken).OK(first.ID)
	s.WaitForStats()
	s.Post("/api/stats/sql", apptest.AdminToken, obj{"sql": "SELECT count(*) + (SELECT count(*) FROM choices) FROM matches"}).OK(`"rows":[[0]]`)
	s.Verify()
}

func TestAHostingTokenLeavesNoTrial(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	s.Options.HostingToken = "a-token-for-hosts-only-0123456789"
	s.Restart()
	s.Get("/", "").OK().Lacks("/try/")
	s.Post("/try/ducks", "", nil).Is(http.StatusNotFound)
}

func TestAHostRehearsesWithACrowd(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	s.Get("/control/"+m.ID, m.Token).OK(`name="count" value="100"`)
	s.Post(m.API("/bots"), m.Token, obj{"count": 201}).Is(http.StatusBadRequest, "200")
	s.Post(m.API("/bots"), m.Token, obj{"count": 200}).OK()
	s.Get(m.API(""), "").OK(`"bots":200`)
}

func TestTrialsAreBoundedWithTheirBotsMoves(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	// The address's share has room for one trial with its moves, or for a dozen without.
	s.Options.Bounds.Daily = 1 << 20
	s.Restart()
	tryDucks(s, "")
	s.Post("/try/ducks", "", nil).Is(http.StatusServiceUnavailable, "one network")
}
