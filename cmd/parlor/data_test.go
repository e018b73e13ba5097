package main

import (
	"context"
	"database/sql"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/demo"
	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
	"parlor/projections/stats"
)

// newDemoServer serves simulated history that ends at the test's clock.
func newDemoServer(t *testing.T, days, players int) *server {
	s := newServer(t, func(o *options) {
		if err := demo.Fill(t.Context(), o.data, demo.Options{Days: days, Players: players, Matches: 1, Seed: 1, Now: o.now()}); err != nil {
			t.Fatal(err)
		}
	})
	s.statsCatchUp()
	return s
}

func (s *server) statsCatchUp() {
	s.t.Helper()
	if err := s.app.stats.Wait(s.t.Context()); err != nil {
		s.t.Fatal(err)
	}
}

func (s *server) dataCommand(to engine.Ref, account string, cmd domain.Command) []domain.Event {
	s.t.Helper()
	result := s.app.engine.Do(s.t.Context(), engine.Request{To: to, By: domain.Viewer{Account: account}, Command: cmd})
	if result.Err != nil {
		s.t.Fatal(result.Err)
	}
	return result.Events
}

func (s *server) dataVoter(username string, shape domain.Shape, profile accounts.Profile) string {
	s.t.Helper()
	people, season := engine.ID(accounts.StreamID), engine.Alias(democracy.Alias)
	account := s.dataCommand(people, "", accounts.SignUp{Username: username, PasswordHash: "hash"})[0].(*accounts.AccountCreated).Account
	s.dataCommand(people, account, accounts.SaveProfile{Profile: profile})
	s.dataCommand(season, account, democracy.Enrol{})
	s.dataCommand(season, account, democracy.CastVote{Shape: shape})
	return account
}

func TestDataPagesFollowTheGame(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	ada := s.dataVoter("AdaTheFirst", domain.Paper, accounts.Profile{Colour: "purple", Email: "ada@example.com", TimeZone: "Antarctica/Troll"})
	s.dataVoter("BobOne", domain.Rock, accounts.Profile{})
	s.dataVoter("BobTwo", domain.Rock, accounts.Profile{})
	s.advance(5 * time.Hour)
	s.statsCatchUp()
	s.get("/democracy/data", "").ok("History starts at midnight", `16:00</th><td>2</td><td>1</td><td>0</td>`).lacks("20:00", "Simulated")
	s.get("/democracy/statistics", "").ok("Nothing to count yet").lacks("Ada")
	s.advance(4 * time.Hour)
	s.get("/democracy/data", "").ok("20:00")

	s.advance(4 * time.Hour)
	s.statsCatchUp()
	s.get("/democracy/data", "").ok("Friday 8 January 2027", "Rock won.", "rock earned 5, paper 2 and scissors 1", "race in season 1", "Shape share over time")
	s.get("/democracy/statistics", "").ok("3 votes by 3 players over 1 closed day", "13 comparisons still waiting",
		"<td>1</td><th scope=\"row\"><bdi>BobTwo</bdi></th><td>5</td>", "<td>3</td><th scope=\"row\"><bdi>AdaTheFirst</bdi></th><td>2</td>").lacks("urple", "Antarctica", ada)

	s.dataCommand(engine.Alias(democracy.Alias), ada, democracy.Leave{})
	s.dataCommand(engine.ID(accounts.StreamID), ada, accounts.Delete{Checked: accounts.Credentials{Account: ada, PasswordHash: "hash"}})
	s.get("/democracy/statistics", "").ok("BobOne").lacks("AdaTheFirst")
	eventually(t, "the data folder to lose every trace", func() bool {
		files, _ := filepath.Glob(filepath.Join(s.options.data, "*"))
		for _, name := range files {
			if data, _ := os.ReadFile(name); regexp.MustCompile("AdaTheFirst|purple|ada@example|Antarctica").Match(data) {
				return false
			}
		}
		return len(files) > 2
	})
	if _, err := stats.Compare(t.Context(), s.options.data, s.app.store.Reader, nil); err != nil {
		t.Error(err)
	}
}

