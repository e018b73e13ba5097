package main

import (
	"bytes"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"parlor/domain/accounts"
)

func (c *client) logInAs(name, password string) response {
	c.t.Helper()
	return c.post("/api/login", "", obj{"username": name, "password": password})
}

func TestSigningUpAndLoggingIn(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	first := s.registerVoters("Zoë")[0]
	signUp := func(name, password string) response {
		return s.post("/api/accounts", "", obj{"username": name, "password": password})
	}
	signUp("ZOE\u0308", voterPassword).is(http.StatusConflict, "taken")
	signUp("Zoë", "another password").is(http.StatusConflict, "taken")
	signUp("Bob", "short").is(http.StatusBadRequest, "password needs at least 8")
	signUp("Bob", strings.Repeat("x", 257)).is(http.StatusBadRequest, "password")
	signUp(" ", voterPassword).is(http.StatusBadRequest, "username")
	signUp(" Zoe\u0308 ", voterPassword).ok()
	repeat := s.registerVoters("Zoë")[0]
	if v := s.electorate(repeat); v.Teams[0].Members+v.Teams[1].Members != 1 || v.You == nil {
		t.Errorf("a repeated sign-up gave %+v", v)
	}

	wrong, missing := s.logInAs("Zoë", "wrong password"), s.logInAs("Nobody", voterPassword)
	if wrong.is(http.StatusUnauthorized).body != missing.is(http.StatusUnauthorized).body {
		t.Error("a refusal tells whether the account exists")
	}
	second := decode[struct{ Token string }](s.logInAs(" ZOË ", voterPassword)).Token
	s.post("/api/logout", second, nil).ok()
	s.post("/api/logout", second, nil).ok()
	s.get("/api/account", second).is(http.StatusUnauthorized)

	s.post("/api/account/password", first, obj{"password": "wrong password", "newPassword": "battery staple"}).is(http.StatusForbidden)
	for range 2 {
		s.post("/api/account/password", first, obj{"password": voterPassword, "newPassword": "battery staple"}).ok()
	}
	s.restart()
	s.get("/api/account", first).ok(`"username":"Zoë"`).lacks("argon2")
	s.get("/api/account", repeat).is(http.StatusUnauthorized)
	s.logInAs("Zoë", voterPassword).is(http.StatusUnauthorized)
	s.logInAs("Zoë", "battery staple").ok()
}

func TestGuessingAPasswordIsThrottled(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	voters := s.registerVoters("Ann", "Bob")
	for range 10 {
		s.logInAs("ann", "wrong password").is(http.StatusUnauthorized)
	}
	if wait := s.logInAs("ANN", voterPassword).is(http.StatusTooManyRequests).header.Get("Retry-After"); wait != "30" {
		t.Errorf("Retry-After is %q", wait)
	}
	s.post("/api/accounts", "", obj{"username": "Ann", "password": voterPassword}).is(http.StatusConflict)
	s.logInAs("Bob", voterPassword).ok()
	s.post("/api/democracy/vote", voters[0], obj{"shape": "rock"}).ok()
	s.advance(30 * time.Second)
	s.logInAs("Ann", voterPassword).ok()
}

func TestAResetLinkSetsAPasswordOnce(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	old := s.registerVoters("Ann")[0]
	s.post("/api/accounts/reset-link", old, obj{"username": "Ann"}).is(http.StatusUnauthorized)
	link := decode[struct{ URL string }](s.post("/api/accounts/reset-link", adminToken, obj{"username": "ann"})).URL
	parsed, _ := url.Parse(link)
	token := parsed.Query().Get("token")
	s.get(link, "").is(http.StatusSeeOther)
	s.get("/api/account", token).is(http.StatusUnauthorized)
	s.post("/api/accounts/reset", "", obj{"token": token, "password": "short"}).is(http.StatusBadRequest)
	fresh := decode[struct{ Token string }](s.post("/api/accounts/reset", "", obj{"token": token, "password": "battery staple"})).Token
	s.post("/api/accounts/reset", "", obj{"token": token, "password": "someone else's"}).is(http.StatusGone)
	s.get(link, "").is(http.StatusGone)
	s.get("/api/account", old).is(http.StatusUnauthorized)
	s.get("/api/account", fresh).ok()
}

