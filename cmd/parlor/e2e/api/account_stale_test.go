package api_test

import (
	"net/http"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestAStaleListOfMembersActsOnWhomItShowed(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	admin := apptest.AdminToken
	first := s.RegisterVoters("Ann")[0]
	id := apptest.Decode[struct{ Accounts []struct{ ID string } }](s.Get("/api/accounts", admin)).Accounts[0].ID
	if page := s.Get("/democracy/members", admin).OK().Body; strings.Count(page, `name="id" value="`+id) != 2 {
		t.Errorf("Rename and Remove do not both send the id: %s", page)
	}
	s.Post("/api/accounts/rename", admin, obj{"username": "Ann", "to": "Anna"}).OK()
	second := s.RegisterVoters("Ann")[0]

	s.Get("/democracy/admin?account="+id, admin).OK(`value="Anna"`)
	s.Post("/api/accounts/rename", admin, obj{"id": id, "to": "ann"}).Is(http.StatusConflict, "taken")
	s.Post("/api/accounts/rename", admin, obj{"id": id, "to": "ANNA"}).OK()
	s.Get("/api/account", first).OK("ANNA")
	for _, status := range []int{http.StatusOK, http.StatusNotFound} {
		s.Post("/api/accounts/remove", admin, obj{"id": id, "username": "Ann"}).Is(status)
	}
	s.Get("/api/account", first).Is(http.StatusUnauthorized)
	s.Get("/api/account", second).OK(`"Ann"`)
}

func TestAResetEndsTheBlockAndItsSpentLinkOffersLogIn(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	s.RegisterVoters("Ann")
	for range 10 {
		s.LogInAs("Ann", "forgotten").Is(http.StatusUnauthorized)
	}
	s.LogInAs("Ann", apptest.VoterPassword).Is(http.StatusTooManyRequests)
	link := apptest.Decode[struct{ URL string }](s.Post("/api/accounts/reset-link", apptest.AdminToken, obj{"username": "Ann"})).URL
	_, token, _ := strings.Cut(link, "token=")
	s.Post("/api/accounts/reset", "", obj{"token": token, "password": "battery staple"}).OK()
	s.LogInAs("Ann", "battery staple").OK()
	s.Get(link, "").Is(http.StatusGone, `class="button primary" href="/democracy/login"`)
}
