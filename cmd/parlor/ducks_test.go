package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"sync"
	"testing"
	"time"

	"parlor/domain/ducks"
)

// ducksBot plays from its stream alone, and keeps going as a ghost.
func ducksBot(s *server, m hosted, me seat, stream *frames, random *rand.Rand, acknowledged func(round int, choice ducks.Option)) (won bool, _ error) {
	var version int64
	alive, round, choice := true, 0, ducks.Option("")
	for {
		fr, err := stream.read()
		var v ducks.View
		if err == nil {
			err = json.Unmarshal([]byte(fr.data), &v)
		}
		if err != nil || v.Version < version || fr.id != strconv.FormatInt(v.Version, 10) || v.You != nil {
			return false, fmt.Errorf("after version %d came %+v: %w", version, fr, err)
		}
		version = v.Version
		if v.LastRound != nil && v.LastRound.Round == round && v.LastRound.IsOut(choice) {
			alive = false
		}
		if v.Phase == "finished" {
			return alive, nil
		}
		if v.Phase != "choosing" || v.Round == round || !alive && random.IntN(20) > 0 {
			continue
		}
		round, choice = v.Round, ducks.Options[random.IntN(4)]
		r, err := s.try(http.MethodPost, m.api("/choice"), me.Token, obj{"round": round, "choice": choice})
		if err != nil || r.status != http.StatusOK && (alive || r.status != http.StatusConflict) {
			return false, fmt.Errorf("round %d: status %d, %s: %w", round, r.status, r.body, err)
		}
		if alive {
			acknowledged(round, choice)
		}
	}
}

func TestFiveHundredBotsPlayToOneWinner(t *testing.T) {
	t.Parallel()
	const bots = 500
	s := newServer(t)
	m := s.newMatch(obj{"name": "Hall", "resultSeconds": 0})
	var mu sync.Mutex
	var winners []string
	tallies := map[int]map[ducks.Option]int{}
	var all sync.WaitGroup
	for i := range bots {
		me, stream := s.join(m, "Bot")[0], s.stream(m.api("/stream"))
		all.Go(func() {
			won, err := ducksBot(s, m, me, stream, rand.New(rand.NewPCG(1, uint64(i))), func(round int, choice ducks.Option) {
				mu.Lock()
				defer mu.Unlock()
				if tallies[round] == nil {
					tallies[round] = map[ducks.Option]int{}
				}
				tallies[round][choice]++
			})
			mu.Lock()
			defer mu.Unlock()
			if err != nil {
				t.Error(err)
			} else if won {
				winners = append(winners, me.PlayerID)
			}
		})
	}
	watcher := s.stream(m.api("/stream"))
	s.post(m.api("/start"), m.Token, nil).ok()
	results := map[int]ducks.Counts{}
	var v ducks.View
	for v.Phase != "finished" {
		v = ducks.View{}
		if _ = json.Unmarshal([]byte(watcher.until("").data), &v); v.LastRound != nil {
			results[v.LastRound.Round] = v.LastRound.Counts
		}
	}
	all.Wait()
	if len(winners) != 1 || winners[0] != v.Winner.PlayerID || len(results) != v.Round {
		t.Fatalf("the bots think that %v won, and the server %v, after %d of %d results", winners, v.Winner, len(results), v.Round)
	}
	for round, counts := range results {
		for _, option := range ducks.Options {
			if counts.Of(option) != tallies[round][option] {
				t.Errorf("round %d has %+v, but %v were acknowledged", round, counts, tallies[round])
			}
		}
	}
	if got := len(decode[ducks.Standings](s.get(m.api("/standings"), m.Token)).Standings); got != bots {
		t.Errorf("%d are ranked", got)
	}
}

