package signin_test

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/http/config"
)

// membersOnly requires a claim that every token of the test's provider has.
func membersOnly(o *app.Options) {
	o.Democracy = "members"
	o.SignIn.Claims = []config.Claim{{Name: "aud", Value: clientID}}
}

// token sends a request that opens a session.
func (v *visitor) token(path string, body obj) string {
	v.T.Helper()
	return apptest.Decode[struct{ Token string }](v.Post(path, "", body)).Token
}

func TestEachProviderNamesItsPerson(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	for _, c := range []struct{ provider, name, want string }{
		{"oidc", "Ada <b>Lovelace</b>", "Ada &lt;b&gt;Lovelace&lt;/b&gt;"}, {"oidc", "ada@example.org", "ada"},
		{"twitch", "AdaPlays", "AdaPlays"}, {"discord", "Ada", "Ada"}, {"discord", "", "user.80351110224678912"},
	} {
		s.visitor("80351110224678912", c.name).signIn(c.provider).Get("/democracy/continue", "").OK(`value="` + c.want + `"`)
	}
}

func TestTheProofLastsAnHourAndCannotBeMadeUp(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	v := s.visitor("1", "Ada").signIn("oidc")
	proof := v.cookies(s.URL)
	s.mock.down.Store(true)
	s.Restart()
	s.Get("/democracy/continue", "", "Cookie", proof).OK("Ada")
	s.Get("/democracy/continue", "", "Cookie", proof[:len(proof)-4]).Is(http.StatusSeeOther)
	s.Options.SignIn.OIDC.Secret = "a-new-secret"
	s.Restart()
	s.Get("/democracy/continue", "", "Cookie", proof).Is(http.StatusSeeOther)
	s.Options.SignIn.OIDC.Secret = clientSecret
	s.Restart()
	token := apptest.Decode[struct{ Token string }](s.Post("/api/accounts", "", obj{"username": "ada"}, "Cookie", proof)).Token
	s.Advance(time.Hour)
	s.Post("/democracy/continue", "", "", "Cookie", proof, "Accept", "text/html").Is(http.StatusConflict, "Continue with <bdi>Example</bdi>")
	s.Post("/api/democracy/vote", token, obj{"shape": "rock"}).OK()
}

func TestAProviderAdmitsAMemberWhoNeedsNoPassword(t *testing.T) {
	t.Parallel()
	s := newSite(t, membersOnly)
	const subject = "the-subject-of-ada"
	s.Post("/api/accounts", "", obj{"username": "eve", "password": apptest.VoterPassword}).Is(http.StatusForbidden)
	v := s.visitor(subject, "Ada").signIn("oidc")
	v.Post("/api/login", "", obj{}).Is(http.StatusUnauthorized)
	var racing sync.WaitGroup
	for _, name := range []string{"ada", "ada", "ada2", "ada3"} {
		racing.Go(func() { v.token("/api/accounts", obj{"username": name}) })
	}
	racing.Wait()
	v.Post("/api/accounts", "", obj{"username": "second", "password": apptest.VoterPassword}).Is(http.StatusConflict)
	s.Get("/api/accounts", apptest.AdminToken).OK(`"total":1`)

	s.visitor(subject, "Ada").signIn("twitch").Post("/api/login", "", obj{}).Is(http.StatusUnauthorized)
	token := s.visitor(subject, "Ada King").signIn("oidc").token("/api/login", obj{})
	name := apptest.Decode[struct{ Username string }](s.Get("/api/account", token)).Username
	s.LogInAs(name, "").Is(http.StatusBadRequest)
	s.LogInAs(name, apptest.VoterPassword).Is(http.StatusUnauthorized)
	s.Post("/api/account/password", token, obj{"newPassword": apptest.VoterPassword}).Is(http.StatusForbidden)
	s.Get("/api/account/data", token).OK(subject)
	if found := apptest.TextsOnDisk(t, s.Options.Data, accessToken, "Ada King"); len(found) > 0 {
		t.Errorf("%q are stored", found)
	}
	s.RequireErasure(func() { s.Post("/api/account/delete", token, obj{}).OK() }, subject, openIDIssuer)
	s.Restart()
	s.Verify()
}

func TestAPublicProviderAdmitsNobodyWithoutAnInvitation(t *testing.T) {
	t.Parallel()
	s := newSite(t, membersOnly)
	s.Get("/democracy/admin", apptest.AdminToken).OK("or who sign in with Example,")
	for _, provider := range []string{"twitch", "discord"} {
		v := s.visitor("1", "Eve").signIn(provider)
		v.Get("/democracy/continue", "").OK(`id="invitation"`)
		v.Post("/democracy/continue", "", "username=eve").Is(http.StatusForbidden, "needs an invitation")
		v.Post("/api/accounts", "", obj{"username": "eve"}).Is(http.StatusForbidden)
		v.Post("/api/accounts", "", obj{"username": "eve", "password": apptest.VoterPassword}).Is(http.StatusForbidden)

		invite := apptest.Decode[struct{ Code, URL string }](s.Post("/api/invites", apptest.AdminToken, nil))
		v.Get(invite.URL, "").OK()
		v.Get("/democracy/continue", "").OK(invite.Code).Lacks(`id="invitation"`)
		var presses sync.WaitGroup
		for range 3 {
			presses.Go(func() { v.token("/api/accounts", obj{"username": provider, "invite": invite.Code}) })
		}
		presses.Wait()
		s.Get(invite.URL, "").Is(http.StatusGone)
		s.visitor("1", "Eve").signIn(provider).token("/api/login", obj{})
	}
	s.Get("/api/accounts", apptest.AdminToken).OK(`"total":2`)

	s.Options.SignIn.Claims = nil
	s.Restart()
	s.visitor("1", "Eve").signIn("oidc").Post("/api/accounts", "", obj{"username": "eve"}).Is(http.StatusForbidden)
	s.Options.SignIn.Claims = []config.Claim{{Name: "email_verified", Value: "true"}}
	s.Restart()
	s.Get("/democracy/admin", apptest.AdminToken).OK("whom you invite can join")
	s.Options.SignIn.Claims = []config.Claim{{Name: "hd", Value: "example.org"}}
	s.Restart()
	s.Get("/democracy/admin", apptest.AdminToken).OK("or who sign in with Example,")
}

