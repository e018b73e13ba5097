package main

import (
	"testing"
	"time"
)

// asleep stops the page from hearing of the match, until wake.
func (b *tab) asleep() (wake func()) {
	b.t.Helper()
	b.eval(`addEventListener("live:view", window.deaf = e => { window.missed = e.detail; e.stopPropagation() }, true)`)
	return func() {
		b.t.Helper()
		b.eval(`(removeEventListener("live:view", deaf, true), document.dispatchEvent(new CustomEvent("live:view", {detail: missed})))`)
	}
}

func TestAMoveSentJustBeforeAReloadCounts(t *testing.T) {
	t.Parallel()
	s, _, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 60}, nil)
	ada.reload().see("#headline", "Round 1")
	ada.eval(`fetch("` + m.api("/choice") + `", {method: "POST", body: '{"round": 1, "choice": "rock"}'}).then(r => r.status)`)
	s.playRound(m, 1, others, "paper", "paper")
	ada.see("#headline", "You’re out").see("#detail", "paper beats rock")
}

func TestAMoveThatHangsDoesNotHoldUpTheNextRound(t *testing.T) {
	t.Parallel()
	s, _, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 60}, nil)
	ada.eval(`(real => { fetch = (url, init) => init.body?.includes('"round":1') ? new Promise(() => {}) : real(url, init) })(fetch)`)
	ada.choose("rock").see("#move", "Sending rock")
	s.playRound(m, 1, others, "paper", "paper")
	s.advance(time.Minute)
	s.advance(3 * time.Second)
	ada.see("#headline", "Round 2").choose("paper").see("#move", "Paper confirmed")
}

func TestARemovalIsNoticedAmongJoins(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw"})
	ada := newPhone(t).joinAs(m.JoinAll, "Ada")
	wake := ada.asleep()
	s.post(m.api("/remove"), m.Token, obj{"playerId": ada.eval("JSON.parse(game.dataset.state).view.you.playerId")}).ok()
	s.join(m, "Bob", "Cy")
	ada.wait("window.missed?.players === 2")
	wake()
	ada.see("#headline", "You were removed")
}

func TestARematchDoesNotCarryAWinnerAwayFromThePrize(t *testing.T) {
	t.Parallel()
	s, _, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 60, "prizes": obj{"1": obj{"name": "Laptop"}}}, nil)
	wake := ada.choose("paper").see("#move", "confirmed").asleep()
	s.playRound(m, 1, others, "rock", "rock")
	s.post(m.api("/rematch"), m.Token, nil).ok()
	ada.wait("window.missed?.next")
	wake()
	ada.see("#prize-name", "Laptop").click("#claim").see("#claimed", "Show this code").click("#next").see("#headline", "You’re in")
}

func TestAHallAsksOnlyForItsRanks(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	proxy := newBadProxy(t, s)
	m := s.newMatch(obj{"name": "Draw", "roundSeconds": 60, "prizes": obj{"1": obj{"name": "Laptop"}}})
	ada := newPhone(t).joinAs(proxy.URL+"/join/"+m.Code, "Ada")
	others := s.join(m, "Bob", "Cy")
	s.post(m.api("/practice"), m.Token, nil).ok()
	s.post(m.api("/start"), m.Token, nil).ok() // The practice round never gets a result.
	ada.see("#headline", "Round 2").choose("rock").see("#move", "confirmed")
	s.playRound(m, 2, others, "paper", "paper")
	ada.see("#headline", "You’re out")
	s.advance(3 * time.Second)
	s.playRound(m, 3, others, "paper", "rock")
	ada.see("#headline", "You came 3rd")
	s.post(m.api("/pass-prize"), m.Token, obj{"playerId": others[0].PlayerID}).ok()
	s.post(m.api("/claim"), others[1].Token, nil).ok()
	s.post(m.api("/rematch"), m.Token, nil).ok()
	ada.see("#headline", "You’re in")
	if asked := proxy.asked.Load(); asked != 1 {
		t.Errorf("the page asked for its private view %d times, want once", asked)
	}
}

func TestFiveMinutesCountFromThePress(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw"})
	host := newPhone(t).open(m.Control)
	s.advance(time.Hour)
	host.eval(`(real => { Date.now = () => real() + 3600e3 })(Date.now)`)
	host.click("#postpone summary").click("#later button").see("#run-lobby", "Starts in")
	s.get(m.api(""), "").ok(`"startingTime":"2027-01-08T13:05:`)
}
