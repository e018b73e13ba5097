package browser_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestAShowOnCueEndsInTheDrawAndATextPrize(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	host := browser.NewPhone(t).Size(1200, 800).Open(s.URL).Fill("#host [name=name]", "Keynote draw")
	host.Fill("[name=prizeRank]", "4").Fill("[name=prizeName]", "Game").Fill("[name=prizeSecret]", "KEY-<1>")
	host.See(".prize-count", "Keys: 1. Winners: 4.").Fill("[name=prizeShared]", "true").Click("#timing summary")
	host.Fill("[name=finishWithinSeconds]", "60").Click("[name=cueRounds]").Click("#host button.primary").See("h1", "Keynote draw")
	m := apptest.Match{ID: host.MatchID(), JoinAll: host.Eval(`document.querySelector("#join-all code").textContent`)}
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")
	bob := browser.NewPhone(t).JoinAs(m.JoinAll, "Bob")
	others := s.Join(m, "Cy", "Di")
	host.See("#forecast", "With 4 playing").See("#forecast", "shrink to 5 seconds").Inspect("control-setup")
	host.Click("#suggest-idle button").Wait(`!document.querySelector("#suggest-idle")`)

	// A change to the prizes keeps what was there.
	host.Click("#offer summary").Click("#add-prize").Fill("#added-prizes [name=prizeRank]", "20")
	host.Fill("#added-prizes [name=prizeName]", "Sticker").Click("#offer-prizes > button")
	ada.See("#prize-list", "1st–4th Game").See("#prize-list", "Sticker")

	host.Click("#start button")
	for round := 1; round <= 2; round++ {
		ada.See("#headline", fmt.Sprint("Round ", round)).See("#tally", "5 seconds this round").Choose("rock").See("#move", "confirmed")
		s.PlayRound(m, round, others, "rock", "rock")
		s.Advance(5 * time.Second)
		s.Advance(4 * time.Second)
		ada.See("#tally", "the host opens the next round")
		if round == 1 {
			bob.See("#idle", "you are out").Inspect("ducks-idle")
			// The server's clock stands still from here, so only the page can count on.
			host.Wait(`(slot => slot && !slot.textContent.includes(":" + slot.dataset.seconds))(document.querySelector("#slot-left"))`)
		}
		host.See("#cue", fmt.Sprint("Open round ", round+1)).Inspect("control-cue").Click("#cue button")
	}
	bob.See("#detail", "You had stopped choosing")
	ada.See("#headline", "Round 3")
	host.Click("#finish button").See("#decided", "The draw decided among the last 3")
	screen := host.Another().Size(1280, 720).Open(s.URL+"/screen/"+m.ID).See("#decided", "The draw decided among the last 3 of 4")
	screen.AtMoment("draw", 2000).See("#scene-draw", "The draw decides")
	ada.See("#detail", "The draw decided").Click("#claim").See("#secret", "KEY-<1>").Inspect("ducks-secret")
	code := ada.Text("#claim-code")

	// The next game fetches those who stayed with their prizes, and both they and the host find the way back.
	host.Size(320, 640).Inspect("control-drawn").Click("#again button").Wait(browser.Shown("#last-claims"))
	ada.Wait(browser.Shown("#next"))
	// So it does a tab of the last game that the browser has loaded again since.
	bob.BeforeEachPage(`document.addEventListener("roll:view", () => window.sawLobby = true)`)
	bob.Open(s.URL + "/play/" + m.ID).Wait("window.sawLobby === true")
	host.Click("#start button")
	bob.See("#headline", "Round 1")
	ada.See("#headline", "Round 1").Click("#last-game").See("#secret", "KEY-<1>").See("#next-started", "has started")
	host.Click("#last-claims").Fill("#check-claim [name=code]", code).Click("#check-claim button").See(".done", "Ada")
}

