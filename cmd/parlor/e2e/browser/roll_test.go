package browser_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

// showPage tells a page that it is on screen, or not.
func showPage(tab *browser.Tab, visible string) {
	tab.Eval(`Object.defineProperty(document, "hidden", {value: !` + visible + `, configurable: true}),
		document.dispatchEvent(new Event("visibilitychange"))`)
}

func TestVisiblePagesAnswerTheRollOnTwoDays(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Day 1", "onePrizeEach": true, "prizes": obj{"1": obj{"name": "Laptop"}}})
	ada := browser.NewPhone(t).JoinAs(m.JoinAll, "Ada")
	bob := browser.NewPhone(t).JoinAs(m.JoinAll, "Bob")
	pocketed := browser.NewPhone(t).JoinAs(m.JoinAll, "Cy")
	showPage(pocketed, "false")
	s.Join(m, "Di")
	s.Post(m.API("/details"), m.Token, obj{"name": "Opening day"}).OK()
	ada.See("#title", "Opening day").See("#one-prize-each", "One prize each")

	host := browser.NewPhone(t).Open(m.Control)
	host.Click("#roll-call button").See("#absent", "Not here: 2").See("#roster", "not here").Inspect("control-roll-call")
	host.Click("#start button")
	ada.Choose("paper")
	showPage(pocketed, "true")
	pocketed.See("#my-status", "ghost")
	bob.Choose("rock").See("#headline", "You came 2nd").See("[data-record=played]", "1")
	ada.See("[data-record=prizes]", "1").Inspect("ducks-record")

	// Ada's page stays with her prize, and answers for the next match all the same.
	showPage(pocketed, "false")
	s.Advance(20 * time.Hour)
	s.Post(m.API("/rematch"), m.Token, obj{"name": "Day 2"}).OK()
	next := bob.See("#title", "Day 2").See("[data-record=played]", "1").MatchID()
	host.Open(s.URL+"/control/"+next).See("#absent", "Not here: 2")
	showPage(pocketed, "true")
	host.See("#absent", "Not here: 1")
}