func TestARemovedMemberNeedsANewInvitation(t *testing.T) {
	t.Parallel()
	s := newSite(t, membersOnly)
	const subject = "the-subject-of-ada"
	invite := func() string {
		return apptest.Decode[struct{ Code string }](s.Post("/api/invites", apptest.AdminToken, obj{"uses": 0})).Code
	}
	join := func(token, code string) apptest.Response {
		return s.visitor(subject, "Ada").signIn("oidc").Post("/api/accounts", token, obj{"username": "ada", "invite": code})
	}
	remove := func() { s.Post("/api/accounts/remove", apptest.AdminToken, obj{"username": "ada"}).OK() }
	s.Get("/privacy", "").OK("keyed hash")
	old := invite()
	join("", "").OK()
	s.RequireErasure(remove, subject)
	s.Options.Democracy = ""
	s.Restart()
	s.visitor(subject, "Ada").signIn("oidc").Get("/democracy/continue", "").OK(`id="invitation"`)
	join("", "").Is(http.StatusForbidden, "new invitation")
	join("", old).Is(http.StatusForbidden, "new invitation")
	s.visitor("another", "Bo").signIn("oidc").token("/api/accounts", obj{"username": "bo"})

	// Whoever is back, and then leaves of their own accord, is barred no more.
	token := apptest.Decode[struct{ Token string }](join("", invite())).Token
	s.Post("/api/account/delete", token, obj{}).OK()
	join("", "").OK()
	remove()
	join(apptest.AdminToken, "").OK()
	remove()
	s.Options.Democracy = "open"
	s.Restart()
	join("", "").OK()
	s.Restart()
	s.Verify()
}

func TestAMemberLinksAndUnlinks(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	const subject = "the-subject-of-ada"
	tokens := s.RegisterVoters("ada", "eve")
	password := obj{"password": apptest.VoterPassword}
	v := s.visitor(subject, "Ada")
	v.Post("/api/account/link", tokens[0], password).Is(http.StatusConflict, "lapsed")
	v.signIn("twitch").Post("/api/account/link", tokens[0], obj{}).Is(http.StatusForbidden)
	v.Post("/api/account/link", tokens[0], password).OK()
	v.Post("/api/account/link", tokens[0], password).OK()
	v.Post("/api/account/link", tokens[1], password).Is(http.StatusConflict, "another account")
	token := v.token("/api/login", obj{})
	s.Get("/api/account", token).OK(`"ada"`)
	s.Post("/api/account/delete", token, obj{}).Is(http.StatusForbidden)
	v.Post("/api/logout", token, nil).OK()
	if cookies := v.cookies(s.URL); strings.Contains(cookies, "identity") {
		t.Errorf("logging out leaves %s", cookies)
	}

	links := apptest.Decode[struct{ Identities []struct{ ID string } }](s.Get("/api/account/data", tokens[0])).Identities
	unlink := obj{"id": links[0].ID, "password": apptest.VoterPassword}
	s.Post("/api/account/unlink", tokens[1], unlink).OK()
	s.RequireErasure(func() { s.Post("/api/account/unlink", tokens[0], unlink).OK() }, subject)
	v.signIn("twitch").Post("/api/login", "", obj{}).Is(http.StatusUnauthorized)
	v.Post("/api/account/link", tokens[1], password).OK()
	s.RequireErasure(func() { s.Post("/api/accounts/remove", apptest.AdminToken, obj{"username": "eve"}).OK() }, subject)
	s.Verify()
}

func TestCleanUsernamesHoldForEveryWayToSignUp(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.RegisterVoters("xXfuckXx")
	s.Options.CleanUsernames = true
	s.Restart()
	s.LogInAs("xXfuckXx", apptest.VoterPassword).OK()
	s.RegisterVoters("Scunthorpe")
	s.Post("/api/accounts", "", obj{"username": "fuck3r", "password": apptest.VoterPassword}).Is(http.StatusBadRequest, "not allowed")
	v := s.visitor("1", "Ada").signIn("twitch")
	v.Post("/api/accounts", "", obj{"username": "fuck3r"}).Is(http.StatusBadRequest, "not allowed")
	v.token("/api/accounts", obj{"username": "Ada"})
}
