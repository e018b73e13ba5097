package browser_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestAMoveSentJustBeforeAReloadCounts(t *testing.T) {
	t.Parallel()
	s, _, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 60}, nil)
	ada.Reload().See("#headline", "Round 1")
	ada.Eval(`fetch("` + m.API("/choice") + `", {method: "POST", body: '{"round": 1, "choice": "rock"}'}).then(r => r.status)`)
	s.PlayRound(m, 1, others, "paper", "paper")
	ada.See("#headline", "You’re out").See("#detail", "paper beats rock")
}

func TestAMoveThatHangsDoesNotHoldUpTheNextRound(t *testing.T) {
	t.Parallel()
	s, _, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 60}, nil)
	ada.Eval(`(real => { fetch = (url, init) => init.body?.includes('"round":1') ? new Promise(() => {}) : real(url, init) })(fetch)`)
	ada.Choose("rock").See("#move", "Sending rock")
	s.PlayRound(m, 1, others, "paper", "paper")
	s.Advance(time.Minute)
	s.Advance(3 * time.Second)
	ada.See("#headline", "Round 2").Choose("paper").See("#move", "Paper confirmed")
}

func TestARemovalIsNoticedAmongJoins(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")
	wake := ada.IgnoreUpdates()
	s.Post(m.API("/remove"), m.Token, obj{"playerId": ada.Eval("JSON.parse(game.dataset.state).view.you.playerId")}).OK()
	s.Join(m, "Bob", "Cy")
	ada.Wait("window.missed?.players === 2")
	wake()
	ada.See("#headline", "You were removed")
}

func TestARematchDoesNotCarryAWinnerAwayFromThePrize(t *testing.T) {
	t.Parallel()
	s, _, m, ada, others := proxiedMatch(t, obj{"roundSeconds": 60, "prizes": obj{"1": obj{"name": "Laptop"}}}, nil)
	wake := ada.Choose("paper").See("#move", "confirmed").IgnoreUpdates()
	s.PlayRound(m, 1, others, "rock", "rock")
	s.Post(m.API("/rematch"), m.Token, nil).OK()
	ada.Wait("window.missed?.next")
	wake()
	ada.See("#prize-name", "Laptop").Click("#claim").See("#claimed", "Show this code").Click("#next").See("#headline", "You’re in")
}

func TestAPageAsksForItsPrivateViewOnlyToLearnItsRank(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	proxy := newBadProxy(t, s)
	m := s.NewMatch(obj{"name": "Draw", "roundSeconds": 60, "prizes": obj{"1": obj{"name": "Laptop"}}})
	ada := browser.NewPhone(t).JoinAs(proxy.URL+"/join/"+m.Code, "Ada")
	others := s.Join(m, "Bob", "Cy")
	s.Post(m.API("/practice"), m.Token, nil).OK()
	s.Post(m.API("/start"), m.Token, nil).OK() // The practice round never gets a result.
	ada.See("#headline", "Round 2").Choose("rock").See("#move", "confirmed")
	s.PlayRound(m, 2, others, "paper", "paper")
	ada.See("#headline", "You’re out")
	s.Advance(3 * time.Second)
	s.PlayRound(m, 3, others, "paper", "rock")
	ada.See("#headline", "You came 3rd")
	s.Post(m.API("/pass-prize"), m.Token, obj{"playerId": others[0].PlayerID}).OK()
	s.Post(m.API("/claim"), others[1].Token, nil).OK()
	s.Post(m.API("/rematch"), m.Token, nil).OK()
	ada.See("#headline", "You’re in")
	if asked := proxy.asked.Load(); asked != 1 {
		t.Errorf("the page asked for its private view %d times, want once", asked)
	}
}

func TestFiveMinutesCountFromThePress(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	host := browser.NewPhone(t).Open(m.Control)
	s.Advance(time.Hour)
	host.Eval(`(real => { Date.now = () => real() + 3600e3 })(Date.now)`)
	host.Click("#postpone summary").Click("#later button").See("#run-lobby", "Starts in")
	s.Get(m.API(""), "").OK(`"startingTime":"2027-01-08T13:05:`)
}
