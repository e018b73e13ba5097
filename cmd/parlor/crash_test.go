package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	random "math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/eventstore"
)

var kills = flag.Int("kills", 100, "how often TestKillsUnderLoad kills the server")

func TestKillInMidRoundLosesNothingAndMakesNobodyADuck(t *testing.T) {
	t.Parallel()
	const round = 6 * time.Second
	p := newProcess(t)
	m := p.newMatch(obj{"name": "Power cut", "roundSeconds": round.Seconds(), "resultSeconds": 0})
	seats := p.join(m, "Ada", "Bo", "Cy", "Di")
	p.post(m.api("/start"), m.Token, nil).ok()
	timeIsUp := time.Now().Add(round)
	choices := []string{"paper", "rock", "rock", ""}
	p.playRound(m, 1, seats, choices...)

	p.kill()
	time.Sleep(time.Until(timeIsUp)) // The process has the system's clock, and the outage must outlast the round.
	p.start()

	for i, s := range seats {
		view := decode[ducks.View](p.get(m.api(""), s.Token))
		got := ""
		if view.You.Choice != nil {
			got = string(*view.You.Choice)
		}
		if view.Phase != ducks.PhaseChoosing || view.Round != 1 || view.Alive != 4 || view.RemainingMs == 0 || view.You.Name != s.Name || got != choices[i] {
			t.Fatalf("%s comes back to %+v, %+v", s.Name, view, view.You)
		}
	}
	p.playRound(m, 1, seats, "", "", "", "rock")
	end := decode[ducks.View](p.get(m.api(""), ""))
	if end.Phase != match.PhaseFinished || end.Winner.Name != "Ada" || end.LastRound.Counts != (ducks.Counts{Rock: 3, Paper: 1}) {
		t.Fatalf("the match ends as %+v, %+v", end, end.LastRound)
	}
}

func TestSecondServerOnOneFolderIsRefused(t *testing.T) {
	t.Parallel()
	first := newProcess(t)
	second := prepareProcess(t, first.data)
	if err := second.tryStart(); !strings.Contains(fmt.Sprint(err), "is in use by another Parlor process") {
		t.Fatalf("the second server: %v", err)
	}
	m := first.newMatch(obj{"name": "Still here"})
	first.kill()
	second.start()
	second.get(m.api(""), "").ok("Still here")
}

func TestNoRoundRunsOutWhileTheServerStops(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	m := s.newMatch(obj{"name": "Upgrade"})
	seats := s.join(m, "Ada", "Bo", "Cy")
	s.post(m.api("/start"), m.Token, nil).ok()

	// A request whose body is slow to come keeps the stop waiting.
	slow, err := net.Dial("tcp", s.options.addr)
	if err != nil {
		t.Fatal(err)
	}
	defer slow.Close()
	body, replies := `{"round":1,"choice":"rock"}`, bufio.NewReader(slow)
	send := func(text string, want int) {
		t.Helper()
		_, _ = slow.Write([]byte(text))
		if res, err := http.ReadResponse(replies, nil); err != nil || res.StatusCode != want || res.Body.Close() != nil {
			t.Errorf("the slow request gets %+v, want %d: %v", res, want, err)
		}
	}
	send(fmt.Sprintf("POST %s HTTP/1.1\r\nHost: parlor\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n",
		m.api("/choice"), seats[0].Token, len(body)), http.StatusContinue)
	live := s.stream(m.api("/stream"))
	var stopping sync.WaitGroup
	stopping.Go(s.stop)
	for err == nil {
		_, err = live.read()
	}
	s.clock.add(time.Minute)
	send(body, http.StatusOK)
	stopping.Wait()

	s.start()
	s.get(m.api(""), "").ok(`"phase":"choosing"`, `"round":1`, `"alive":3`, `"chosen":1`)
}

// crowd plays on a server that keeps dying, and notes all that it is promised.
type crowd struct {
	*client
	ctx context.Context
	// at is the server's URL, and nil while it is down.
	at            atomic.Pointer[string]
	answered, cut atomic.Int64

	mu       sync.Mutex
	promised map[string]bool
}

func (c *crowd) note(about ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.promised[fmt.Sprintln(about...)] = true
}

