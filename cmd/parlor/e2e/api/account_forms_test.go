package api_test

import (
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

func resetTokenFor(s *apptest.Server, username string) string {
	s.T.Helper()
	link := apptest.Decode[struct{ URL string }](s.Post("/api/accounts/reset-link", apptest.AdminToken, obj{"username": username})).URL
	_, token, _ := strings.Cut(link, "token=")
	return token
}

func requireRedirect(t *testing.T, r apptest.Response, want string) {
	t.Helper()
	if got := r.Is(http.StatusSeeOther).Header.Get("Location"); got != want {
		t.Errorf("%s leads to %s, want %s", r.Request, got, want)
	}
}

func loginFields(username string) string {
	return url.Values{"username": {username}, "password": {apptest.VoterPassword}}.Encode()
}

func TestResetLinksAndSessionsExpire(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	session := s.RegisterVoters("Ann")[0]
	link := resetTokenFor(s, "Ann")
	s.Advance(24*time.Hour - time.Second)
	s.Get("/democracy/reset?token="+link, "").Is(http.StatusSeeOther)
	s.Advance(time.Second)
	s.Get("/democracy/reset?token="+link, "").Is(http.StatusGone, "expired")
	s.Post("/api/accounts/reset", "", obj{"token": link, "password": apptest.VoterPassword}).Is(http.StatusGone)

	s.Advance(399*24*time.Hour - time.Second)
	s.Get("/api/account", session).OK()
	s.Advance(time.Second)
	s.Post("/api/democracy/vote", session, obj{"shape": "rock"}).Is(http.StatusUnauthorized)
	download := s.Get("/api/account/data", "", "Cookie", "parlor_account="+session, "Accept", "text/html", "Upgrade-Insecure-Requests", "1")
	requireRedirect(t, download, "/democracy/login?to=/democracy/profile")
	s.LogInAs("Ann", apptest.VoterPassword).OK()
}

func TestTwoPressesOnSetMyPasswordBothLogIn(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	s.RegisterVoters("Ann")
	form := url.Values{"token": {resetTokenFor(s, "Ann")}, "password": {"battery staple"}}.Encode()
	replies := make([]apptest.Response, 3)
	var presses sync.WaitGroup
	for i := range 2 {
		presses.Go(func() { replies[i], _ = s.Try(http.MethodPost, "/democracy/reset", "", form) })
	}
	presses.Wait()
	replies[2] = s.Post("/democracy/reset", "", form)
	for _, r := range replies {
		cookie, _, _ := strings.Cut(r.Is(http.StatusSeeOther).Header.Get("Set-Cookie"), ";")
		s.Get("/api/account", "", "Cookie", cookie).OK(`"username":"Ann"`)
	}
	s.Advance(10 * time.Minute)
	s.Post("/democracy/reset", "", form).Is(http.StatusGone)
}

func TestSwappedPasswordBoxesAreRefused(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	me := s.RegisterVoters("Ann")[0]
	change := func(from, to string) apptest.Response {
		return s.Post("/api/account/password", me, obj{"password": from, "newPassword": to})
	}
	change("battery staple", apptest.VoterPassword).Is(http.StatusForbidden, "not your current password")
	change(apptest.VoterPassword, "battery staple").OK()
	change("third time lucky", "battery staple").Is(http.StatusForbidden)
	s.Advance(10 * time.Minute)
	change(apptest.VoterPassword, "battery staple").Is(http.StatusForbidden)
}

func TestLoggingInLeadsOnToWhatWasAskedFor(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	me := s.RegisterVoters("Ann")[0]
	const login = "/democracy/login?to=%2Fdemocracy%2Fhistory%3Funtil%3D1"
	requireRedirect(t, s.Get("/democracy/history?until=1", ""), login)
	s.Get(login, "").OK("/democracy/signup?to=%2Fdemocracy%2Fhistory")
	requireRedirect(t, s.Post(login, "", loginFields("Ann")), "/democracy/history?until=1")
	requireRedirect(t, s.Post("/democracy/login?to=//example.org", "", loginFields("Ann")), "/democracy")
	requireRedirect(t, s.Get("/democracy/admin", ""), "/signin?to=%2Fdemocracy%2Fadmin")

	// Opening a link casts no vote, and a vote for a day that has closed is not moved to the next.
	requireRedirect(t, s.Get("/democracy/login?day=1&shape=rock", me), "/democracy?shape=rock")
	s.PlayDay(nil)
	requireRedirect(t, s.Post("/democracy/login?day=1&shape=rock", "", loginFields("Ann")), "/democracy?shape=rock")
	s.Get("/democracy?shape=rock", me).OK("Your vote is not in yet")
	requireRedirect(t, s.Post("/democracy/login?day=2&shape=paper", "", loginFields("Ann")), "/democracy")
	s.Get("/democracy?shape=rock", me).OK("You voted for paper", "You had already voted")
}
