package main

import (
	"strings"
	"testing"
	"time"
)

func (b *tab) choose(option string) *tab {
	b.t.Helper()
	return b.click(`[data-option=` + option + `] button[aria-disabled=false]`)
}

func TestDucksFromTheFormToTheClaim(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	host := newPhone(t).open(s.url).inspect("home").size(1200, 800).inspect("home-wide")

	host.fill("#host [name=name]", "Friday draw").fill("[name=intro]", "Last one standing wins. <drumroll>")
	host.fill("[name=prizeName]", "Laptop").fill("[name=prizeLink]", "javascript:alert(1)")
	host.fill(".prize-row:last-child [name=prizeName]", "Duck sticker").click("#host button.primary")
	host.see(".error", "The link of prize 1 must be a web address").wait(`document.querySelector("[aria-invalid]")?.name === "prizeLink"`)
	if got := host.eval(`["name", "intro", "prizeName"].map(n => document.querySelector("#host [name=" + n + "]").value)`); got != "Friday draw,Last one standing wins. <drumroll>,Laptop" {
		t.Fatalf("the form kept %q", got)
	}
	host.fill("[name=prizeLink]", "https://example.com/laptop").click("#host button.primary").see("h1", "Friday draw")
	link, code := host.text("#join-all code"), host.text("#code")
	screen := host.another().size(1280, 720).open(host.eval(`document.querySelector("a[href*='/screen/']").href`))

	ada := newPhone(t).open(link+"?utm_source=mail").inspect("join").joinAs(link, "Ada")
	ada.see("#intro", "wins. <drumroll>").see("#prize-list", "Laptop")
	bob := newPhone(t).open(s.url).fill("[name=code]", " "+strings.ToLower(code)).click("button.primary")
	bob.fill("form:not(#host) [name=name]", "Bob").click("button.primary").see("#headline", "You’re in")
	cy := newPhone(t).joinAs(link, "Cy")
	ada.see("#detail", "3 players").inspect("ducks-lobby")
	screen.see("#joined", "3").inspect("screen-lobby")
	host.see("#roster", "Cy").inspect("control-lobby").click("#start button")

	ada.choose("rock").choose("paper").see("#move", "Paper confirmed").inspect("ducks-choosing")
	ada.reload().see("#move", "Paper confirmed").open(link).see("#my-name", "Ada")
	screen.see(".pond-line", "1 of 3").inspect("screen-choosing")
	bob.choose("paper")
	cy.choose("rock").see("#headline", "You’re out").see("#detail", "paper beats rock").see("#my-status", "ghost")
	cy.see("#label-rock", "1 · ✕ out").see("#label-paper", "2 · ✓ safe").see("#label-duck", "0 · ✓ safe").inspect("ducks-out")
	ada.see("#headline", "You’re safe")
	screen.see("h2", "Rock: out!").see(".finalists", "Bob").inspect("screen-results")
	host.see("#last-round", "out").inspect("control-playing")

	s.advance(3 * time.Second)
	cy.see("#headline", "as a ghost").choose("rock").see("#move", "confirmed")
	ada.choose("rock")
	bob.choose("rock")
	cy.see("#headline", "You would have survived").see("#detail", "streak: 1").see("#label-rock", "2 ·")

	s.advance(3 * time.Second)
	ada.choose("scissors")
	bob.choose("paper").see("#headline", "You came 2nd").see("#prize-name", "Duck sticker")
	cy.see("#headline", "You came 3rd of 3")
	ada.see("#headline", "You win!").see("#detail", "out of 3").see("#prize-name", "Laptop")
	if strings.Contains(ada.eval("document.documentElement.outerHTML"), "example.com/laptop") {
		t.Fatal("the prize's link was on the page before the claim")
	}
	claim := ada.click("#claim").text("#claim-code")
	ada.reload().see("#claim-code", claim).wait(`document.querySelector("#prize-link").href === "https://example.com/laptop"`).inspect("ducks-winner")
	screen.see(".podium", "Ada").inspect("screen-podium")
	host.see("#rank-1", "claimed").fill("#check-claim [name=code]", strings.ToLower(claim)).click("#check-claim button").see(".done", "Ada, rank 1: Laptop")
	host.size(390, 760).inspect("control-finished")
}
