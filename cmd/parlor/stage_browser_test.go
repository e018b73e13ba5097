package main

import (
	"strings"
	"testing"
	"time"
)

func TestAHostRunsAShowFromTheControlPage(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Keynote draw", "startingTime": "2027-01-08T12:10:00Z"})
	host := newPhone(t).size(1200, 800).open(m.Control).see("#only-local", "phones cannot open")
	ada := newPhone(t).joinAs(m.JoinAll, "Ada")
	others := s.join(m, "Rude", "Goose", "Dee")

	host.click("#postpone summary").click("#later button")
	ada.see("#starts", "14:")
	host.click("#offer summary").fill("#offer [name=prizeName]", "Laptop").click("#offer button")
	ada.see("#prize-list", "Laptop")
	host.click("#tickets summary").fill("[name=references]", "T-1\r\n\r\nT-2\n").click("#make-tickets button").see("#links", "T-2")

	row := "#seat-" + others[0].PlayerID
	host.click(row+" summary").fill(row+" [name=name]", "Bo")
	s.join(m, "Late") // A refresh must not cost the host what they are typing.
	host.see("#run-lobby", "5 players").click(row+" form button").see(row, "Bo").see("#roster", "Late")
	host.click("#name-rules summary").fill("[name=denyList]", "goose").click("#name-rules button").wait(`!roster.innerText.includes("Goose")`)
	host.click("#roster li summary").click("#roster li .danger").see("#run-lobby", "4 players")
	host.click("#lock button").see("#lock", "Unlock").inspect("control-moderating")
	newPhone(t).open(m.JoinAll).see(".error", "locked").inspect("join-locked")

	host.click("#practice button")
	ada.see("#headline", "Practice").choose("rock").see("#move", "confirmed")
	s.playRound(m, 1, others, "paper", "paper", "paper")
	ada.see("#headline", "You would be out")
	s.advance(3 * time.Second)
	ada.see("#tally", "That was practice")

	host.click("#rotate button").wait(`!token.innerText.includes(` + quoted(m.Token) + `)`)
	s.post(m.api("/start"), m.Token, nil).is(401)
	host.click("#start button").click("#pause button")
	ada.see("#headline", "Paused")
	host.click("#resume button")
	ada.choose("paper").see("#move", "confirmed")
	s.playRound(m, 2, others, "rock", "rock", "rock")
	ada.see("#prize-name", "Laptop")
	host.click("#rank-1 button").see("#rank-2", "Laptop")
	ada.wait(`award.hidden`)

	host.click("#again button").see("#run-lobby", "4 players")
	ada.see("#headline", "You’re in")
	host.click("#cancel button").see("#run-cancelled", "cancelled")
	ada.see("#headline", "cancelled")
}

func TestTheProjectorShowsTheFieldAndNoSecret(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Keynote draw", "prizes": obj{"1": obj{"name": "Laptop", "link": "https://example.com/voucher"}}})
	seats := s.join(m, strings.Fields(strings.Repeat("Alex ", 60))...)
	screen := newPhone(t).size(1280, 720).open(m.Screen).see("#code", m.Code[:3]).see("#joined", "60")
	screen.click("#sound").click("#hide-code").see("#hide-code", "Show").click("#sound")
	overlay := newPhone(t).size(1280, 720).open(m.Screen+"&overlay=1").see("#code", m.Code[:3])
	if got := overlay.eval(`[document.documentElement, document.body].map(e => getComputedStyle(e).backgroundColor)`); got != "rgba(0, 0, 0, 0),rgba(0, 0, 0, 0)" {
		t.Errorf("the overlay's background is %s", got)
	}
	s.post(m.api("/start"), m.Token, nil).ok()
	s.playRound(m, 1, seats, strings.Fields(strings.Repeat("rock rock paper paper scissors duck ", 10))...)
	screen.see("#field", "60 → 50").wait(`document.querySelectorAll(".dots .falling").length === 10`).inspect("screen-field")
	overlay.see("h2", "Scissors: out!").inspect("screen-overlay")
	page := screen.eval("location.href + document.documentElement.outerHTML")
	for _, secret := range []string{m.Token, "token=", "voucher", m.Code, m.Code[:3] + " " + m.Code[3:], "Alex"} {
		if strings.Contains(page, secret) {
			t.Errorf("the projector has %q", secret)
		}
	}
	s.post(m.api("/cancel"), m.Token, nil).ok()
	next := decode[struct{ Next string }](s.post(m.api("/rematch"), m.Token, nil)).Next
	overlay.wait(`location.href.endsWith("`+next+`?overlay=1")`).see("#joined", "60")
}

func TestALoneNewcomerRehearsesWithBots(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	host := newPhone(t).open(s.url).fill("#host [name=name]", "Try-out").click("#host button.primary")
	host.wait(shown("#add-bots")).inspect("control-empty").click("#add-bots button").see("#roster", "bot")
	me := host.another().joinAs(host.eval(`document.querySelector("#play-too").href`), "Me")
	host.click("#start button")
	me.choose("rock").see("#move", "confirmed")
	view := "/api/matches/" + me.eval(`location.pathname.split("/")[2]`)
	for range 1000 {
		if s.advance(time.Second); strings.Contains(s.get(view, "").body, `"phase":"finished"`) {
			break
		}
	}
	host.see("#standings", "wins").see("#standings", "bot")
	me.wait(`/You came|You win/.test(headline.innerText)`)
}

func TestASeatMovesToAnotherBrowser(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw"})
	old := newPhone(t).joinAs(m.JoinAll, "Ada")
	code := old.click(".seat-foot summary").text("#recovery")
	other := newPhone(t).open(m.JoinAll).click("a[href^='/recover/']").fill("[name=code]", "AAAA").click("button.primary").see(".error", "No seat").inspect("recover")
	other.fill("[name=code]", strings.ToLower(code)).click("button.primary").see("#my-name", "Ada")
	old.reload().see("#my-name", "Watching")
}

func TestThePlainPagesAreAccessible(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	b := newPhone(t)
	for _, page := range []string{"rules", "player", "signin", "credits", "nowhere"} {
		b.open(s.url + "/" + page).inspect(page)
	}
}