func TestProfileKeepsWhatIsNotMentioned(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	me := s.registerVoters("<b>Ann</b>")[0]
	s.post("/api/account/profile", me, obj{"firstName": `"><script>`, "timeZone": "america/new york", "spicy": "Yes"}).ok()
	s.post("/api/account/profile", me, obj{"timeZone": "Mars/Olympus", "spicy": "no"}).is(http.StatusBadRequest, "timeZone")
	s.post("/api/account/profile", me, obj{"colour": "gray"}).ok(`"timeZone":"America/New_York"`, `"spicy":"yes"`, `"colour":"grey"`)
	s.post("/api/account/profile", me, obj{"spicy": ""}).ok(`"spicy":""`)
	s.get("/democracy/profile", me).ok("&lt;b&gt;Ann").lacks("<b>Ann", `"><script>`)
	for range 97 {
		s.post("/api/account/profile", me, obj{}).ok()
	}
	if wait := s.post("/api/account/profile", me, obj{}).is(http.StatusTooManyRequests).header.Get("Retry-After"); wait != "60" {
		t.Errorf("Retry-After is %q", wait)
	}
}

// accountTraces lists which of the texts any file of the data folder holds.
func accountTraces(t *testing.T, dir string, texts ...string) (found []string) {
	t.Helper()
	var all []byte
	err := filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all = append(all, data...)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range texts {
		if bytes.Contains(all, []byte(text)) {
			found = append(found, text)
		}
	}
	return found
}

func TestDownloadingAndDeletingAnAccount(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	voters := s.registerVoters("Xanthippe77")
	me := voters[0]
	s.post("/api/account/profile", me, obj{"email": "earlier@example.com", "lastName": "Quillfeather"}).ok()
	s.post("/api/account/profile", me, obj{"email": "later@example.com", "birthDate": "1961-07-19", "timeZone": "Antarctica/Troll", "colour": "purple"}).ok()
	s.pollingDay(voters, "rock")
	s.post("/api/democracy/spend", me, obj{"points": 1, "action": "boost"}).ok()
	s.pollingDay(voters, "paper")
	s.post("/api/democracy/vote", me, obj{"shape": "scissors"}).ok()

	data := decode[struct {
		Account   accounts.Account
		Democracy struct{ Vote string }
		Days      []struct {
			Vote  struct{ Shape string }
			Moves []struct{ Action string }
		}
	}](s.get("/api/account/data", me).lacks("argon2"))
	if data.Account.Profile.LastName != "Quillfeather" || data.Democracy.Vote != "scissors" || len(data.Days) != 2 ||
		data.Days[1].Vote.Shape != "rock" || len(data.Days[0].Moves) != 1 {
		t.Errorf("downloaded %+v", data)
	}

	if found := accountTraces(t, s.options.data, "earlier@example.com"); len(found) > 0 {
		t.Error("an answer that was changed is still in the folder")
	}
	s.restart()
	details := []string{"Xanthippe77", "later@example.com", "Quillfeather", "1961-07-19", "Antarctica", "purple", "$argon2id$"}
	if found := accountTraces(t, s.options.data, append(details, me, voterPassword)...); len(found) != len(details) {
		t.Fatalf("before the deletion the folder holds %q", found)
	}
	s.post("/api/account/delete", me, obj{"password": "wrong password"}).is(http.StatusForbidden)
	s.post("/api/account/delete", me, obj{"password": voterPassword}).ok()
	if found := accountTraces(t, s.options.data, details...); len(found) > 0 || strings.Contains(s.logs.String(), "Xanthippe") {
		t.Errorf("after the deletion the folder holds %q, or the log has the name", found)
	}

	s.restart()
	s.get("/api/account", me).is(http.StatusUnauthorized)
	s.get("/api/democracy", me).ok(`"scissors":1`).lacks(`"you"`, `"members":1`)
	s.get("/api/account/data", s.registerVoters("Xanthippe77")[0]).ok(`"days": []`).lacks("Quillfeather")
}
