package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"parlor/domain/undercover"
	"parlor/eventstore"
	"parlor/projections/stats"
)

var newGolden = flag.String("new-golden", "", "make a golden data folder with this name")

const (
	goldenFolders   = "testdata/golden"
	goldenKeysFile  = "keys.json"
	goldenPrizeLink = "https://example.org/cup"
	goldenJoinKey   = "the-key-of-a-join-that-is-repeated"
)

// goldenKeys is what the people in a golden folder still hold.
type goldenKeys struct {
	StoppedAt time.Time
	// Won, Erased, Running and Lobby are matches of Ducks.
	Won, Erased, Running, Lobby hosted
	WonSeats, RunningSeats      []seat
	LobbySeat                   seat
	// Judged is a finished match of Undercover, and Rematch the one that follows it.
	Judged  hosted
	Rematch string
	Friends map[string]string
	Voters  []string
	Analyst string
}

// TestMakeGoldenFolder only ever adds a folder: a released one stands for the
// folders that users have, and those are not rewritten either.
func TestMakeGoldenFolder(t *testing.T) {
	if *newGolden == "" {
		t.Skip("it runs with -new-golden NAME")
	}
	s := newServer(t)
	var k goldenKeys
	k.playDemocracy(s)
	k.playDucks(s)
	k.playUndercover(s)
	k.Analyst = decode[struct{ Token string }](s.post("/api/analysts", adminToken, obj{"label": "Research"})).Token
	s.statsCatchUp()
	s.stop()
	k.StoppedAt = s.clock.Now()

	dir := filepath.Join(goldenFolders, *newGolden)
	if err := errors.Join(os.MkdirAll(goldenFolders, 0o755), os.Mkdir(dir, 0o755)); err != nil {
		t.Fatal(err)
	}
	keys, err := json.MarshalIndent(k, "", "\t")
	errs := []error{err, os.WriteFile(filepath.Join(dir, goldenKeysFile), append(keys, '\n'), 0o644)}
	for _, name := range []string{eventstore.FileName, stats.FileName} {
		if _, err := os.Stat(filepath.Join(s.options.data, name+"-wal")); err == nil {
			errs = append(errs, fmt.Errorf("%s was not closed whole", name))
		}
		data, err := os.ReadFile(filepath.Join(s.options.data, name))
		errs = append(errs, err, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err, os.RemoveAll(dir))
	}
}

func (k *goldenKeys) playDemocracy(s *server) {
	k.Voters = s.registerVoters("Ann", "Bob", "Cat", "Gone")
	s.post("/api/account/profile", k.Voters[0], obj{"email": "ann@example.org", "colour": "green"}).ok()
	s.post("/api/account/delete", k.Voters[3], obj{"password": voterPassword}).ok()
	for range 6 {
		s.post("/api/democracy/vote", k.Voters[0], obj{"shape": "paper"}).ok()
		s.advance(24 * time.Hour)
	}
	s.post("/api/democracy/spend", k.Voters[0], obj{"points": 6, "action": "boost"}).ok()
	s.pollingDay(k.Voters, "rock", "rock", "paper")
	s.post("/api/democracy/switch", k.Voters[2], obj{"team": map[string]string{"2a": "2b", "2b": "2a"}[s.electorate(k.Voters[2]).You.Team]}).ok()
	s.post("/api/democracy/vote", k.Voters[0], obj{"shape": "scissors"}).ok()
}

func (k *goldenKeys) playDucks(s *server) {
	m := s.newMatch(obj{"name": "Café final", "resultSeconds": 0, "prizes": obj{"1": obj{"name": "Cup", "link": goldenPrizeLink}}})
	k.Won, k.WonSeats = m, s.join(m, "Zoë", "小明", "Rude", "Spam")
	s.post(m.api("/rename"), m.Token, obj{"playerId": k.WonSeats[2].PlayerID, "name": "Kind"}).ok()
	s.post(m.api("/remove"), m.Token, obj{"playerId": k.WonSeats[3].PlayerID}).ok()
	s.post(m.api("/start"), m.Token, nil).ok()
	s.playRound(m, 1, k.WonSeats, "paper", "paper", "rock")
	s.playRound(m, 2, k.WonSeats, "scissors", "paper")
	s.post(m.api("/claim"), k.WonSeats[0].Token, nil).ok()

	k.Erased = s.playDuel("Forget me")
	s.post(k.Erased.api("/erase"), k.Erased.Token, nil).ok()

	m = s.newMatch(obj{"name": "Semi-final", "resultSeconds": 0})
	k.Running, k.RunningSeats = m, s.join(m, "Alex", "Alex", "Sam")
	s.post(m.api("/start"), m.Token, nil).ok()
	s.playRound(m, 1, k.RunningSeats, "rock", "rock", "scissors")
	s.playRound(m, 2, k.RunningSeats, "", "paper", "duck")

	k.Lobby = s.newMatch(obj{"name": "Tomorrow", "intro": "Bring a phone", "startingTime": s.clock.Now().Add(20 * time.Hour)})
	k.LobbySeat = decode[seat](s.post(k.Lobby.JoinAll, "", obj{"name": "Early"}, "Idempotency-Key", goldenJoinKey))
}

