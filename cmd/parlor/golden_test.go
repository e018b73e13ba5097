package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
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
	Won, Erased, Running, Lobby apptest.Match
	WonSeats, RunningSeats      []apptest.Seat
	LobbySeat                   apptest.Seat
	// Judged is a finished match of Undercover, and Rematch the one that follows it.
	Judged  apptest.Match
	Rematch string
	Friends map[string]string
	Voters  []string
	Analyst string
	Options *goldenOptions
}

// TestMakeGoldenFolder only ever adds a folder: a released one stands for the
// folders that users have, and those are not rewritten either.
func TestMakeGoldenFolder(t *testing.T) {
	if *newGolden == "" {
		t.Skip("it runs with -new-golden NAME")
	}
	s := apptest.NewServer(t, func(o *app.Options) { o.WebhookAllow = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")} })
	var k goldenKeys
	k.playDemocracy(s)
	k.playDucks(s)
	k.playUndercover(s)
	k.playOptions(s)
	k.Analyst = apptest.Decode[struct{ Token string }](s.Post("/api/analysts", apptest.AdminToken, obj{"label": "Research"})).Token
	s.WaitForStats()
	s.Stop()
	k.StoppedAt = s.Clock.Now()

	dir := filepath.Join(goldenFolders, *newGolden)
	if err := errors.Join(os.MkdirAll(goldenFolders, 0o755), os.Mkdir(dir, 0o755)); err != nil {
		t.Fatal(err)
	}
	keys, err := json.MarshalIndent(k, "", "\t")
	errs := []error{err, os.WriteFile(filepath.Join(dir, goldenKeysFile), append(keys, '\n'), 0o644)}
	for _, name := range []string{eventstore.FileName, stats.FileName} {
		if _, err := os.Stat(filepath.Join(s.Options.Data, name+"-wal")); err == nil {
			errs = append(errs, fmt.Errorf("%s was not closed whole", name))
		}
		data, err := os.ReadFile(filepath.Join(s.Options.Data, name))
		errs = append(errs, err, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err, os.RemoveAll(dir))
	}
}

func (k *goldenKeys) playDemocracy(s *apptest.Server) {
	k.Voters = s.RegisterVoters("Ann", "Bob", "Cat", "Gone")
	s.Post("/api/account/profile", k.Voters[0], obj{"email": "ann@example.org", "colour": "green"}).OK()
	s.Post("/api/account/delete", k.Voters[3], obj{"password": apptest.VoterPassword}).OK()
	for range 6 {
		s.Post("/api/democracy/vote", k.Voters[0], obj{"shape": "paper"}).OK()
		s.Advance(24 * time.Hour)
	}
	s.Post("/api/democracy/spend", k.Voters[0], obj{"points": 6, "action": "boost"}).OK()
	s.PlayDay(k.Voters, "rock", "rock", "paper")
	s.Post("/api/democracy/switch", k.Voters[2], obj{"team": map[string]string{"2a": "2b", "2b": "2a"}[s.DemocracyView(k.Voters[2]).You.Team]}).OK()
	s.Post("/api/democracy/vote", k.Voters[0], obj{"shape": "scissors"}).OK()
}

func (k *goldenKeys) playDucks(s *apptest.Server) {
	m := s.NewMatch(obj{"name": "Café final", "resultSeconds": 0, "prizes": obj{"1": obj{"name": "Cup", "link": goldenPrizeLink}}})
	k.Won, k.WonSeats = m, s.Join(m, "Zoë", "小明", "Rude", "Spam")
	s.Post(m.API("/rename"), m.Token, obj{"playerId": k.WonSeats[2].PlayerID, "name": "Kind"}).OK()
	s.Post(m.API("/remove"), m.Token, obj{"playerId": k.WonSeats[3].PlayerID}).OK()
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, k.WonSeats, "paper", "paper", "rock")
	s.PlayRound(m, 2, k.WonSeats, "scissors", "paper")
	s.Post(m.API("/claim"), k.WonSeats[0].Token, nil).OK()

	k.Erased = s.PlayDuel("Forget me")
	s.Post(k.Erased.API("/erase"), k.Erased.Token, nil).OK()

	m = s.NewMatch(obj{"name": "Semi-final", "resultSeconds": 0})
	k.Running, k.RunningSeats = m, s.Join(m, "Alex", "Alex", "Sam")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, k.RunningSeats, "rock", "rock", "scissors")
	s.PlayRound(m, 2, k.RunningSeats, "", "paper", "duck")

	k.Lobby = s.NewMatch(obj{"name": "Tomorrow", "intro": "Bring a phone", "startingTime": s.Clock.Now().Add(20 * time.Hour)})
	k.LobbySeat = apptest.Decode[apptest.Seat](s.Post(k.Lobby.JoinAll, "", obj{"name": "Early"}, "Idempotency-Key", goldenJoinKey))
}