func TestDucksKeepsItsSecrets(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw", "prizes": obj{"1": obj{"name": "Laptop", "link": "https://example.com/voucher"}}})
	seats := s.join(m, "Ada", "Bob", "Cy")
	everywhere := func(secrets ...string) {
		t.Helper()
		for _, token := range []string{"", seats[1].Token, m.Token, adminToken} {
			for _, path := range []string{m.api(""), m.api("/poll"), m.api("/standings"), m.api("/standings.csv"), m.api("/events"),
				m.api("/players"), "/play/" + m.ID, "/screen/" + m.ID, "/control/" + m.ID, "/replay/" + m.ID} {
				s.get(path, token).lacks(secrets...)
			}
		}
	}
	for _, path := range []string{m.api(""), m.api("/poll"), "/play/" + m.ID, "/screen/" + m.ID} {
		s.get(path, "").ok().lacks(m.Code, m.Code[:3]+" "+m.Code[3:], m.Token, "Ada")
	}
	s.post(m.api("/start"), m.Token, nil).ok()
	s.playRound(m, 1, seats, "paper")
	everywhere("voucher", `"paper"}`, `"choice":"paper"`, `"counts"`, "drawSeed", seats[0].Token, seats[0].RecoveryCode)
	s.get(m.api(""), seats[0].Token).ok(`"choice":"paper"`, `"chosen":1`)
	s.playRound(m, 1, seats, "", "rock", "rock")
	s.post(m.api("/claim"), seats[1].Token, nil).is(403)
	s.post(m.api("/claim"), seats[0].Token, nil).ok("https://example.com/voucher")
	everywhere("voucher")
}

func TestAFinishedMatchOutlivesARestartButItsLinksDoNot(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Draw", "prizes": obj{"1": obj{"name": "=1+1", "link": "https://example.com/a"}}})
	seats := s.join(m, "Zoë", "@Bob")
	s.get(m.api("/standings"), m.Token).is(409, "not finished")
	s.post(m.api("/start"), m.Token, nil).ok()
	s.join(m, "Latecomer")
	s.playRound(m, 1, seats, "paper", "rock")
	s.get("/screen/"+m.ID, m.Token).ok("The last of 2 players")
	claim := s.post(m.api("/claim"), seats[0].Token, nil).ok().body
	s.restart()
	s.post(m.api("/claim"), seats[0].Token, nil).ok(claim)
	s.get(m.api(""), seats[1].Token).ok(`"phase":"finished"`, `"rank":2`, `"ranked":2`, `"drawSeed"`)
	s.get(m.api("/standings"), m.Token).ok(`"prize":"=1+1"`, `"prize":null`)
	s.get(m.api("/standings.csv"), m.Token).ok("\ufeffrank,name", "1,Zoë,'=1+1,true", "2,'@Bob,")
	s.post(m.JoinAll, "", obj{"name": "Late"}).is(410, "finished")
	s.get(m.JoinAll, "").is(410)
	s.get("/control/"+m.ID, m.Token).ok("Replace the token").lacks("/api/newLink")
	s.get("/join/"+m.Code, "").is(410)

	next := decode[struct{ Next string }](s.post(m.api("/rematch"), m.Token, nil)).Next
	s.get(m.api(""), "").ok(`"next":"` + next)
	s.get("/api/matches/"+next, seats[1].Token).ok(`"phase":"lobby"`, `"status":"alive"`)
	s.post("/join/"+m.Code, "", obj{"name": "Late"}).ok(`"matchId":"` + next)
}

func TestTheStreamStartsWithTheViewAndRepeatsIt(t *testing.T) {
	t.Parallel()
	s := newServer(t, func(o *options) { o.heartbeat = 50 * time.Millisecond })
	m := s.newMatch(obj{"name": "Draw", "intro": "one\n\ndata: two", "startingTime": "2027-01-08 13:01+01"})
	s.join(m, "Ada", "Bob")
	stream := s.stream(m.api("/stream"))
	if first, view := stream.until("").data, s.get(m.api(""), "").body; first+"\n" != view {
		t.Fatalf("the first frame is %s, but the view %s", first, view)
	}
	s.advance(20 * time.Second)
	stream.until(`"remainingMs":40000`)
	tag := s.get(m.api("/poll"), "").ok(`"remainingMs":40000`).header.Get("ETag")
	s.get(m.api("/poll"), "", "If-None-Match", tag).is(304)
	s.advance(40 * time.Second)
	stream.until(`"phase":"choosing"`)
	s.get(m.api("/poll"), "", "If-None-Match", tag).ok(`"round":1`)
	for _, id := range []string{"nothing", "accounts", "operator", "code:" + m.Code} {
		s.get("/api/matches/"+id+"/stream", "").is(404)
		s.get("/api/matches/"+id, adminToken).is(404)
	}
}
