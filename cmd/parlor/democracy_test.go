package main

import (
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"parlor/domain/democracy"
)

const voterPassword = "correct horse"

// registerVoters signs people up, and returns their tokens.
func (c *client) registerVoters(names ...string) (tokens []string) {
	c.t.Helper()
	for _, name := range names {
		tokens = append(tokens, decode[struct{ Token string }](c.post("/api/accounts", "", obj{"username": name, "password": voterPassword})).Token)
	}
	return tokens
}

func (c *client) electorate(token string) democracy.View {
	c.t.Helper()
	return decode[democracy.View](c.get("/api/democracy", token))
}

// pollingDay has each voter vote for the shape at their index, and closes the day.
func (c *client) pollingDay(voters []string, shapes ...string) {
	c.t.Helper()
	for i, shape := range shapes {
		c.post("/api/democracy/vote", voters[i], obj{"shape": shape}).ok()
	}
	c.post("/api/democracy/close-day", adminToken, obj{"day": c.electorate("").Day}).ok()
}

func TestDemocracyDayThroughTheAPI(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	voters := s.registerVoters("Ann", "Bob", "Cat")
	live := s.stream("/api/democracy/stream", "Authorization", "Bearer "+voters[0])
	s.post("/api/democracy/vote", voters[0], obj{"shape": "rock"}).ok(`"vote":"rock"`)
	s.post("/api/democracy/vote", voters[0], obj{"shape": "rock", "day": 1}).ok(`"votes":{"rock":1,`)
	s.post("/api/democracy/vote", voters[0], obj{"shape": "paper"}).is(http.StatusConflict, "final")
	s.post("/api/democracy/vote", voters[1], obj{"shape": "lizard"}).is(http.StatusBadRequest, "shape")
	s.post("/api/democracy/vote", "", obj{"shape": "rock"}).is(http.StatusUnauthorized)
	s.post("/api/democracy/close-day", voters[0], obj{"day": 1}).is(http.StatusUnauthorized)
	s.post("/api/democracy/vote", voters[1], obj{"shape": "paper"}).ok()
	s.post("/api/democracy/vote", voters[2], obj{"shape": "scissors"}).ok()
	if fr := live.until(`"votes":{"rock":1,"paper":1,"scissors":1}`); strings.Contains(fr.data, `"you"`) {
		t.Errorf("the stream is not the public view: %s", fr.data)
	}
	s.get("/api/democracy", adminToken).ok().lacks(`"you"`)

	s.stop()
	s.clock.add(72 * time.Hour)
	s.start()
	s.advance(0)
	s.get("/api/democracy", voters[0]).ok(`"day":4`, `"target":54`, `"points":2,"vote":null`, `"id":"firstVote"`)
	s.post("/api/democracy/close-day", adminToken, obj{"day": 3}).ok(`"day":4`)

	v := s.electorate(voters[0])
	other := v.Teams[0].ID
	if other == v.You.Team {
		other = v.Teams[1].ID
	}
	s.post("/api/democracy/spend", voters[0], obj{"points": 1, "action": "sabotage"}).is(http.StatusConflict, "below 0")
	s.post("/api/democracy/spend", voters[0], obj{"points": 1.5, "action": "boost"}).is(http.StatusBadRequest, "points")
	s.post("/api/democracy/switch", voters[0], obj{"team": other}).ok(`"team":"` + other + `","points":0`)
}

func TestRacingSpendsNeverOverdraw(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	voters := s.registerVoters("Ann")
	for range 3 {
		s.pollingDay(voters, "rock")
	}
	statuses := make([]int, 20)
	var racing sync.WaitGroup
	for i := range statuses {
		racing.Go(func() {
			r, _ := s.try(http.MethodPost, "/api/democracy/spend", voters[0], obj{"points": 2, "action": "boost"})
			statuses[i] = r.status
		})
	}
	racing.Wait()
	counts := map[int]int{}
	for _, status := range statuses {
		counts[status]++
	}
	v := s.electorate(voters[0])
	if counts[http.StatusOK] != 1 || counts[http.StatusConflict] != 19 || v.You.Points != 1 || v.Teams[0].Score+v.Teams[1].Score != 2 {
		t.Errorf("statuses %v, balance %d, teams %v", counts, v.You.Points, v.Teams)
	}
}

func TestAWinningSpendHappensOnceAndTheStreamGoesOn(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	voters := s.registerVoters("Ann")
	for range 6 {
		s.pollingDay(voters, "rock")
	}
	s.post("/api/democracy/vote", voters[0], obj{"shape": "paper"}).ok()
	before, live := s.electorate(""), s.stream("/api/democracy/stream")
	spend := func() response {
		return s.post("/api/democracy/spend", voters[0], obj{"points": 3, "action": "boost"}, "Idempotency-Key", "a-key-of-more-than-22-characters")
	}
	first := spend().ok(`"lastSeason"`)
	live.until(`"season":2,"day":7`)
	s.restart()
	if again := spend().ok(); again.body != first.body {
		t.Errorf("the repeat got %s", again.body)
	}
	after := s.electorate(voters[0])
	if after.Season != 2 || after.Version <= before.Version || after.Votes.Paper != 1 || after.You.Points != 0 || after.You.Record.Spent != 3 {
		t.Errorf("after the win: %+v, %+v", after, after.You)
	}
	s.get("/democracy", voters[0]).ok("won season 1!", "You voted for paper")
}

func TestPersonalHistoryIsOnesOwnAndPaged(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	voters := s.registerVoters("Ann", "Bob")
	s.pollingDay(voters, "rock", "paper")
	s.post("/api/democracy/spend", voters[0], obj{"points": 1, "action": "boost"}).ok()
	s.get("/democracy/history", voters[0]).ok("Voted for rock", "Boosted your team by 1", "Citizen").lacks("Voted for paper")
	s.get("/democracy/history", voters[1]).ok("Voted for paper").lacks("Voted for rock", "Boosted")
	s.get("/democracy/history", "").is(http.StatusSeeOther)

	s.advance(70 * 24 * time.Hour)
	s.get("/democracy/history", voters[0]).ok("until=12").lacks("Voted for rock")
	s.get("/democracy/history?until=12", voters[0]).ok("Voted for rock", "Boosted your team by 1").lacks("until=")
	s.get("/democracy/history", s.registerVoters("Newcomer")[0]).ok().lacks("until=")
}
