package browser_test

import (
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestAStrangerPlaysDucksWithinOnePress(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	me := browser.NewPhone(t).Open(s.URL).Click(`form[action="/try/ducks"] button`)
	me.See("#standing", "101 still standing").Fits("a trial", ".option button").Choose("rock").See("#move", "confirmed")
	view := "/api/matches/" + me.MatchID()
	optionsStill := keepsStill(t, me, ".option")
	s.Advance(4 * time.Second)
	me.See("#label-rock", "·").Wait(`document.querySelectorAll("#pond :not(.fallen)[data-duck]").length === parseInt(standing.textContent)`)
	me.Inspect("trial")
	optionsStill("with the first result")
	for !strings.Contains(s.Get(view, "").Body, `"phase":"finished"`) {
		s.Advance(20 * time.Second)
	}
	me.See("#standing", "1 still standing").Wait(`/You came|You win/.test(headline.innerText)`).Inspect("trial-end")
	me.Fits("the offer", "#host-real").Click("#try-again").See("#standing", "101 still standing")
}