func (k *goldenKeys) playUndercover(s *apptest.Server) {
	r := s.NewUndercover(4, obj{"words": obj{"normal": "tea", "undercover": "coffee"}}).AsHost("/start", nil)
	_, hidden := r.Sides()
	r.VoteOut(hidden[0])
	k.Judged, k.Friends = r.Match, r.Tokens
	k.Rematch = apptest.Decode[struct{ Next string }](s.Post(r.API("/rematch"), r.Token, obj{"words": obj{"normal": "violin", "undercover": "cello"}})).Next
	r.ID = k.Rematch
	r.Describe()
	order := r.View("").Order
	r.Vote(order[0], order[1])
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
			dir := apptest.CopyFolder(t, filepath.Join(goldenFolders, folder.Name()))
			keys, err := os.ReadFile(filepath.Join(dir, goldenKeysFile))
			if err := errors.Join(err, json.Unmarshal(keys, &k)); err != nil {
				t.Fatal(err)
			}
			s := apptest.NewServer(t, func(o *app.Options) {
				o.Data, o.Now = dir, func() time.Time { return k.StoppedAt.Add(5 * time.Minute) }
			})
			verify := func() {
				t.Helper()
				s.WaitForStats()
				var out strings.Builder
				if err := verifyFolder(t.Context(), dir, console{out: &out, err: &out}); err != nil || !strings.Contains(out.String(), "The statistics agree") {
					t.Fatal(err, out.String())
				}
			}
			verify()
			s.Post("/api/stats/sql", k.Analyst, obj{"sql": "SELECT (SELECT count(*) FROM matches) || ' matches, ' || count(*) || ' days' FROM days"}).OK("3 matches, 7 days")
			k.goOnWithDucks(s)
			k.goOnWithUndercover(s)
			k.goOnWithOptions(s)
			k.goOnWithDemocracy(s)
			verify()
		})
	}
}

func (k *goldenKeys) goOnWithDucks(s *apptest.Server) {
	s.Get(k.Won.API(""), k.WonSeats[1].Token).OK(`"name":"Café final"`, `"phase":"finished"`, `"name":"Zoë"`, `"name":"小明"`, `"rank":2`)
	s.Get(k.Won.API("/standings"), k.Won.Token).OK(`"name":"Kind"`, `"claimed":true`).Lacks("Rude", "Spam")
	s.Get(k.Won.API("/events"), k.Won.Token).OK("RoundClosed")
	s.Post(k.Won.API("/claim"), k.WonSeats[0].Token, nil).OK(goldenPrizeLink)
	s.Get(k.Erased.API(""), k.Erased.Token).OK(`"phase":"finished"`, `"erased":true`).Lacks("Forget me", "Ada")

	s.Get(k.Running.API(""), k.RunningSeats[1].Token).OK(`"phase":"choosing"`, `"round":2`, `"alive":2`, `"name":"Alex 2"`, `"choice":"paper"`)
	s.Get(k.Running.API(""), k.RunningSeats[2].Token).OK(`"status":"ghost"`, `"choice":"duck"`)
	s.PlayRound(k.Running, 2, k.RunningSeats, "rock")
	s.Get(k.Running.API(""), k.RunningSeats[1].Token).OK(`"status":"winner"`)

	link, _ := url.Parse(k.Lobby.JoinAll)
	s.Post(link.RequestURI(), "", obj{"name": "Early"}, "Idempotency-Key", goldenJoinKey).OK(k.LobbySeat.Token)
	s.Post(link.RequestURI(), "", obj{"name": "Later"}).OK()
	s.Post(k.Lobby.API("/recover"), "", obj{"code": k.LobbySeat.RecoveryCode}).OK(k.LobbySeat.PlayerID)
	s.Get(k.Lobby.API(""), k.Lobby.Token).OK(`"phase":"lobby"`, `"players":2`, "Bring a phone", k.Lobby.Code)
}

func (k *goldenKeys) goOnWithUndercover(s *apptest.Server) {
	s.Get(k.Judged.API(""), "").OK(`"winner":"normal"`, `"normal":"tea"`, `"undercover":"coffee"`, "hint-4", k.Rematch)
	r := &apptest.UndercoverRoom{Client: s.Client, Match: k.Judged, Tokens: k.Friends}
	r.ID = k.Rematch
	s.Get(r.API(""), "").OK(`"phase":"voting"`, `"number":2`, `"voted":true`, `"score":1`).Lacks("violin", "cello")
	s.Get(r.API(""), r.Token).OK(`"normal":"violin"`)
	out := r.View("").Order[1]
	want := map[string]undercover.Role{"violin": undercover.Undercover, "cello": undercover.Normal}[r.Words()[out]]
	r.VoteOut(out)
	s.Get(r.API(""), "").OK(`"phase":"finished"`, `"winner":"`+string(want)+`"`)
}

func (k *goldenKeys) goOnWithDemocracy(s *apptest.Server) {
	s.Get("/api/account", k.Voters[0]).OK(`"username":"Ann"`, "ann@example.org")
	s.Get("/api/account", k.Voters[3]).Is(http.StatusUnauthorized)
	s.Get("/api/democracy", k.Voters[0]).OK(`"season":2`, `"day":8`, `"points":5,"vote":"scissors"`, `"streak":8`)
	bob := apptest.Decode[struct{ Token string }](s.Post("/api/login", "", obj{"username": "bob", "password": apptest.VoterPassword})).Token
	s.PlayDay([]string{bob}, "scissors")
	s.Get("/api/democracy", bob).OK(`"day":9`, `"points":6,"vote":null`)
}
