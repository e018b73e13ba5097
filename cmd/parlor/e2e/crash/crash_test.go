package crash_test

import (
	"bufio"
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	random "math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/domain/undercover"
	"parlor/eventstore"
)

var kills = flag.Int("kills", 100, "how often TestKillsUnderLoad kills the server")

func TestKillInMidRoundLosesNothingAndMakesNobodyADuck(t *testing.T) {
	t.Parallel()
	const round = 6 * time.Second
	p := apptest.NewProcess(t)
	m := p.NewMatch(obj{"name": "Power cut", "roundSeconds": round.Seconds(), "resultSeconds": 0})
	seats := p.Join(m, "Ada", "Bo", "Cy", "Di")
	p.Post(m.API("/start"), m.Token, nil).OK()
	timeIsUp := time.Now().Add(round)
	choices := []string{"paper", "rock", "rock", ""}
	p.PlayRound(m, 1, seats, choices...)

	p.Kill()
	time.Sleep(time.Until(timeIsUp)) // The process has the system's clock, and the outage must outlast the round.
	p.Start()

	for i, s := range seats {
		view := apptest.Decode[ducks.View](p.Get(m.API(""), s.Token))
		got := ""
		if view.You.Choice != nil {
			got = string(*view.You.Choice)
		}
		if view.Phase != ducks.PhaseChoosing || view.Round != 1 || view.Alive != 4 || view.RemainingMs == 0 || view.You.Name != s.Name || got != choices[i] {
			t.Fatalf("%s comes back to %+v, %+v", s.Name, view, view.You)
		}
	}
	p.PlayRound(m, 1, seats, "", "", "", "rock")
	end := apptest.Decode[ducks.View](p.Get(m.API(""), ""))
	if end.Phase != match.PhaseFinished || end.Winner.Name != "Ada" || end.LastRound.Counts != (ducks.Counts{Rock: 3, Paper: 1}) {
		t.Fatalf("the match ends as %+v, %+v", end, end.LastRound)
	}
}

func TestSecondServerOnOneFolderIsRefused(t *testing.T) {
	t.Parallel()
	first := apptest.NewProcess(t)
	second := apptest.PrepareProcess(t, first.Data)
	if err := second.TryStart(); !strings.Contains(fmt.Sprint(err), "is in use by another Parlor process") {
		t.Fatalf("the second server: %v", err)
	}
	m := first.NewMatch(obj{"name": "Still here"})
	first.Kill()
	second.Start()
	second.Get(m.API(""), "").OK("Still here")
}

func TestNoRoundRunsOutWhileTheServerStops(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Upgrade"})
	seats := s.Join(m, "Ada", "Bo", "Cy")
	s.Post(m.API("/start"), m.Token, nil).OK()

	// A request whose body is slow to come keeps the stop waiting.
	slow, err := net.Dial("tcp", s.Options.Addr)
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
		m.API("/choice"), seats[0].Token, len(body)), http.StatusContinue)
	live := s.Stream(m.API("/stream"))
	var stopping sync.WaitGroup
	stopping.Go(s.Stop)
	for err == nil {
		_, err = live.Next()
	}
	s.Clock.Add(time.Minute)
	send(body, http.StatusOK)
	stopping.Wait()

	s.Start()
	s.Get(m.API(""), "").OK(`"phase":"choosing"`, `"round":1`, `"alive":3`, `"chosen":1`)
}

// crowd plays on a server that keeps dying, and notes every move that is acknowledged.
type crowd struct {
	*apptest.Client
	ctx context.Context
	// at is the server's URL, and nil while it is down.
	at            atomic.Pointer[string]
	answered, cut atomic.Int64

	mu           sync.Mutex
	acknowledged map[string]bool
}

func (c *crowd) note(about ...any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.acknowledged[fmt.Sprintln(about...)] = true
}

// sendUntilAnswered repeats a request until it is answered, as a page does. It ends its
// goroutine at a refusal, since the crowd makes only moves that are right.
func (c *crowd) sendUntilAnswered(method, path, token string, body any, headers ...string) apptest.Response {
	link, _ := url.Parse(path) // It may be a whole join link.
	headers = append(headers, "Idempotency-Key", rand.Text())
	for ; c.ctx.Err() == nil; time.Sleep(time.Millisecond) {
		at := c.at.Load()
		if at == nil {
			continue
		}
		r, err := c.Try(method, *at+link.RequestURI(), token, body, headers...)
		if err != nil {
			c.cut.Add(1)
			continue
		}
		if r.Status != http.StatusOK {
			c.T.Errorf("%s %v: status %d: %s", r.Request, body, r.Status, r.Body)
			break
		}
		c.answered.Add(1)
		return r
	}
	runtime.Goexit()
	return apptest.Response{}
}

func (c *crowd) startMatch(game apptest.Driver, fields obj, players int) *apptest.Table {
	t := game.Open(c.Client, fields, slices.Repeat([]string{"Alex"}, players)...)
	c.note("match", t.ID)
	for _, seat := range t.Seats {
		c.note("seat", t.ID, seat.PlayerID)
	}
	return t.Start()
}

