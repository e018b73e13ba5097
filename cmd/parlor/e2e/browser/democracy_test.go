package browser_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestDemocracyInTwoBrowsers(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	others := s.RegisterVoters("Bob", "Cat")
	watcher := browser.NewPhone(t).Open(s.URL+"/democracy").See("header", "Login").See("#votes-paper", "0 votes")

	// The shape picked as a visitor is their vote once they have signed up.
	ann := browser.NewPhone(t).Open(s.URL + "/democracy").Wait(`document.querySelector("#cast").disabled`).Inspect("democracy-visitor")
	ann.Click("[value=paper]").Click("#cast").Click("#to-signup").See("h1", "Register").Inspect("democracy-signup")
	ann.SubmitLogin("Ann", apptest.VoterPassword).See("header", "Profile").Wait(`document.querySelector("[value=paper]").checked`)
	ann.See("#voted", "Your vote is in").See("#first-vote", "Citizen")
	watcher.See("#votes-paper", "1 vote")

	for _, token := range append(others, s.RegisterVoters("Dan")...) {
		s.Post("/api/democracy/vote", token, obj{"shape": "rock"}).OK()
	}
	for _, token := range s.RegisterVoters("Eve", "Fay") {
		s.Post("/api/democracy/vote", token, obj{"shape": "scissors"}).OK()
	}
	ann.See("#votes-rock", "3 votes").See("#forecast-paper", "5").Inspect("democracy-voted")

	s.Advance(12 * time.Hour)
	watcher.See("h1", "Day 2").See("h2", "Paper wrapped rock").See("#votes-rock", "0 votes")
	ann.See("#earned", "earned you 5 points").See("#fight-1", "New: Paper Tiger").Wait(`document.querySelector("#cast").disabled && !document.querySelector(":checked")`)
	ann.Click("[value=rock]").Inspect("democracy-fight")

	ann.Open(s.URL+"/democracy/profile").See("#points", "5 points").Fill("[name=points]", "3").Wait(`document.getElementById("sabotage").disabled`)
	ann.Click("#boost").See("#points", "2 points").See("#accolade-spending.held", "3 of 25").See("#switch", "lose 2 points")
	watcher.See(".runner > b", "3").Wait(`[...document.querySelectorAll(".runner progress")].some(bar => bar.value === 3)`)

	ann.Wait(`!document.querySelector("#press-cover")`).Fill("[name=pineapple]", "yes").Fill("[name=email]", "ann").Click("#answers button").See("#answers .error", "Email must look")
	ann.Fill("[name=email]", "ann@example.com").Click("#answers button").See("#answers .done", "Saved").Inspect("democracy-profile")
	ann.Click("#switch button").See("#points", "0 points").See("#accolade-switching.held", "Turncoat")
	ann.Reload().Wait(`document.querySelector("[name=pineapple]").value === "yes"`)
	ann.Open(s.URL+"/democracy/history").See("#diary-1", "Voted for paper").See("#diary-today", "forfeiting 2 points").Inspect("democracy-history")
	watcher.Size(320, 640).Open(s.URL + "/democracy/about").Inspect("democracy-about").Open(s.URL + "/democracy/faq").Inspect("democracy-faq")
}

func TestDemocracyPagesSayWhenTheyAreSimulated(t *testing.T) {
	t.Parallel()
	s := apptest.NewDemoServer(t, 20, 8)
	me := s.RegisterVoters("Ann")[0]
	for path, token := range map[string]string{
		"": "", "/about": "", "/faq": "", "/login": "", "/signup": "", "/profile": me, "/history": me, "/admin": apptest.AdminToken,
		"/screen": apptest.AdminToken,
	} {
		s.Get("/democracy"+path, token).OK("Simulated data")
	}
	apptest.NewServer(t).Get("/democracy", "").OK().Lacks("Simulated")
	browser.NewPhone(t).Size(1100, 800).Open(s.URL+"/democracy").See("#simulated", "Simulated").Inspect("democracy-demo")
}

func TestAccountPagesInABrowser(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	s.RegisterVoters("Ann")
	admin := browser.NewPhone(t).Open(s.URL + "/signin?token=" + apptest.AdminToken).Open(s.URL + "/democracy/admin")
	admin.Click("#close-day button").See("#close-day h2", "Day 2")
	admin.Fill("[name=username]", "ann").Click("#reset-link button").See("#link", "/democracy/reset?token=").Inspect("democracy-admin")

	ann := browser.NewPhone(t).Open(s.URL+"/democracy/profile").SubmitLogin("Ann", "forgotten").See(".error", "Wrong username or password").Inspect("democracy-login")
	ann.Open(admin.Text("#link code")).Wait(`!location.search`).See("h1", "Ann").Inspect("democracy-reset")
	ann.Fill("[name=password]", "battery staple").Click("#reset button").See("header", "Profile")

	ann.Open(s.URL+"/democracy/profile").Click("#change-password summary").Fill("#change-password [name=password]", "battery staple")
	ann.Fill("[name=newPassword]", "third time lucky").Click("#change-password button").See("#change-password .done", "Changed")
	ann.Click("#logout").See("header", "Login").Open(s.URL+"/democracy/login").SubmitLogin("ann", "third time lucky").See("header", "Profile")

	ann.Open(s.URL+"/democracy/profile").Click("#delete-account summary").Fill("#delete-account [name=password]", "third time lucky")
	ann.Click("#delete-account button").See("header", "Login")
	s.LogInAs("Ann", "third time lucky").Is(401)
}