func TestDataHistoryReachesEveryDay(t *testing.T) {
	t.Parallel()
	s := newDemoServer(t, 100, 2)
	s.get("/democracy/data", "").ok("Simulated", "Today so far", "<h2>Day 100 ", ">Day 11</a>").lacks(">Day 10</a>", `rel="next"`)
	s.get("/democracy/data?day=+3+", "").ok("<h2>Day 3 ", ">Day 10</a>", `rel="next" href="?day=4#day"`).lacks("Today so far", ">Day 11</a>")
	s.get("/democracy/data?day=101", "").ok("<h2>Day 100 ")
	s.get("/democracy/data?day=102", "").is(http.StatusNotFound, "today is day 101")
	s.get("/democracy/data?day=0", "").is(http.StatusNotFound)
	s.get("/democracy/data?day=yesterday", "").is(http.StatusBadRequest, "whole number")
}

func TestALookJustAfterMidnightDoesNotHideTheEveningsMarks(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.advance(time.Duration(s.electorate("").RemainingMs)*time.Millisecond + time.Second)
	s.statsCatchUp()
	s.get("/democracy/data", "").ok()
	s.advance(21 * time.Hour)
	s.get("/democracy/data", "").ok(`>04:00</th><td>0</td>`)
}

func TestOwnHistoryAsksForPatienceWhileTheStatisticsAreDamaged(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	me := s.registerVoters("Ann")[0]
	s.dropStatsTable("votes")
	s.get("/api/account/data", me).is(http.StatusServiceUnavailable, "try again")
	eventually(t, "the statistics to be rebuilt", func() bool { return s.get("/api/account/data", me).status == http.StatusOK })
}

func (s *server) dropStatsTable(table string) {
	s.t.Helper()
	s.statsCatchUp()
	db, err := sql.Open("sqlite", s.app.stats.Path())
	if err != nil {
		s.t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec("PRAGMA busy_timeout = 5000; DROP TABLE " + table); err != nil {
		s.t.Fatal(err)
	}
}

func TestDataPagesAreCachedAndSurviveDamage(t *testing.T) {
	t.Parallel()
	s := newDemoServer(t, 3, 5)
	want := s.get("/democracy/statistics", "").ok().body
	s.dropStatsTable("days")
	s.get("/democracy/statistics", "").ok(want)
	s.get("/democracy/data", "").is(http.StatusServiceUnavailable, "try again")
	eventually(t, "the statistics to be rebuilt", func() bool { return strings.Contains(s.get("/democracy/data", "").body, "<h2>Day 3 ") })
}

func TestDemoAndRebuildCommands(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "my demo")
	parlor := func(status int, want string, args ...string) {
		t.Helper()
		var out safeBuffer
		got := run(context.Background(), append(args, "--data", dir), console{out: &out, err: &out, getenv: func(string) string { return "" }})
		if got != status || !regexp.MustCompile("(?s)"+want).MatchString(out.String()) {
			t.Errorf("parlor %v: status %d and\n%s\nwant %d and %s", args, got, &out, status, want)
		}
	}
	parlor(1, "not a Parlor data folder", "rebuild")
	parlor(1, "days must be from 1", "demo", "--days", "0")
	parlor(0, `Simulating days 100%.*parlor serve --data ".*my demo" --zone Asia/Tokyo`, "demo", "--days", "2", "--players", "4", "--matches", "1", "--zone", "Asia/Tokyo")
	parlor(1, "is not empty", "demo")
	parlor(0, `100%.*Built the statistics from \d+ events`, "rebuild")
	newServer(t, func(o *options) { o.data, o.now = dir, nil }).get("/democracy/statistics", "").ok("Simulated", "over 2 closed days")
	parlor(1, "in use by another Parlor process: stop the server first", "rebuild")
}

func TestDataPagesInABrowser(t *testing.T) {
	t.Parallel()
	empty := newServer(t)
	phone := newPhone(t).open(empty.url + "/democracy/data").inspect("data-empty")
	phone.open(empty.url + "/democracy/statistics").inspect("statistics-empty")

	s := newDemoServer(t, 8, 40)
	phone.open(s.url+"/democracy/data").see("#day h2", "Day 8").inspect("data")
	phone.click("[rel=prev]").see("#day h2", "Day 7").fill("[name=day]", "2").click("#day button").see("#day h2", "Day 2")
	phone.click("#race summary").see("#race table", "Target")
	phone.open(s.url+"/democracy/statistics").see(".finding .hint", "corrected p").inspect("statistics")
}
