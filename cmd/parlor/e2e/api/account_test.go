package api_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/accounts"
)

func TestSigningUpAndLoggingIn(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	first := s.RegisterVoters("Zoë")[0]
	signUp := func(name, password string) apptest.Response {
		return s.Post("/api/accounts", "", obj{"username": name, "password": password})
	}
	signUp("ZOE\u0308", apptest.VoterPassword).Is(http.StatusConflict, "taken")
	signUp("Zoë", "another password").Is(http.StatusConflict, "taken")
	signUp("Bob", "short").Is(http.StatusBadRequest, "password needs at least 8")
	signUp("Bob", strings.Repeat("x", 257)).Is(http.StatusBadRequest, "password")
	signUp(" ", apptest.VoterPassword).Is(http.StatusBadRequest, "username")
	signUp(" Zoe\u0308 ", apptest.VoterPassword).OK()
	repeat := s.RegisterVoters("Zoë")[0]
	if v := s.DemocracyView(repeat); v.Teams[0].Members+v.Teams[1].Members != 1 || v.You == nil {
		t.Errorf("a repeated sign-up gave %+v", v)
	}

	wrong, missing := s.LogInAs("Zoë", "wrong password"), s.LogInAs("Nobody", apptest.VoterPassword)
	if wrong.Is(http.StatusUnauthorized).Body != missing.Is(http.StatusUnauthorized).Body {
		t.Error("a refusal tells whether the account exists")
	}
	second := apptest.Decode[struct{ Token string }](s.LogInAs(" ZOË ", apptest.VoterPassword)).Token
	s.Post("/api/logout", second, nil).OK()
	s.Post("/api/logout", second, nil).OK()
	s.Get("/api/account", second).Is(http.StatusUnauthorized)

	s.Post("/api/account/password", first, obj{"password": "wrong password", "newPassword": "battery staple"}).Is(http.StatusForbidden)
	for range 2 {
		s.Post("/api/account/password", first, obj{"password": apptest.VoterPassword, "newPassword": "battery staple"}).OK()
	}
	s.Restart()
	s.Get("/api/account", first).OK(`"username":"Zoë"`).Lacks("argon2")
	s.Get("/api/account", repeat).Is(http.StatusUnauthorized)
	s.LogInAs("Zoë", apptest.VoterPassword).Is(http.StatusUnauthorized)
	s.LogInAs("Zoë", "battery staple").OK()
}

func TestGuessingAPasswordIsThrottled(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it hashes many passwords")
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Ann", "Bob")
	for range 10 {
		s.LogInAs("ann", "wrong password").Is(http.StatusUnauthorized)
	}
	if wait := s.LogInAs("ANN", apptest.VoterPassword).Is(http.StatusTooManyRequests).Header.Get("Retry-After"); wait != "30" {
		t.Errorf("Retry-After is %q", wait)
	}
	s.Post("/api/accounts", "", obj{"username": "Ann", "password": apptest.VoterPassword}).Is(http.StatusConflict)
	s.LogInAs("Bob", apptest.VoterPassword).OK()
	s.Post("/api/democracy/vote", voters[0], obj{"shape": "rock"}).OK()
	s.Advance(30 * time.Second)
	s.LogInAs("Ann", apptest.VoterPassword).OK()
}

func TestAResetLinkSetsAPasswordOnce(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	old := s.RegisterVoters("Ann")[0]
	s.Post("/api/accounts/reset-link", old, obj{"username": "Ann"}).Is(http.StatusUnauthorized)
	link := apptest.Decode[struct{ URL string }](s.Post("/api/accounts/reset-link", apptest.AdminToken, obj{"username": "ann"})).URL
	parsed, _ := url.Parse(link)
	token := parsed.Query().Get("token")
	s.Get(link, "").Is(http.StatusSeeOther)
	s.Get("/api/account", token).Is(http.StatusUnauthorized)
	s.Post("/api/accounts/reset", "", obj{"token": token, "password": "short"}).Is(http.StatusBadRequest)
	fresh := apptest.Decode[struct{ Token string }](s.Post("/api/accounts/reset", "", obj{"token": token, "password": "battery staple"})).Token
	s.Post("/api/accounts/reset", "", obj{"token": token, "password": "someone else's"}).Is(http.StatusGone)
	s.Get(link, "").Is(http.StatusGone)
	s.Get("/api/account", old).Is(http.StatusUnauthorized)
	s.Get("/api/account", fresh).OK()
}

