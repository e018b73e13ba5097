package api_test

import (
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/templates/locale"
)

func TestThisSeasonsBoardStartsAfreshAtAWin(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	voters, _ := winInMidDay(s)
	s.WaitForStats()
	s.Get("/democracy/statistics", "").OK("Top earners").Lacks("This season")
	s.Post("/api/democracy/vote", voters[0], obj{"shape": "rock"}).OK()
	s.Advance(7 * time.Hour)
	s.WaitForStats()
	s.Get("/democracy/statistics", "").OK("This season")
}

func TestMyDaysDrawsTodaysShape(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	ann := s.RegisterVoters("Ann")[0]
	s.Post("/api/democracy/vote", ann, obj{"shape": "scissors"}).OK()
	s.Get("/democracy/history", ann).OK(`#scissors"`, "Voted for scissors.")
}

func TestEachLanguageGetsItsOwnChartsAndManifest(t *testing.T) {
	t.Parallel()
	s := apptest.NewDemoServer(t, 8, 40)
	s.WaitForStats()
	for path, id := range map[string]string{
		"/democracy/data?lang=": "democracy.chart.votes", "/democracy/statistics?lang=": "democracy.chart.wins",
		"/democracy/manifest.webmanifest?language=": "democracy.manifest",
	} {
		english, pseudo := locale.English.Say(id), locale.Pseudo.Say(id)
		s.Get(path+"en", "").OK(english)
		s.Get(path+locale.Pseudo.Tag, "").OK(pseudo).Lacks(english, "Show the numbers")
		s.Get(path+"en", "").OK(english).Lacks(pseudo)
	}
}
