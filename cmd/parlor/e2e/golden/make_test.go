package golden_test

import (
	"encoding/json"
	"flag"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

var newGolden = flag.String("new-golden", "", "make a golden data folder with this name")

// TestMakeGoldenFolder only ever adds a folder: a released one stands for the
// folders that users have, and those are not rewritten either.
func TestMakeGoldenFolder(t *testing.T) {
	if *newGolden == "" {
		t.Skip("it runs with -new-golden NAME")
	}
	s := apptest.NewServer(t, allowLoopback)
	var k gameKeys
	k.playDemocracy(s)
	k.playDucks(s)
	k.playUndercover(s)
	k.playOptions(s)
	k.Analyst = s.NewAnalyst("Research").Token
	s.WaitForStats()
	s.Stop()
	k.StoppedAt = s.Clock.Now()

	f := folder(*newGolden)
	check(t, os.Mkdir(f.path(""), 0o755))
	keys, err := json.MarshalIndent(k, "", "\t")
	check(t, err)
	check(t, os.WriteFile(f.path(keysFile), append(keys, '\n'), 0o644))
	for _, name := range dataFiles {
		source := filepath.Join(s.Options.Data, name)
		if _, err := os.Stat(source + "-wal"); err == nil {
			t.Fatalf("%s was not closed whole", name)
		}
		check(t, os.WriteFile(f.path(name), readFile(t, source), 0o644))
	}
	f.writeRecord(t)
}

func (k *gameKeys) playDemocracy(s *apptest.Server) {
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

func (k *gameKeys) playDucks(s *apptest.Server) {
	m := s.NewMatch(obj{"name": "Café final", "resultSeconds": 0, "prizes": obj{"1": obj{"name": "Cup", "link": prizeLink}}})
	k.Won = m
	k.WonSeats = s.Join(m, "Zoë", "小明", "Rude", "Spam")
	s.Post(m.API("/rename"), m.Token, obj{"playerId": k.WonSeats[2].PlayerID, "name": "Kind"}).OK()
	s.Post(m.API("/remove"), m.Token, obj{"playerId": k.WonSeats[3].PlayerID}).OK()
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, k.WonSeats, "paper", "paper", "rock")
	s.PlayRound(m, 2, k.WonSeats, "scissors", "paper")
	s.Post(m.API("/claim"), k.WonSeats[0].Token, nil).OK()

	k.Erased = s.PlayDuel("Forget me")
	s.Post(k.Erased.API("/erase"), k.Erased.Token, nil).OK()

	m = s.NewMatch(obj{"name": "Semi-final", "resultSeconds": 0})
	k.Running = m
	k.RunningSeats = s.Join(m, "Alex", "Alex", "Sam")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, k.RunningSeats, "rock", "rock", "scissors")
	s.PlayRound(m, 2, k.RunningSeats, "", "paper", "duck")

	k.Lobby = s.NewMatch(obj{"name": "Tomorrow", "intro": "Bring a phone", "startingTime": s.Clock.Now().Add(20 * time.Hour)})
	k.LobbySeat = apptest.Decode[apptest.Seat](s.Post(k.Lobby.JoinAll, "", obj{"name": "Early"}, "Idempotency-Key", joinKey))
}

func (k *gameKeys) playUndercover(s *apptest.Server) {
	r := s.NewUndercover(4, obj{"words": obj{"normal": "tea", "undercover": "coffee"}}).AsHost("/start", nil)
	_, hidden := r.Sides()
	r.VoteOut(hidden[0])
	k.Judged = r.Match
	k.Friends = r.Tokens
	k.Rematch = apptest.Decode[struct{ Next string }](s.Post(r.API("/rematch"), r.Token, obj{"words": obj{"normal": "violin", "undercover": "cello"}})).Next
	r.ID = k.Rematch
	r.Describe()
	order := r.View("").Order
	r.Vote(order[0], order[1])
}

func (k *gameKeys) playOptions(s *apptest.Server) {
	type secret struct{ Token, Code string }
	m := s.NewMatch(obj{
		"name": "Show", "language": "es", "cleanNames": true, "finishWithinSeconds": 7200, "idleRoundsOut": 2, "cueRounds": true,
		"prizes": obj{"3": obj{"name": "Game", "secret": prizeSecret, "shared": true}},
	})
	o := &optionKeys{Show: m}
	s.Post(m.API("/branding"), m.Token, obj{"accent": "#0033cc", "sponsor": "By Example"}).OK()
	s.Post(m.API("/logo"), m.Token, string(apptest.Logo())).OK()
	s.Post(m.API("/guests"+byBadge), m.Token, "Badge,Name\n1,Ida\n2,Jo\n3,Kim\n4,Lu\n").OK()
	s.Post(m.API("/entry"), m.Token, obj{"mode": "guests"}).OK()
	o.PrizesHeld = true
	for _, reference := range []string{"1", "2", "3"} {
		o.Guests = append(o.Guests, apptest.Decode[apptest.Seat](joinAsGuest(s, m, reference)))
	}
	s.Post(m.API("/remove"), m.Token, obj{"playerId": o.Guests[2].PlayerID}).OK()
	s.Post(m.API("/restore"), m.Token, obj{"playerId": o.Guests[2].PlayerID}).OK()
	o.Stage = apptest.Decode[secret](s.Post(m.API("/crew"), m.Token, obj{"role": "stage"})).Token
	s.Post(m.API("/start"), o.Stage, nil).OK()
	s.PlayRound(m, 1, o.Guests, "paper", "paper", "rock")

	r := s.NewUndercover(6, obj{"mrWhite": true, "deck": "world"}).AsHost("/start", nil)
	holders := map[string]int{}
	for player, word := range r.Words() {
		holders[word]++
		if word == "" {
			o.MrWhite = player
		} else if holders[word] > 1 {
			o.TheWord = word
		}
	}
	r.VoteOut(o.MrWhite)
	o.White = r.Match
	o.MrWhite = r.Tokens[o.MrWhite]

	o.Invite = apptest.Decode[secret](s.Post("/api/invites", apptest.AdminToken, nil)).Code
	// That lobby never starts, so nothing is posted.
	receiver := httptest.NewServer(http.NotFoundHandler())
	defer receiver.Close()
	s.Post(k.Lobby.API("/webhooks"), k.Lobby.Token, obj{"url": receiver.URL, "format": "slack"}).OK()

	s.Post(k.Lobby.API("/guests"+byBadge), k.Lobby.Token, longList(1)).OK()
	s.Post(k.Lobby.API("/guests"+byBadge+"&replace=true"), k.Lobby.Token, longList(2)).OK()
	o.LongList = true
	k.Options = o
}