func (c *crowd) playDucks() {
	t := c.startMatch(apptest.Ducks, obj{"roundSeconds": ducks.MaxRoundSeconds}, 5)
	for round, alive := 1, len(t.Seats); alive > 1; round++ {
		var choices []ducks.Option
		for _, move := range t.Moves() {
			choice := ducks.Options[random.IntN(len(ducks.Options))]
			move.Body["choice"], choices = choice, append(choices, choice)
			c.Play(move)
			c.note("choice", t.ID, round, move.By.PlayerID, choice)
		}
		result := apptest.Decode[ducks.View](c.Get(t.ViewPath, "")).LastRound
		if result == nil || result.Round != round || result.TimedOut > 0 || result.Counts.Total() != alive {
			c.T.Errorf("round %d of %d players ends as %+v", round, alive, result)
			return
		}
		alive = len(slices.DeleteFunc(choices, result.IsOut))
	}
	// An erasure empties the write-ahead log, so that kills fall into checkpoints too.
	c.Post(t.API("/erase"), t.Token, nil)
	c.note("erasure", t.ID)
}

func (c *crowd) playUndercover() {
	t := c.startMatch(apptest.Undercover, obj{"words": nil}, 4)
	for moves := t.Moves(); len(moves) > 0; moves = t.Moves() {
		for _, move := range moves {
			c.Play(move)
			if text, isClue := move.Body["text"]; isClue {
				c.note("clue", t.ID, move.Body["turn"], move.By.PlayerID, text)
			} else {
				c.note("ballot", t.ID, move.Body["turn"], move.By.PlayerID, move.Body["target"])
			}
		}
	}
}

func (c *crowd) playDemocracy(voter string) {
	day := c.DemocracyView("").Day
	c.PlayDay([]string{voter}, "rock")
	c.note("vote", day)
}

// checkAgainst wants each acknowledged move to be in the log once, and no other.
func (c *crowd) checkAgainst(dir string) {
	log, err := eventstore.OpenReader(dir)
	if err != nil {
		c.T.Fatal(err)
	}
	defer log.Close()
	stored := func(about ...any) {
		move := fmt.Sprintln(about...)
		if !c.acknowledged[move] {
			c.T.Errorf("stored, but not acknowledged, or stored twice: %s", move)
		}
		delete(c.acknowledged, move)
	}
	for stream, err := range log.Streams(c.ctx) {
		if err != nil {
			c.T.Fatal(err)
		}
		for fact, err := range app.Catalog.Facts(c.ctx, log, stream, 1) {
			switch e := fact.Event.(type) {
			case nil:
				c.T.Fatal(err)
			case *match.MatchCreated:
				stored("match", stream.ID)
			case *room.PlayerJoined:
				stored("seat", room.IDOf(stream.ID), e.Player)
			case *room.MatchesErased:
				stored("erasure", room.IDOf(stream.ID))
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
	for move := range c.acknowledged {
		c.T.Errorf("acknowledged, and lost: %s", move)
	}
}

// zoneAtNoon keeps Democracy's midnight away from a test on the system's clock.
func zoneAtNoon() string { return fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12) }

// The moments of the kills depend on the scheduler, so no seed could repeat them.
func TestKillsUnderLoad(t *testing.T) {
	t.Parallel()
	p := apptest.PrepareProcess(t, t.TempDir(), "--zone", zoneAtNoon())
	killWhileStarting := func() {
		p.Launch()
		time.Sleep(random.N(40 * time.Millisecond))
		p.Kill()
	}
	for range 3 {
		killWhileStarting()
	}
	p.Start()
	voter := p.RegisterVoters("Ada")[0]
	p.Kill()

	ctx, cancel := context.WithCancel(t.Context())
	c := &crowd{Client: apptest.NewClient(t, ""), ctx: ctx, acknowledged: map[string]bool{}}
	c.Send = c.sendUntilAnswered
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
	serve := func() {
		p.Start()
		c.at.Store(new(p.URL))
	}
	for kill := 1; kill <= *kills && !t.Failed(); kill++ {
		serve()
		goal := c.answered.Load() + 1 + random.Int64N(80)
		for deadline := time.Now().Add(apptest.Patience); c.answered.Load() < goal && !t.Failed(); time.Sleep(random.N(2 * time.Millisecond)) {
			if time.Now().After(deadline) {
				t.Fatalf("play does not go on after %d kills", kill-1)
			}
		}
		c.at.Store(nil)
		if p.Kill(); kill%10 == 5 {
			killWhileStarting()
		}
		if kill%25 == 0 {
			apptest.VerifyBinary(t, p.Data)
		}
	}
	serve()
	enough.Store(true)
	if playing.Wait(); t.Failed() {
		return
	}
	p.Kill()
	apptest.VerifyBinary(t, p.Data)
	t.Logf("%d kills cut off %d requests, and %d moves were acknowledged", *kills, c.cut.Load(), len(c.acknowledged))
	if c.checkAgainst(p.Data); c.cut.Load() < int64(*kills) {
		t.Error("the server was not under load")
	}
	if logs := p.Logs.String(); strings.Contains(logs, "ERROR") || strings.Contains(logs, "WARN") {
		t.Error("the server complained")
	}
}
