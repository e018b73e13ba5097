package browser_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
)

func TestTodayFollowsTheTeamsAndShowsTheWinningSpend(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters := s.RegisterVoters("Ann", "Bob")
	for range 12 {
		s.PlayDay(voters, "rock", "rock")
	}
	ann := loggedInPhone(t, s, "Ann").Size(390, 664)
	s.Post("/api/democracy/switch", voters[1], obj{"team": s.DemocracyView(voters[0]).You.Team}).OK()
	ann.Eval(`document.querySelector("#teams").scrollIntoView()`)
	ann.See(".squad[open]", "Bob").See(".squad [aria-current]", "Ann")

	// A notice and an unsent amount are about one day's points.
	ann.Fill("[name=points]", "1").Click("#boost").See("#spend .done", "Spent").See("#points", "11 points")
	ann.Wait(`!document.querySelector("#press-cover")`).Fill("[name=points]", "11")
	s.PlayDay(nil)
	ann.See("h1", "Day 14").Wait(`!document.querySelector("#spend .done") && !document.querySelector("#amount input").value`)

	ann.Fill("[name=points]", "6").Click("#boost").See(".victory", "You were on the winning team")
	ann.Wait(`(box => box.top >= 0 && box.bottom <= innerHeight)(document.querySelector(".victory").getBoundingClientRect())`)
}

// The test's clock begins on a Friday at noon.
func TestAVoteThatMeetsTheWeekendAndMondaysOpening(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) { o.Weekdays = true })
	ann := browser.NewPhone(t).Open(s.URL+"/democracy/signup?shape=paper&day=1").See("#vote-waits", "paper")
	s.Advance(13 * time.Hour)
	s.Get("/democracy/signup?shape=paper&day=1", "").OK().Lacks("as soon as you are in")
	ann.SubmitLogin("Ann", apptest.VoterPassword).See("#uncounted", "Your vote was not cast").Inspect("democracy-weekend-uncounted")

	s.Advance(47*time.Hour - time.Second)
	if view := s.DemocracyView(""); !view.Weekend() || view.Votes.Total() != 0 {
		t.Fatalf("a second before Monday the view is %+v", view)
	}
	s.Advance(time.Second)
	ann.Wait(`!document.querySelector("#weekend, #uncounted")`).See("h1", "Day 2")
	ann.Click("[value=rock]").Click("#cast").See("#voted", "Your vote is in")
	s.Verify()
}
