package api_test

import (
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestAHostWhoIsToldToTryAgainKeepsTheirTries(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it sends thousands of requests")
	s := apptest.NewServer(t, func(o *app.Options) {
		o.MaxOpenMatches = 1
		o.Bounds.Daily = 2500
	})
	m := s.NewMatch(obj{"name": "Draw"})
	for range 4 {
		s.Post(m.API("/links"), m.Token, nil) // These use up the day's room.
	}
	guests := strings.Join(strings.Split("abcdefghij", ""), "@example.org\n") + "@example.org"
	for _, route := range []struct {
		path, body string
		burst      int
	}{
		{m.API("/logo"), string(apptest.Logo()), 30},
		{m.API("/guests"), guests, 200},
		{"/api/newMatch", `{"name": "Another"}`, 2000},
	} {
		for range route.burst + 1 {
			s.Post(route.path, m.Token, route.body).Is(503)
		}
	}
}

func TestAGuestListsProblemsAreWordedForTheReader(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	const list, sentence = "B-1\nB-2\nB-1", `"text":"The reference “B-1” is already on line 1."`
	s.Post(m.API("/guests/preview"), m.Token, list).OK(sentence)
	s.Post(m.API("/guests/preview?lang=en-XA"), m.Token, list).OK(`"message":"the reference “B-1” is already on line 1"`).Lacks(sentence, `"text":""`)
}

func TestTheOperatorsPagesStayEnglishAndTheHostsListDoesNot(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	for _, path := range []string{"/replay/" + m.ID, "/analyst", "/admin/analysts"} {
		s.Get(path+"?lang=en-XA", apptest.AdminToken).OK(`<html lang="en"`)
	}
	s.Get("/admin?lang=en-XA", apptest.AdminToken).OK(`<html lang="en-XA"`, `<h1 lang="en">`)
}