func (k *goldenKeys) playUndercover(s *server) {
	r := s.newUndercover(4, obj{"words": obj{"normal": "tea", "undercover": "coffee"}}).asHost("/start", nil)
	_, hidden := r.sides()
	r.voteOut(hidden[0])
	k.Judged, k.Friends = r.hosted, r.tokens
	k.Rematch = decode[struct{ Next string }](s.post(r.api("/rematch"), r.Token, obj{"words": obj{"normal": "violin", "undercover": "cello"}})).Next
	r.ID = k.Rematch
	r.describe()
	order := r.view("").Order
	r.vote(order[0], order[1])
}

func TestGoldenFolders(t *testing.T) {
	t.Parallel()
	if current, _ := filepath.Glob(filepath.Join(goldenFolders, fmt.Sprintf("format-%d*", eventstore.Format()))); current == nil {
		t.Errorf("format %d has no golden folder; docs/durability.md says how to make one", eventstore.Format())
	}
	folders, _ := os.ReadDir(goldenFolders)
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		t.Run(folder.Name(), func(t *testing.T) {
			var k goldenKeys
			dir := copyFolder(t, filepath.Join(goldenFolders, folder.Name()))
			keys, err := os.ReadFile(filepath.Join(dir, goldenKeysFile))
			if err := errors.Join(err, json.Unmarshal(keys, &k)); err != nil {
				t.Fatal(err)
			}
			s := newServer(t, func(o *options) { o.data, o.now = dir, func() time.Time { return k.StoppedAt.Add(5 * time.Minute) } })
			verify := func() {
				t.Helper()
				s.statsCatchUp()
				var out strings.Builder
				if err := verifyFolder(t.Context(), dir, console{out: &out, err: &out}); err != nil || !strings.Contains(out.String(), "The statistics agree") {
					t.Fatal(err, out.String())
				}
			}
			verify()
			s.post("/api/stats/sql", k.Analyst, obj{"sql": "SELECT (SELECT count(*) FROM matches) || ' matches, ' || count(*) || ' days' FROM days"}).ok("3 matches, 7 days")
			k.goOnWithDucks(s)
			k.goOnWithUndercover(s)
			k.goOnWithDemocracy(s)
			verify()
		})
	}
}

func (k *goldenKeys) goOnWithDucks(s *server) {
	s.get(k.Won.api(""), k.WonSeats[1].Token).ok(`"name":"Café final"`, `"phase":"finished"`, `"name":"Zoë"`, `"name":"小明"`, `"rank":2`)
	s.get(k.Won.api("/standings"), k.Won.Token).ok(`"name":"Kind"`, `"claimed":true`).lacks("Rude", "Spam")
	s.get(k.Won.api("/events"), k.Won.Token).ok("RoundClosed")
	s.post(k.Won.api("/claim"), k.WonSeats[0].Token, nil).ok(goldenPrizeLink)
	s.get(k.Erased.api(""), k.Erased.Token).ok(`"phase":"finished"`, `"erased":true`).lacks("Forget me", "Ada")

	s.get(k.Running.api(""), k.RunningSeats[1].Token).ok(`"phase":"choosing"`, `"round":2`, `"alive":2`, `"name":"Alex 2"`, `"choice":"paper"`)
	s.get(k.Running.api(""), k.RunningSeats[2].Token).ok(`"status":"ghost"`, `"choice":"duck"`)
	s.playRound(k.Running, 2, k.RunningSeats, "rock")
	s.get(k.Running.api(""), k.RunningSeats[1].Token).ok(`"status":"winner"`)

	link, _ := url.Parse(k.Lobby.JoinAll)
	s.post(link.RequestURI(), "", obj{"name": "Early"}, "Idempotency-Key", goldenJoinKey).ok(k.LobbySeat.Token)
	s.post(link.RequestURI(), "", obj{"name": "Later"}).ok()
	s.post(k.Lobby.api("/recover"), "", obj{"code": k.LobbySeat.RecoveryCode}).ok(k.LobbySeat.PlayerID)
	s.get(k.Lobby.api(""), k.Lobby.Token).ok(`"phase":"lobby"`, `"players":2`, "Bring a phone", k.Lobby.Code)
}

func (k *goldenKeys) goOnWithUndercover(s *server) {
	s.get(k.Judged.api(""), "").ok(`"winner":"normal"`, `"normal":"tea"`, `"undercover":"coffee"`, "hint-4", k.Rematch)
	r := &ucRoom{client: s.client, hosted: k.Judged, tokens: k.Friends}
	r.ID = k.Rematch
	s.get(r.api(""), "").ok(`"phase":"voting"`, `"number":2`, `"voted":true`, `"score":1`).lacks("violin", "cello")
	s.get(r.api(""), r.Token).ok(`"normal":"violin"`)
	out := r.view("").Order[1]
	want := map[string]undercover.Role{"violin": undercover.Undercover, "cello": undercover.Normal}[r.words()[out]]
	r.voteOut(out)
	s.get(r.api(""), "").ok(`"phase":"finished"`, `"winner":"`+string(want)+`"`)
}

func (k *goldenKeys) goOnWithDemocracy(s *server) {
	s.get("/api/account", k.Voters[0]).ok(`"username":"Ann"`, "ann@example.org")
	s.get("/api/account", k.Voters[3]).is(http.StatusUnauthorized)
	s.get("/api/democracy", k.Voters[0]).ok(`"season":2`, `"day":8`, `"points":5,"vote":"scissors"`, `"streak":8`)
	bob := decode[struct{ Token string }](s.post("/api/login", "", obj{"username": "bob", "password": voterPassword})).Token
	s.pollingDay([]string{bob}, "scissors")
	s.get("/api/democracy", bob).ok(`"day":9`, `"points":6,"vote":null`)
}
