package main

import (
	"testing"
	"time"
)

func (b *tab) enterDemocracy(name, password string) *tab {
	b.t.Helper()
	return b.fill("[name=username]", name).fill("[name=password]", password).click("#login button")
}

func TestDemocracyInTwoBrowsers(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	others := s.registerVoters("Bob", "Cat")
	watcher := newPhone(t).open(s.url+"/democracy").see("header", "Login").see("#votes-paper", "0 votes")

	// The shape picked as a visitor is still picked after signing up.
	ann := newPhone(t).open(s.url + "/democracy").wait(`document.querySelector("#cast").disabled`).inspect("democracy-visitor")
	ann.click("[value=paper]").click("#cast").click("#to-signup").see("h1", "Register").inspect("democracy-signup")
	ann.enterDemocracy("Ann", voterPassword).see("header", "Profile").wait(`document.querySelector("[value=paper]").checked`)
	ann.click("#cast").see("#voted", "Your vote is in").see("#first-vote", "Citizen")
	watcher.see("#votes-paper", "1 vote")

	for _, token := range append(others, s.registerVoters("Dan")...) {
		s.post("/api/democracy/vote", token, obj{"shape": "rock"}).ok()
	}
	for _, token := range s.registerVoters("Eve", "Fay") {
		s.post("/api/democracy/vote", token, obj{"shape": "scissors"}).ok()
	}
	ann.see("#votes-rock", "3 votes").see("#forecast-paper", "5").inspect("democracy-voted")

	s.advance(12 * time.Hour)
	watcher.see("h1", "Day 2").see("h2", "Paper wrapped rock").see("#votes-rock", "0 votes")
	ann.see("#earned", "earned you 5 points").see("#earned", "New: Paper Tiger").wait(`document.querySelector("#cast").disabled && !document.querySelector(":checked")`)
	ann.click("[value=rock]").inspect("democracy-fight")

	ann.click("#to-spend").see("#points", "5 points").fill("[name=points]", "3").click("#sabotage").see("#spend .error", "below 0")
	ann.click("#boost").see("#points", "2 points").see("#accolade-spending.held", "3 of 25").see("#switch", "lose 2 points")
	watcher.see(".runner > b", "3").wait(`[...document.querySelectorAll(".runner progress")].some(bar => bar.value === 3)`)

	ann.fill("[name=pineapple]", "yes").fill("[name=email]", "ann").click("#answers button").see("#answers .error", "Email must look")
	ann.fill("[name=email]", "ann@example.com").click("#answers button").see("#answers .done", "Saved").inspect("democracy-profile")
	ann.click("#switch button").see("#points", "0 points").see("#accolade-switching.held", "Turncoat")
	ann.reload().wait(`document.querySelector("[name=pineapple]").value === "yes"`)
	ann.open(s.url+"/democracy/history").see("#diary-1", "Voted for paper").see("#diary-today", "forfeiting 2 points").inspect("democracy-history")
	watcher.size(320, 640).open(s.url + "/democracy/about").inspect("democracy-about").open(s.url + "/democracy/faq").inspect("democracy-faq")
}

func TestDemocracyPagesSayWhenTheyAreSimulated(t *testing.T) {
	t.Parallel()
	s := newDemoServer(t, 20, 8)
	me := s.registerVoters("Ann")[0]
	for path, token := range map[string]string{
		"": "", "/about": "", "/faq": "", "/login": "", "/signup": "", "/profile": me, "/history": me, "/admin": adminToken,
	} {
		s.get("/democracy"+path, token).ok("Simulated data")
	}
	newServer(t).get("/democracy", "").ok().lacks("Simulated")
	newPhone(t).size(1100, 800).open(s.url+"/democracy").see("#simulated", "Simulated").inspect("democracy-demo")
}

func TestAccountPagesInABrowser(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.registerVoters("Ann")
	admin := newPhone(t).open(s.url + "/signin?token=" + adminToken).open(s.url + "/democracy/admin")
	admin.click("#close-day button").see("#close-day h2", "Day 2")
	admin.fill("[name=username]", "ann").click("#reset-link button").see("#link", "/democracy/reset?token=").inspect("democracy-admin")

	ann := newPhone(t).open(s.url+"/democracy/profile").enterDemocracy("Ann", "forgotten").see(".error", "Wrong username or password").inspect("democracy-login")
	ann.open(admin.text("#link code")).wait(`!location.search`).see("h1", "Ann").inspect("democracy-reset")
	ann.fill("[name=password]", "battery staple").click("#reset button").see("header", "Profile")

	ann.open(s.url+"/democracy/profile").click("#change-password summary").fill("#change-password [name=password]", "battery staple")
	ann.fill("[name=newPassword]", "third time lucky").click("#change-password button").see("#change-password .done", "Changed")
	ann.click("#logout").see("header", "Login").open(s.url+"/democracy/login").enterDemocracy("ann", "third time lucky").see("header", "Profile")

	ann.open(s.url+"/democracy/profile").click("#delete-account summary").fill("#delete-account [name=password]", "third time lucky")
	ann.click("#delete-account button").see("header", "Login")
	s.logInAs("Ann", "third time lucky").is(401)
}
