package signin_test

import (
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/http/config"
)

func TestJoiningDemocracyThroughARealProvider(t *testing.T) {
	t.Parallel()
	s := newRealSite(t, membersOnly, func(o *app.Options) {
		// The library gives this claim only at userinfo.
		o.SignIn.Claims = []config.Claim{{Name: "email", Value: "test-user2@zitadel.ch"}}
	})
	phone := browser.NewPhone(t).Open(s.URL + "/democracy/login?shape=rock").Inspect("signin-login")
	logInAtProvider(phone.Click("#with-oidc")).Wait(`document.querySelector("[name=username]")?.value === "Test User2"`).Inspect("signin-continue")
	phone.Click("#continue button").Wait(`location.pathname === "/democracy"`)
	if vote := phone.Eval(`fetch("/api/democracy").then(r => r.json()).then(view => view.you.vote)`); vote != "rock" {
		t.Errorf("the vote that waited is %q", vote)
	}

	laptop := browser.NewPhone(t).Open(s.URL + "/democracy/profile").Click("#with-oidc")
	logInAtProvider(laptop).See("button", "Continue as Test User2").Click("#continue button").See("#ways-in", "have no password")
	laptop.Click("#delete-account summary").Inspect("signin-profile").Click("#delete-account button").Wait(`location.pathname === "/democracy"`)
	s.Get("/api/accounts", apptest.AdminToken).OK(`"total":0`)
	laptop.Open(s.URL+"/auth/oidc/callback?state=wrong").See("#again", "Try Example again").Inspect("signin-refused")
}

func TestLinkingThroughARealProvider(t *testing.T) {
	t.Parallel()
	s := newRealSite(t)
	s.RegisterVoters("ada")
	phone := browser.NewPhone(t).Open(s.URL + "/democracy/profile")
	phone.Fill("[name=username]", "ada").Fill("[name=password]", apptest.VoterPassword).Click("#login button.primary").Click("#ways-in #with-oidc")
	logInAtProvider(phone).See("#link", "Test User2").Inspect("signin-link")
	phone.Fill("#link [name=password]", apptest.VoterPassword).Click("#link button").See(".linked", "You can log in with Example")
	phone.Click("#logout").Wait(`location.pathname === "/democracy"`).Open(s.URL + "/democracy/login").Click("#with-oidc")
	logInAtProvider(phone).See("button", "Continue as ada")
}

func TestARealProviderAdmitsNobodyWithoutTheClaim(t *testing.T) {
	t.Parallel()
	s := newRealSite(t, membersOnly, func(o *app.Options) {
		o.SignIn.Claims = []config.Claim{{Name: "email", Value: "someone-else@example.org"}}
	})
	phone := browser.NewPhone(t).Open(s.URL + "/democracy/login").Click("#with-oidc")
	logInAtProvider(phone).See("main", "not among those")
	s.Get("/api/accounts", apptest.AdminToken).OK(`"total":0`)
}