func TestAnOpenDucksPageFollowsItsSeat(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "prizes": obj{"1": obj{"name": "Laptop"}}})
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")
	id := ada.Eval("JSON.parse(game.dataset.state).view.you.playerId")
	others := s.Join(m, "Bob", "Cy")
	s.Post(m.API("/rename"), m.Token, obj{"playerId": id, "name": "Adele"}).OK()
	ada.See("#my-name", "Adele")
	s.Post(m.API("/start"), m.Token, nil).OK()
	ghost := browser.NewPhone(t).JoinAs(m.JoinAll, "Late").Choose("scissors").See("#move", "confirmed")
	ada.Choose("rock").See("#move", "confirmed")
	s.PlayRound(m, 1, others, "rock", "rock")
	ghost.See("#headline", "That would have been out").See("#detail", "rock beats scissors").See("#label-scissors", "0 · ✕ out")
	ada.See("#label-scissors", "0 · ✓ safe")
	s.Post(m.API("/recover"), "", obj{"code": ghost.Eval("recovery.textContent")}).OK()
	ghost.See("#headline", "Your seat is no longer here")

	s.Advance(3 * time.Second)
	ada.Choose("paper").See("#move", "confirmed")
	s.PlayRound(m, 2, others, "rock", "rock")
	ada.See("#prize-name", "Laptop")
	s.Post(m.API("/pass-prize"), m.Token, obj{"playerId": id}).OK()
	ada.See("#passed", "passed your unclaimed prize on")
	s.Post(m.API("/erase"), m.Token, obj{}).OK()
	ada.See("#my-name", "Player 1").See("#title", "Erased game")
}

// seen is a script for whether an element can be seen, whatever animates it.
func seen(selector string) string {
	return "document.querySelector(" + browser.Quoted(selector) + ").checkVisibility({opacityProperty: true, visibilityProperty: true})"
}

func TestTheProjectorTellsAWholeMatch(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{
		"name": "Harbour Conf prize draw", "intro": "Last one standing takes the laptop.", "finishWithinSeconds": 180,
		"prizes": obj{"1": obj{"name": "Laptop"}, "2": obj{"name": "Headphones"}, "10": obj{"name": "Rubber duck"}},
	})
	seats := s.Join(m, append([]string{"Ada", "Bartholomew", "Cy", "Dee Dee", "Eun-ji", "Farouk"}, strings.Fields(strings.Repeat("Alex ", 114))...)...)
	screen := browser.NewPhone(t).Size(1280, 720).Open(m.Screen)
	overlay := browser.NewPhone(t).Size(1280, 720).Open(m.Screen + "&overlay=1")
	scene := func(name, selector, text string) {
		t.Helper()
		screen.See(selector, text).Size(1920, 1080).AtMoment("show-"+name+"-large", 9500).Size(1280, 720).Inspect("show-" + name)
		if overlay.Eval(`document.querySelector(".strip").getBoundingClientRect().top < innerHeight * 0.84`) == "true" {
			t.Errorf("in %s the overlay is no slim strip", name)
		}
	}
	screen.See("#joined", "120").Wait(`!document.querySelector(".arrivals")`)
	s.Post(m.API("/arrivals"), m.Token, obj{"names": true}).OK()
	scene("1-lobby", ".arrivals", "Alex 114")
	s.Get(m.API("/poll"), "").OK().Lacks("Alex")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, seats, strings.Fields(strings.Repeat("paper ", 50)+strings.Repeat("scissors ", 38))...)
	scene("2-choosing", "#length", "7 seconds this round")
	s.PlayRound(m, 1, seats[88:], strings.Fields(strings.Repeat("rock ", 32))...)
	scene("3-reveal", ".why", "Rock was the rarest.")
	screen.AtMoment("reveal", 500).Wait(`!(`+seen(".reveal b")+`)`).AtMoment("reveal", 1900).Wait(seen(".why"))
	overlay.See("h2", "Rock: out!").Inspect("show-overlay")
	s.Advance(3 * time.Second)
	s.PlayRound(m, 2, seats, strings.Fields(strings.Repeat("paper ", 6)+strings.Repeat("rock ", 82))...)
	s.Advance(3 * time.Second)
	s.PlayRound(m, 3, seats, "scissors", "scissors", "paper")
	scene("4-few", ".finalists", "Farouk")
	screen.Wait(`document.querySelectorAll(".bubble.ready").length === 3 && !document.querySelector(".bubble.shown")`)
	s.PlayRound(m, 3, seats[3:], "paper", "paper", "paper")
	scene("5-choices", ".character.out", "Farouk")
	s.Advance(3 * time.Second)
	scene("6-duel", "h2", "the duel")
	s.PlayRound(m, 4, seats, "rock", "rock")
	scene("7-tie", "h2", "No winner yet")
	s.Advance(3 * time.Second)
	s.PlayRound(m, 5, seats, "rock", "scissors")
	scene("8-podium", "#decided", "rock beats scissors")
	overlay.See("h2", "Ada wins!").Inspect("show-overlay-podium")
	s.Get("/screen/"+m.ID, m.Token).OK("Rubber duck", "<b>10th</b>").Lacks("<b>11th</b>")
	screen.Size(1920, 1080)
	for ms, want := range map[int]string{3500: "true,false,false", 5000: "false,true,false", 9500: "false,true,true"} {
		shown := "[" + seen(".prelude .character.out") + "," + seen(".place-3") + "," + seen(".place-1") + "]"
		if got := screen.AtMoment("finale", ms).Eval(shown); got != want {
			t.Errorf("after %d ms the deciding round, third and first place show as %s, want %s", ms, got, want)
		}
	}
	browser.NewPhone(t).Size(320, 640).Open(m.Control).Open(s.URL+"/replay/"+m.ID).See(".podium", "Bartholomew").Inspect("show-9-replay")
}

