package api_test

import (
	"net/http"
	"regexp"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestAPlanThatComesSecondIsRefusedAndNotDropped(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	dayTwo := obj{"name": "Day 2", "startingTime": "2027-01-09T12:00:00Z"}
	for _, c := range []struct {
		game   string
		first  obj
		second obj
	}{
		{"ducks", obj{}, dayTwo},
		{"ducks", dayTwo, obj{"name": "The final"}},
		{"ducks", obj{}, obj{"prizes": obj{"1": obj{"name": "Hat"}}}},
		{"ducks", obj{"prizes": obj{"1": obj{"name": "Mug"}, "2": obj{"name": "Pen"}}}, obj{"prizes": obj{"1": obj{"name": "Hat"}}}},
		{"undercover", obj{}, dayTwo},
	} {
		m := s.NewMatch(obj{"name": "Day 1", "game": c.game})
		s.Post(m.API("/cancel"), m.Token, nil).OK()
		s.Post(m.API("/rematch"), m.Token, c.first).OK()
		s.Post(m.API("/rematch"), m.Token, c.second).Is(http.StatusConflict, "already opened")
		s.Post(m.API("/rematch"), m.Token, c.first).OK()
		s.Post(m.API("/rematch"), m.Token, nil).OK()
	}
}

func TestAMatchThatIsPlannedForAnotherDayKeepsItsTime(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	const question = "Start it now? That cannot be undone. People affected: 2."
	soon := s.NewMatch(obj{"name": "Today", "startingTime": "2027-01-08T12:30:00Z"})
	s.Get("/control/"+soon.ID, soon.Token).OK().Lacks("Start it now?")

	m := s.NewMatch(obj{"name": "Day 2", "startingTime": "2027-01-11T10:00:00Z"})
	s.Join(m, "Ada", "Bo")
	s.Get("/control/"+m.ID, m.Token).OK(question)
	s.Post(m.API("/bots"), m.Token, obj{"count": 3}).OK()
	s.Get("/control/"+m.ID, m.Token).OK().Lacks("Start it now?")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Post(m.API("/finish"), m.Token, nil).OK()
	s.Get("/control/"+m.ID, m.Token).OK(`Leave it empty to keep <time datetime="2027-01-11T10:00:00Z"`).Lacks("start the game yourself")
}

// A page always carries the words, for its script. It asks only if they stand in data-confirm.
var earlyStartQuestion = regexp.MustCompile(`data-confirm="[^"]*Start it now\?`)

func TestAPlayingHostIsAskedBeforeAnEarlyStart(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	for _, game := range []string{"ducks", "undercover"} {
		for start, asks := range map[string]bool{"2027-01-08T12:30:00Z": false, "2027-01-11T10:00:00Z": true} {
			m := s.NewMatch(obj{"name": "Friday", "game": game, "startingTime": start})
			cookies := "parlor_host_" + m.ID + "=" + m.Token + "; parlor_seat_" + m.ID + "=" + s.Join(m, "Ada")[0].Token
			page := s.Get("/play/"+m.ID, "", "Cookie", cookies).OK().Body
			if earlyStartQuestion.MatchString(page) != asks {
				t.Errorf("%s at %s: asks is not %t", game, start, asks)
			}
		}
	}
}

func TestCancellingCountsThoseWhoAreNotHere(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Day 1"})
	s.Join(m, "Ada", "Bo", "Cy")
	s.Post(m.API("/roll-call"), m.Token, nil).OK()
	s.Get("/control/"+m.ID, m.Token).OK("That cannot be undone. People affected: 3.", "<small>0 of 3 here</small>")
}

func TestTheControlPageSaysWhatARevokeEndsAndWhoGetsAPrize(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Day 1"})
	s.NewCrew(m, "stage")
	page := s.Get("/control/"+m.ID, m.Token).OK(">Revoke the link for everybody<", ">Revoke this link<").Lacks(">Revoke<")
	page.OK("With prizes for ranks 3 and 10, places 1 to 3 win the first, and places 4 to 10 the second.")
}