// insist repeats a request until it is answered, as a page does. It ends its
// goroutine at a refusal, since the crowd makes only moves that are right.
func insist[T any](c *crowd, method, path, token string, body any) (reply T) {
	for key := rand.Text(); c.ctx.Err() == nil; time.Sleep(time.Millisecond) {
		at := c.at.Load()
		if at == nil {
			continue
		}
		r, err := c.try(method, *at+path, token, body, "Idempotency-Key", key)
		if err != nil {
			c.cut.Add(1)
			continue
		}
		if r.status != http.StatusOK || json.Unmarshal([]byte(r.body), &reply) != nil {
			c.t.Errorf("%s %v: status %d: %s", r.what, body, r.status, r.body)
			break
		}
		c.answered.Add(1)
		return reply
	}
	runtime.Goexit()
	return reply
}

func (c *crowd) move(path, token string, body any) {
	insist[struct{}](c, http.MethodPost, path, token, body)
}

func (c *crowd) gather(settings obj, players int) (m hosted, tokens map[string]string) {
	m, tokens = insist[hosted](c, http.MethodPost, "/api/newMatch", "", settings), map[string]string{}
	c.note("match", m.ID)
	link, _ := url.Parse(m.JoinAll)
	for range players {
		s := insist[seat](c, http.MethodPost, link.RequestURI(), "", obj{"name": "Alex"})
		c.note("seat", m.ID, s.PlayerID)
		tokens[s.PlayerID] = s.Token
	}
	c.move(m.api("/start"), m.Token, nil)
	return m, tokens
}

func (c *crowd) playDucks() {
	m, tokens := c.gather(obj{"name": "Storm", "roundSeconds": ducks.MaxRoundSeconds, "resultSeconds": 0}, 5)
	for round := 1; len(tokens) > 1; round++ {
		choices := map[string]ducks.Option{}
		for id, token := range tokens {
			choices[id] = ducks.Options[random.IntN(len(ducks.Options))]
			c.move(m.api("/choice"), token, obj{"round": round, "choice": choices[id]})
			c.note("choice", m.ID, round, id, choices[id])
		}
		result := insist[ducks.View](c, http.MethodGet, m.api(""), "", nil).LastRound
		if result == nil || result.Round != round || result.TimedOut > 0 || result.Counts.Total() != len(tokens) {
			c.t.Errorf("round %d of %d players ends as %+v", round, len(tokens), result)
			return
		}
		maps.DeleteFunc(tokens, func(id, _ string) bool { return result.IsOut(choices[id]) })
	}
	// An erasure empties the write-ahead log, so that kills fall into checkpoints too.
	c.move(m.api("/erase"), m.Token, nil)
	c.note("erasure", m.ID)
}

func (c *crowd) playUndercover() {
	m, tokens := c.gather(obj{"name": "Storm", "game": "undercover"}, 4)
	for {
		v := insist[undercover.View](c, http.MethodGet, m.api(""), "", nil)
		switch v.Phase {
		case undercover.PhaseDescribing:
			text := fmt.Sprint("hint-", v.Turn)
			c.move(m.api("/clue"), tokens[v.Speaker], obj{"round": v.Round, "turn": v.Turn, "text": text})
			c.note("clue", m.ID, v.Turn, v.Speaker, text)
		case undercover.PhaseVoting:
			for i, id := range v.Candidates {
				target := v.Candidates[1-min(i, 1)]
				c.move(m.api("/vote"), tokens[id], obj{"round": v.Round, "turn": v.Turn, "target": target})
				c.note("ballot", m.ID, v.Turn, id, target)
			}
		default:
			return
		}
	}
}

func (c *crowd) playDemocracy(voter string) {
	day := insist[democracy.View](c, http.MethodGet, "/api/democracy", "", nil).Day
	c.move("/api/democracy/vote", voter, obj{"shape": "rock", "day": day})
	c.note("vote", day)
	c.move("/api/democracy/close-day", adminToken, obj{"day": day})
}

