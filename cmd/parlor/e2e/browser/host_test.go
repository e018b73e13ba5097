package browser_test

import (
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestAHostRunsAShowFromTheControlPage(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Keynote draw", "startingTime": "2027-01-08T12:10:00Z"})
	host := browser.NewPhone(t).Size(1200, 800).Open(m.Control).See("#only-local", "phones cannot open")
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")
	others := s.Join(m, "Rude", "Goose", "Dee")

	host.Click("#postpone summary").Click("#later button")
	ada.See("#starts", "14:")
	host.Click("#offer summary").Fill("#offer [name=prizeName]", "Laptop").Click("#offer-prizes > button")
	ada.See("#prize-list", "Laptop")
	host.Click("#links summary").Click("#tickets summary").Fill("[name=references]", "T-1\r\n\r\nT-2\n").Click("#make-tickets button").See("#links", "T-2")

	row := "#seat-" + others[0].PlayerID
	host.Click(row+" summary").Fill(row+" [name=name]", "Bo")
	s.Join(m, "Late") // A refresh must not cost the host what they are typing.
	host.See("#run-lobby", "5 players").Click(row+" form button").See(row, "Bo").See("#roster", "Late")
	host.Click("#name-rules summary").Fill("[name=denyList]", "goose").Click("#name-rules button").Wait(`!roster.innerText.includes("Goose")`)
	host.Click("#roster li summary").Click("#roster li .danger").See("#run-lobby", "4 players")
	host.Click("#lock button").See("#lock", "Unlock").Inspect("control-moderating")
	browser.NewPhone(t).Open(m.JoinAll).See(".error", "locked").Inspect("join-locked")

	host.Click("#practice button")
	ada.See("#headline", "Practice").Choose("rock").See("#move", "confirmed")
	s.PlayRound(m, 1, others, "paper", "paper", "paper")
	ada.See("#headline", "You would be out")
	s.Advance(3 * time.Second)
	ada.See("#tally", "That was practice")

	host.Click("#api summary").Click("#rotate button").Wait(`!token.innerText.includes(` + browser.Quoted(m.Token) + `)`)
	s.Post(m.API("/start"), m.Token, nil).Is(401)
	host.Click("#start button").Click("#pause button")
	ada.See("#headline", "Paused")
	host.Click("#resume button")
	ada.Choose("paper").See("#move", "confirmed")
	s.PlayRound(m, 2, others, "rock", "rock", "rock")
	ada.See("#prize-name", "Laptop")
	host.Eval(recordPrompts + ", ''")
	winner := host.Text("#rank-1 bdi")
	host.Click("#rank-1 button").Wait(asked(winner+" · Laptop")).See("#rank-2", "Laptop")
	ada.Wait(`award.hidden`)

	host.Wait(`!document.querySelector("#press-cover")`).Click("#again button").See("#run-lobby", "4 players")
	ada.See("#headline", "You’re in")
	host.Click("#cancel button").See("#run-cancelled", "cancelled")
	ada.See("#headline", "cancelled")
}

func TestTheProjectorShowsTheFieldAndNoSecret(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Keynote draw", "prizes": obj{"1": obj{"name": "Laptop", "link": "https://example.com/voucher"}}})
	seats := s.Join(m, strings.Fields(strings.Repeat("Alex ", 60))...)
	screen := browser.NewPhone(t).Size(1280, 720).Open(m.Screen).See("#code", m.Code[:3]).See("#joined", "60")
	screen.Click("#sound").Click("#hide-code").See("#hide-code", "Show").Click("#sound")
	overlay := browser.NewPhone(t).Size(1280, 720).Open(m.Screen+"&overlay=1").See("#code", m.Code[:3])
	if got := overlay.Eval(`[document.documentElement, document.body].map(e => getComputedStyle(e).backgroundColor)`); got != "rgba(0, 0, 0, 0),rgba(0, 0, 0, 0)" {
		t.Errorf("the overlay's background is %s", got)
	}
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, seats, strings.Fields(strings.Repeat("rock rock paper paper scissors duck ", 10))...)
	screen.See("#field", "60 → 50").Wait(`document.querySelectorAll(".crowd .falling").length === 10`).Inspect("screen-field")
	overlay.See("h2", "Scissors: out!").Inspect("screen-overlay")
	page := screen.Eval("location.href + document.documentElement.outerHTML")
	for _, secret := range []string{m.Token, "token=", "voucher", m.Code, m.Code[:3] + " " + m.Code[3:], "Alex"} {
		if strings.Contains(page, secret) {
			t.Errorf("the projector has %q", secret)
		}
	}
	s.Post(m.API("/cancel"), m.Token, nil).OK()
	next := apptest.Decode[struct{ Next string }](s.Post(m.API("/rematch"), m.Token, nil)).Next
	overlay.Wait(`location.href.endsWith("`+next+`?overlay=1")`).See("#joined", "60")
}

func TestALoneNewcomerRehearsesWithBots(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	host := browser.NewPhone(t).Open(s.URL).Fill("#host [name=name]", "Try-out").Click("#host button.primary")
	host.Wait(browser.Shown("#add-bots")).Inspect("control-empty").Click("#add-bots button").See("#players", "100")
	me := host.Another().JoinAs(host.Eval(`document.querySelector("#play-too").href`), "Me")
	host.Click("#start button")
	me.Choose("rock").See("#move", "confirmed")
	view := "/api/matches/" + me.Eval(`location.pathname.split("/")[2]`)
	for range 1000 {
		s.Advance(time.Second)
		if strings.Contains(s.Get(view, "").Body, `"phase":"finished"`) {
			break
		}
	}
	host.See("#standings", "wins").See("#standings", "bot")
	me.Wait(`/You came|You win/.test(headline.innerText)`)
}

func TestASeatMovesToAnotherBrowser(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	old := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")
	code := old.Click(".seat-foot summary").Text("#recovery")
	other := browser.NewPhone(t).Open(m.JoinAll).Click("a[href^='/recover/']").Fill("[name=code]", "AAAA").Click("button.primary").See(".error", "No seat").Inspect("recover")
	other.Fill("[name=code]", strings.ToLower(code)).Click("button.primary").See("#my-name", "Ada")
	old.Reload().See("#my-name", "Watching")
}

func TestThePlainPagesAreAccessible(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	b := browser.NewPhone(t)
	for _, page := range []string{"rules", "player", "signin", "credits", "nowhere"} {
		b.Open(s.URL + "/" + page).Inspect(page)
	}
}
