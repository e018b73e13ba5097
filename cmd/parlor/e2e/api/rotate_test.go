package api_test

import (
	"net/http"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestReplacingTheTokenEndsWhatItsHolderCouldHaveKept(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "resultSeconds": 0, "prizes": obj{"1": obj{"name": "Game", "secret": "KEY-ONE"}}})
	s.Post(m.API("/guests?reference=Badge&name=Name"), m.Token, "Badge,Name\nONE,Ada\nTWO,Bo\n").OK()
	unused := ticketFor(s, m, obj{"reference": "ONE"})
	used := ticketFor(s, m, obj{"reference": "TWO"})
	joinBy(s, used, "", obj{})
	shared := ticketFor(s, m, obj{"count": 1, "uses": 5})
	crew := s.NewCrew(m, "moderator")

	kept := apptest.Decode[apptest.Match](s.Post(m.API("/rotate-token"), m.Token, obj{"keep": true}).OK(m.Code, m.JoinAll, m.Screen))
	s.Get(m.API("/players"), crew.Token).OK()
	bo := joinBy(s, used, "", obj{})

	fresh := apptest.Decode[apptest.Match](s.Post(m.API("/rotate-token"), kept.Token, nil).OK().Lacks(m.Code, m.JoinAll, m.Screen))
	m.Token = fresh.Token
	s.Restart()
	s.Get(m.API("/players"), crew.Token).Is(http.StatusUnauthorized)
	for _, link := range []string{m.JoinAll, "/join/" + m.Code, shared, used} {
		s.Post(link, "", obj{"name": "Eve"}).Is(http.StatusGone)
	}
	s.Get(fresh.JoinAll, "").OK()
	s.Get("/join/"+fresh.Code, "").OK()
	s.Get(m.API(""), tokenIn(m.Screen)).OK().Lacks(fresh.Code)
	s.Get(m.API(""), tokenIn(fresh.Screen)).OK(fresh.Code)

	ada := joinBy(s, unused, "", obj{})
	reissued := ticketFor(s, m, obj{"reference": "ONE", "reissue": true})
	s.PlayOneRound(m, ada, bo)
	s.Post(m.API("/claim"), ada.Token, nil).OK(`"held":true`).Lacks("KEY-ONE")
	s.Post(m.API("/claim"), joinBy(s, reissued, "", obj{}).Token, nil).OK("KEY-ONE")
	s.Verify()
}

func tokenIn(link string) string {
	_, token, _ := strings.Cut(link, "?token=")
	return token
}

func TestReplacingTheTokenEndsOnlyTheWebhooksFromBefore(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	// No game starts here, so nothing is posted.
	hook := obj{"url": "https://hooks.example.org/in", "format": "slack"}
	other := newDraw(s)
	m := newDraw(s)
	s.Post(other.API("/webhooks"), other.Token, hook).OK()
	s.Post(m.API("/webhooks"), m.Token, hook).OK()
	m.Token = apptest.Decode[apptest.Match](s.Post(m.API("/rotate-token"), m.Token, nil)).Token
	s.Get(m.API("/webhooks"), m.Token).OK().Lacks("slack")

	s.Post(m.API("/webhooks"), m.Token, hook).OK()
	s.Restart()
	m.Token = apptest.Decode[apptest.Match](s.Post(m.API("/rotate-token"), m.Token, obj{"keep": true})).Token
	s.Get(m.API("/webhooks"), m.Token).OK("slack")
	s.Get(other.API("/webhooks"), other.Token).OK("slack")
}
