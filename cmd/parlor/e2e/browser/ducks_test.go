package browser_test

import (
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestDucksFromTheFormToTheClaim(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	host := browser.NewPhone(t).Open(s.URL).Inspect("home").Size(1200, 800).Inspect("home-wide")

	host.Fill("#host [name=name]", "Friday draw").Fill("[name=intro]", "Last one standing wins. <drumroll>")
	host.Fill("[name=prizeName]", "Laptop").Fill("[name=prizeLink]", "javascript:alert(1)")
	host.Click("#add-prize").Click("#add-prize").Click("#add-prize")
	host.Fill("#added-prizes .prize-row:nth-child(3) [name=prizeName]", "Duck sticker").Click("#host button.primary")
	host.See(".error", "The link of prize 1 must be a web address").Wait(`document.querySelector("[aria-invalid]")?.name === "prizeLink"`)
	if got := host.Eval(`["name", "intro", "prizeName"].map(n => document.querySelector("#host [name=" + n + "]").value)`); got != "Friday draw,Last one standing wins. <drumroll>,Laptop" {
		t.Fatalf("the form kept %q", got)
	}
	host.Fill("[name=prizeLink]", "https://example.com/laptop").Click("#host button.primary").See("h1", "Friday draw")
	link := host.Text("#join-all code")
	code := host.Text("#code")
	screen := host.Another().Size(1280, 720).Open(host.Eval(`document.querySelector("a[href*='/screen/']").href`))

	ada := browser.NewPhone(t).Open(link+"?utm_source=mail").Inspect("join").JoinAs(link, "Ada")
	ada.See("#intro", "wins. <drumroll>").See("#prize-list", "Laptop")
	bob := browser.NewPhone(t).Open(s.URL).Fill("[name=code]", " "+strings.ToLower(code)).Click("button.primary")
	bob.Fill("form:not(#host) [name=name]", "Bob").Click("button.primary").See("#headline", "You’re in")
	cy := browser.NewPhone(t).JoinAs(link, "Cy")
	ada.See("#detail", "3 players").Inspect("ducks-lobby")
	screen.See("#joined", "3").Inspect("screen-lobby")
	host.See("#roster", "Cy").Inspect("control-lobby").Click("#start button")

	ada.Choose("rock").Choose("paper").See("#move", "Paper confirmed").Inspect("ducks-choosing")
	ada.Reload().See("#move", "Paper confirmed").Open(link).See("#my-name", "Ada")
	screen.See(".pond-line", "1 of 3").Inspect("screen-choosing")
	bob.Choose("paper")
	cy.Choose("rock").See("#headline", "You’re out").See("#detail", "paper beats rock").See("#my-status", "ghost")
	cy.See("#label-rock", "1 · ✕ out").See("#label-paper", "2 · ✓ safe").See("#label-duck", "0 · ✓ safe").Inspect("ducks-out")
	ada.See("#headline", "You’re safe")
	screen.See("h2", "Rock: out!").See(".finalists", "Bob").Inspect("screen-results")
	host.See("#last-round", "out").Inspect("control-playing")

	s.Advance(3 * time.Second)
	cy.See("#headline", "as a ghost").Choose("rock").See("#move", "confirmed")
	ada.Choose("rock")
	bob.Choose("rock")
	cy.See("#headline", "You would have survived").See("#detail", "streak: 1").See("#label-rock", "2 ·")

	s.Advance(3 * time.Second)
	ada.Choose("scissors")
	bob.Choose("paper").See("#headline", "You came 2nd").See("#prize-name", "Duck sticker")
	cy.See("#headline", "You came 3rd of 3")
	ada.See("#headline", "You win!").See("#detail", "out of 3").See("#prize-name", "Laptop")
	if strings.Contains(ada.Eval("document.documentElement.outerHTML"), "example.com/laptop") {
		t.Fatal("the prize's link was on the page before the claim")
	}
	claim := ada.Click("#claim").Text("#claim-code")
	ada.Reload().See("#claim-code", claim).Wait(`document.querySelector("#prize-link").href === "https://example.com/laptop"`).Inspect("ducks-winner")
	screen.See(".podium", "Ada").Inspect("screen-podium")
	host.Size(390, 760).See("#rank-1", "claimed").Fill("#check-claim [name=code]", strings.ToLower(claim)).Click("#check-claim button").See(".done", "Ada, rank 1: Laptop")
	host.Inspect("control-finished")
}