func TestTheProjectorAlwaysSaysHowToJoin(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	s.Post(m.API("/replace-code"), m.Token, nil).OK()
	s.Get("/screen/"+m.ID, m.Token).OK("Join at").Lacks("ticket")
	s.Post("/api/newLink", m.Token, obj{"count": 2, "uses": 1}).OK()
	s.Get("/screen/"+m.ID, m.Token).OK("Join at", "Got a ticket?")
	s.Get("/screen/"+m.ID+"?hideCode=1", m.Token).OK("open the link on your ticket").Lacks("Join at")
	s.Post(m.API("/lock"), m.Token, obj{"locked": true}).OK()
	s.Get("/screen/"+m.ID, m.Token).OK("Joining is closed")
}

func TestKeysArePastedAsLinesAndTheRestAreKept(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Friday"})
	s.Join(m, "Ada", "Bo")
	host := browser.NewPhone(t).Open(m.Control).Click("#offer summary").Fill("[name=prizeName]", "Laptop").Click("#add-prize")
	host.Fill("#added-prizes [name=prizeRank]", "4").Fill("#added-prizes [name=prizeName]", "Game")
	host.Fill("#added-prizes [name=prizeSecret]", "KEY-A\n\nKEY-B").Reload()
	host.See("#added-prizes", "Keys: 2. Winners: 3.").Click("#offer-prizes > button").See("#offer .error", "each of its 3 winners").Inspect("control-keys")
	host.Fill("#added-prizes [name=prizeSecret]", "KEY-A\nKEY-B\nKEY-C").Click("#offer-prizes > button").See("#round .prizes", "Game")
	host.Wait(`document.querySelectorAll(".prize-row").length === 2`).See("#offer", "Keys: 3. Winners: 3.")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Post(m.API("/finish"), m.Token, nil).OK()
	host.Click("#spare-keys summary").See("#spare-keys", "KEY-C").Inspect("control-spare-keys")
}