// checkAgainst wants each promised move in the log once, and no other.
func (c *crowd) checkAgainst(dir string) {
	log, err := eventstore.OpenReader(dir)
	if err != nil {
		c.t.Fatal(err)
	}
	defer log.Close()
	stored := func(about ...any) {
		move := fmt.Sprintln(about...)
		if !c.promised[move] {
			c.t.Errorf("stored, but not acknowledged, or stored twice: %s", move)
		}
		delete(c.promised, move)
	}
	for stream, err := range log.Streams(c.ctx) {
		if err != nil {
			c.t.Fatal(err)
		}
		for fact, err := range catalog.Facts(c.ctx, log, stream, 1) {
			switch e := fact.Event.(type) {
			case nil:
				c.t.Fatal(err)
			case *match.MatchCreated:
				stored("match", stream.ID)
			case *match.PlayerJoined:
				stored("seat", stream.ID, e.Player)
			case *match.TextsErased:
				stored("erasure", stream.ID)
			case *ducks.ChoiceMade:
				stored("choice", stream.ID, e.Round, e.Player, e.Choice)
			case *undercover.ClueGiven:
				stored("clue", stream.ID, e.Turn, e.Player, e.Text)
			case *undercover.VoteCast:
				stored("ballot", stream.ID, e.Turn, e.Player, e.Target)
			case *democracy.VoteCast:
				stored("vote", e.Day)
			}
		}
	}
	for move := range c.promised {
		c.t.Errorf("acknowledged, and lost: %s", move)
	}
}

func verifyBinary(t *testing.T, dir string) string {
	t.Helper()
	status, output := runBinary(t, "verify", "--data", dir)
	if status != 0 {
		t.Fatalf("parlor verify: %s", output)
	}
	return output
}

// zoneAtNoon keeps Democracy's midnight away from a test on the system's clock.
func zoneAtNoon() string { return fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12) }

// The moments of the kills depend on the scheduler, so no seed could repeat them.
func TestKillsUnderLoad(t *testing.T) {
	t.Parallel()
	p := prepareProcess(t, t.TempDir(), "--zone", zoneAtNoon())
	killWhileStarting := func() {
		p.launch()
		time.Sleep(random.N(40 * time.Millisecond))
		p.kill()
	}
	for range 3 {
		killWhileStarting()
	}
	p.start()
	voter := p.registerVoters("Ada")[0]
	p.kill()

	ctx, cancel := context.WithCancel(t.Context())
	c := &crowd{client: newClient(t, ""), ctx: ctx, promised: map[string]bool{}}
	var playing sync.WaitGroup
	var enough atomic.Bool
	defer playing.Wait()
	defer cancel()
	games := []func(){func() { c.playDemocracy(voter) }}
	for range 6 {
		games = append(games, c.playDucks, c.playUndercover)
	}
	for _, play := range games {
		playing.Go(func() {
			for !enough.Load() && !t.Failed() {
				play()
			}
		})
	}
	// Each start takes a new port, because another test may take the old one meanwhile.
	serve := func() {
		p.addr = "127.0.0.1:0"
		p.start()
		c.at.Store(new(p.url))
	}
	for kill := 1; kill <= *kills && !t.Failed(); kill++ {
		serve()
		goal := c.answered.Load() + 1 + random.Int64N(80)
		for deadline := time.Now().Add(patience); c.answered.Load() < goal && !t.Failed(); time.Sleep(random.N(2 * time.Millisecond)) {
			if time.Now().After(deadline) {
				t.Fatalf("play does not go on after %d kills", kill-1)
			}
		}
		c.at.Store(nil)
		if p.kill(); kill%10 == 5 {
			killWhileStarting()
		}
		if kill%25 == 0 {
			verifyBinary(t, p.data)
		}
	}
	serve()
	enough.Store(true)
	if playing.Wait(); t.Failed() {
		return
	}
	p.kill()
	verifyBinary(t, p.data)
	t.Logf("%d kills cut off %d requests, and %d moves were acknowledged", *kills, c.cut.Load(), len(c.promised))
	if c.checkAgainst(p.data); c.cut.Load() < int64(*kills) {
		t.Error("the server was not under load")
	}
	if logs := p.logs.String(); strings.Contains(logs, "ERROR") || strings.Contains(logs, "WARN") {
		t.Error("the server complained")
	}
}
