package webhooks_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

// listenForNames replaces a new webhook of Democracy with one that has names, at the same receiver.
func listenForNames(s *apptest.Server, format string) *receiver {
	r := listen(s.Client, democracyHooks, apptest.AdminToken, format)
	s.Post(democracyHooks+"/remove", apptest.AdminToken, obj{"id": r.ID}).OK()
	settings := obj{"url": r.url, "format": format, "names": true}
	r.hook = apptest.Decode[hook](s.Post(democracyHooks, apptest.AdminToken, settings).OK(`"names":true`))
	return r
}

func TestTheDailyPostTellsWhyAndTheRace(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback)
	voters := s.RegisterVoters("Annabel", "Bobbie", "Catherine")
	s.PlayDay(voters, "rock", "rock", "paper")
	s.Post("/api/democracy/spend", voters[0], obj{"points": 5, "action": "boost"}).OK()
	s.Post("/api/democracy/spend", voters[1], obj{"points": 1, "action": "boost"}).OK()
	r := listen(s.Client, democracyHooks, apptest.AdminToken, "slack")
	s.PlayDay(voters, "scissors", "rock", "rock")
	teams := s.DemocracyView("").Teams
	want := fmt.Sprintf(`✋ Paper wraps up day 2!
Votes: ✊ 2 · ✋ 0 · ✌️ 1
Rock had the most votes and paper the fewest, so they fought while scissors watched. Paper wrapped rock.
A vote for rock earned 1, paper 5 and scissors 2.
🏁 The team that leads with 57 or more wins the season.
▱▱▱▱▱▱▱▱▱▱ %s: %d of 57
▱▱▱▱▱▱▱▱▱▱ %s: %d of 57
%s/democracy`, teams[0].Name, teams[0].Score, teams[1].Name, teams[1].Score, s.URL)
	if got := r.chat(); got != want {
		t.Errorf("the post is\n%s\nwant\n%s", got, want)
	}
	m := s.NewMatch(obj{"name": "Draw"})
	s.Post(m.API("/webhooks"), m.Token, obj{"url": r.url, "format": "slack", "names": true}).Is(http.StatusBadRequest, "names")
}

func TestWithNamesThePostNamesMembersAsText(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, allowLoopback)
	voters := s.RegisterVoters("@here <!channel> *x*", "Bo", "Gone", "Di", "Ed", "Fay", "Gus", "Hal")
	slack := listenForNames(s, "slack")
	teams := listenForNames(s, "teams")
	standard := listenForNames(s, "standard")
	s.Post("/api/democracy/vote", voters[2], obj{"shape": "rock"}).OK()
	s.Post("/api/account/delete", voters[2], obj{"password": apptest.VoterPassword}).OK()
	s.PlayDay(append(voters[:2:2], voters[3:]...), "rock", "rock", "rock", "paper", "paper", "paper", "scissors")

	const name = "＠here &lt;!channel&gt; ∗x∗"
	text := slack.chat()
	callers := "Who called it right\n· " + name + " · Bo · Di\n"
	if !strings.Contains(text, callers) || strings.Count(text, "\n1 · ") != 3 || strings.Count(text, "\n4 · ") != 2 || strings.Contains(text, "Hal") {
		t.Errorf("the post is\n%s", text)
	}
	teams.next("＠here ＜!channel＞ ∗x∗", "Bo · 5 points")
	standard.next(`,"Bo","Di"],"more":0`, `{"rank":1,"username":"Bo","points":5}`)
	s.Verify()
}