func TestProfileKeepsWhatIsNotMentioned(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	me := s.RegisterVoters("<b>Ann</b>")[0]
	s.Post("/api/account/profile", me, obj{"firstName": `"><script>`, "timeZone": "america/new york", "spicy": "Yes"}).OK()
	s.Post("/api/account/profile", me, obj{"timeZone": "Mars/Olympus", "spicy": "no"}).Is(http.StatusBadRequest, "timeZone")
	s.Post("/api/account/profile", me, obj{"colour": "gray"}).OK(`"timeZone":"America/New_York"`, `"spicy":"yes"`, `"colour":"grey"`)
	s.Post("/api/account/profile", me, obj{"spicy": ""}).OK(`"spicy":""`)
	s.Get("/democracy/profile", me).OK("&lt;b&gt;Ann").Lacks("<b>Ann", `"><script>`)
	for range 97 {
		s.Post("/api/account/profile", me, obj{}).OK()
	}
	if wait := s.Post("/api/account/profile", me, obj{}).Is(http.StatusTooManyRequests).Header.Get("Retry-After"); wait != "60" {
		t.Errorf("Retry-After is %q", wait)
	}
}

func TestDownloadingAndDeletingAnAccount(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Xanthippe77")
	me := voters[0]
	s.Post("/api/account/profile", me, obj{"email": "earlier@example.com", "lastName": "Quillfeather"}).OK()
	s.Post("/api/account/profile", me, obj{"email": "later@example.com", "birthDate": "1961-07-19", "timeZone": "Antarctica/Troll", "colour": "purple"}).OK()
	s.PlayDay(voters, "rock")
	s.Post("/api/democracy/spend", me, obj{"points": 1, "action": "boost"}).OK()
	s.PlayDay(voters, "paper")
	s.Post("/api/democracy/vote", me, obj{"shape": "scissors"}).OK()

	data := apptest.Decode[struct {
		Account   accounts.Account
		Democracy struct{ Vote string }
		Days      []struct {
			Vote  struct{ Shape string }
			Moves []struct{ Action string }
		}
	}](s.Get("/api/account/data", me).Lacks("argon2"))
	if data.Account.Profile.LastName != "Quillfeather" || data.Democracy.Vote != "scissors" || len(data.Days) != 2 ||
		data.Days[1].Vote.Shape != "rock" || len(data.Days[0].Moves) != 1 {
		t.Errorf("downloaded %+v", data)
	}

	if found := apptest.TextsOnDisk(t, s.Options.Data, "earlier@example.com"); len(found) > 0 {
		t.Error("an answer that was changed is still in the folder")
	}
	s.Restart()
	details := []string{"Xanthippe77", "later@example.com", "Quillfeather", "1961-07-19", "Antarctica", "purple", "$argon2id$"}
	if found := apptest.TextsOnDisk(t, s.Options.Data, append(details, me, apptest.VoterPassword)...); len(found) != len(details) {
		t.Fatalf("before the deletion the folder holds %q", found)
	}
	s.Post("/api/account/delete", me, obj{"password": "wrong password"}).Is(http.StatusForbidden)
	s.Post("/api/account/delete", me, obj{"password": apptest.VoterPassword}).OK()
	if found := apptest.TextsOnDisk(t, s.Options.Data, details...); len(found) > 0 || strings.Contains(s.Logs.String(), "Xanthippe") {
		t.Errorf("after the deletion the folder holds %q, or the log has the name", found)
	}

	s.Restart()
	s.Get("/api/account", me).Is(http.StatusUnauthorized)
	s.Get("/api/democracy", me).OK(`"scissors":1`).Lacks(`"you"`, `"members":1`)
	s.Get("/api/account/data", s.RegisterVoters("Xanthippe77")[0]).OK(`"days": []`).Lacks("Quillfeather")
}
