package api_test

import (
	"database/sql"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
	"parlor/http/games"
	"parlor/projections/stats"
)

func sendCommand(s *apptest.Server, to engine.Ref, account string, cmd domain.Command) []domain.Event {
	s.T.Helper()
	result := s.App.Engine.Do(s.T.Context(), engine.Request{To: to, By: domain.Viewer{Account: account}, Command: cmd})
	if result.Err != nil {
		s.T.Fatal(result.Err)
	}
	return result.Events
}

func addVoter(s *apptest.Server, username string, shape domain.Shape, profile accounts.Profile) string {
	s.T.Helper()
	people := engine.ID(accounts.StreamID)
	season := engine.Alias(democracy.Alias)
	account := sendCommand(s, people, "", accounts.SignUp{Username: username, PasswordHash: "hash"})[0].(*accounts.AccountCreated).Account
	sendCommand(s, people, account, accounts.SaveProfile{Profile: profile})
	sendCommand(s, season, account, democracy.Enrol{})
	sendCommand(s, season, account, democracy.CastVote{Shape: shape})
	return account
}

func TestDataPagesFollowTheGame(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	ada := addVoter(s, "AdaTheFirst", domain.Paper, accounts.Profile{Colour: "purple", Email: "ada@example.com", TimeZone: "Antarctica/Troll"})
	addVoter(s, "BobOne", domain.Rock, accounts.Profile{})
	addVoter(s, "BobTwo", domain.Rock, accounts.Profile{})
	s.Advance(5 * time.Hour)
	s.WaitForStats()
	s.Get("/democracy/data", "").OK("History starts at the day’s close", `16:00</th><td>2</td><td>1</td><td>0</td>`).Lacks("20:00", "Simulated")
	s.Get("/democracy/statistics", "").OK("Nothing to count yet").Lacks("Ada")
	s.Advance(4 * time.Hour)
	s.Get("/democracy/data", "").OK("20:00")

	s.Advance(4 * time.Hour)
	s.WaitForStats()
	s.Get("/democracy/data", "").OK("Friday 8 January 2027", "Rock won.", "rock earned 5, paper 2 and scissors 1", "race in season 1", "Shape share over time")
	s.Get("/democracy/statistics", "").OK("3 votes · 3 players · 1 closed day", "13 comparisons still waiting",
		"<td>1</td><th scope=\"row\"><bdi>BobTwo</bdi></th><td>5</td>", "<td>3</td><th scope=\"row\"><bdi>AdaTheFirst</bdi></th><td>2</td>").Lacks("urple", "Antarctica", ada)

	sendCommand(s, engine.Alias(democracy.Alias), ada, democracy.Leave{})
	sendCommand(s, engine.ID(accounts.StreamID), ada, accounts.Delete{Checked: accounts.Credentials{Account: ada, PasswordHash: "hash"}})
	s.Get("/democracy/statistics", "").OK("BobOne").Lacks("AdaTheFirst")
	apptest.Eventually(t, "the data folder to lose every trace", func() bool {
		files, _ := filepath.Glob(filepath.Join(s.Options.Data, "*"))
		for _, name := range files {
			if data, _ := os.ReadFile(name); regexp.MustCompile("AdaTheFirst|purple|ada@example|Antarctica").Match(data) {
				return false
			}
		}
		return len(files) > 2
	})
	if _, err := stats.Compare(t.Context(), s.Options.Data, games.All.Schema(), s.App.Store.Reader, nil); err != nil {
		t.Error(err)
	}
}

func TestDataHistoryReachesEveryDay(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it makes a long history")
	s := apptest.NewDemoServer(t, 100, 2)
	s.Get("/democracy/data", "").OK("Simulated", "Today so far", "<h2>Day 100 ", ">Day 11</a>").Lacks(">Day 10</a>", `rel="next"`)
	s.Get("/democracy/data?day=+3+", "").OK("<h2>Day 3 ", ">Day 10</a>", `rel="next" href="?day=4#day"`).Lacks("Today so far", ">Day 11</a>")
	s.Get("/democracy/data?day=101", "").OK("<h2>Day 100 ")
	s.Get("/democracy/data?day=102", "").Is(http.StatusNotFound, "today is day 101")
	s.Get("/democracy/data?day=0", "").Is(http.StatusNotFound)
	s.Get("/democracy/data?day=yesterday", "").Is(http.StatusBadRequest, "whole number")
}

func TestALookJustAfterMidnightDoesNotHideTheEveningsMarks(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	s.Advance(time.Duration(s.DemocracyView("").RemainingMs)*time.Millisecond + time.Second)
	s.WaitForStats()
	s.Get("/democracy/data", "").OK()
	s.Advance(21 * time.Hour)
	s.Get("/democracy/data", "").OK(`>04:00</th><td>0</td>`)
}

func TestOwnHistoryAsksToTryAgainWhileTheStatisticsAreDamaged(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	me := s.RegisterVoters("Ann")[0]
	dropStatsTable(s, "votes")
	s.Get("/api/account/data", me).Is(http.StatusServiceUnavailable, "try again")
	apptest.Eventually(t, "the statistics to be rebuilt", func() bool { return s.Get("/api/account/data", me).Status == http.StatusOK })
}

func dropStatsTable(s *apptest.Server, table string) {
	s.T.Helper()
	s.WaitForStats()
	db, err := sql.Open("sqlite", s.App.Stats.Path())
	if err != nil {
		s.T.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("PRAGMA busy_timeout = 5000; DROP TABLE " + table); err != nil {
		s.T.Fatal(err)
	}
}

func TestDataPagesAreCachedAndSurviveDamage(t *testing.T) {
	t.Parallel()
	s := apptest.NewDemoServer(t, 3, 5)
	want := s.Get("/democracy/statistics", "").OK().Body
	dropStatsTable(s, "days")
	s.Get("/democracy/statistics", "").OK(want)
	s.Get("/democracy/data", "").Is(http.StatusServiceUnavailable, "try again")
	apptest.Eventually(t, "the statistics to be rebuilt", func() bool { return strings.Contains(s.Get("/democracy/data", "").Body, "<h2>Day 3 ") })
}

func TestAProfileSaveMovesPlayfulFindingsAtOnceAndPersonalOnesAtTheClose(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	var members []string
	for i := range 10 {
		members = append(members, addVoter(s, "Member"+string(rune('A'+i)), domain.Rock, accounts.Profile{}))
	}
	for range 3 {
		s.PlayDay(nil)
		for _, member := range members {
			sendCommand(s, engine.Alias(democracy.Alias), member, democracy.CastVote{Shape: domain.Rock})
		}
	}
	s.WaitForStats()
	s.Get("/democracy/statistics", "").OK("13 comparisons still waiting")
	profiles := []accounts.Profile{{Spicy: "yes", BirthDate: "1992-01-01"}, {Spicy: "no", BirthDate: "1982-01-01"}}
	for i, member := range members {
		sendCommand(s, engine.ID(accounts.StreamID), member, accounts.SaveProfile{Profile: profiles[i%2]})
	}
	s.WaitForStats()
	s.Get("/democracy/statistics", "").OK("Spicy food", "30 votes").Lacks("30–39")
	s.PlayDay(nil)
	s.WaitForStats()
	s.Get("/democracy/statistics", "").OK("Spicy food", "40 votes", "30–39")

	// One member who leaves a group of five would take it off the page, and so show their age.
	sendCommand(s, engine.ID(accounts.StreamID), members[0], accounts.SaveProfile{})
	s.PlayDay(nil)
	s.WaitForStats()
	s.Get("/democracy/statistics", "").OK("30–39")
}
