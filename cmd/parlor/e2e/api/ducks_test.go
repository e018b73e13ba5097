package api_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/ducks"
)

// viewStream reads a stream's frames as views.
type viewStream struct {
	*apptest.Stream
	// decoded is shared by a crowd, which all get the same frames. It has views by their JSON.
	decoded *sync.Map
}

func (s viewStream) decode(data string) (ducks.View, error) {
	if known, ok := s.decoded.Load(data); ok {
		return known.(ducks.View), nil
	}
	var v ducks.View
	if err := json.Unmarshal([]byte(data), &v); err != nil {
		return ducks.View{}, err
	}
	s.decoded.Store(data, v)
	return v, nil
}

// ducksBot plays from its stream alone, and keeps going as a ghost.
func ducksBot(s *apptest.Server, m apptest.Match, me apptest.Seat, stream viewStream, random *rand.Rand, acknowledged func(round int, choice ducks.Option)) (won bool, _ error) {
	var version int64
	alive := true
	round := 0
	choice := ducks.Option("")
	for {
		fr, err := stream.Next()
		var v ducks.View
		if err == nil {
			v, err = stream.decode(fr.Data)
		}
		if err != nil || v.Version < version || fr.ID != strconv.FormatInt(v.Version, 10) || v.You != nil {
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
		round = v.Round
		choice = ducks.Options[random.IntN(4)]
		r, err := s.Try(http.MethodPost, m.API("/choice"), me.Token, obj{"round": round, "choice": choice})
		if err != nil || r.Status != http.StatusOK && (alive || r.Status != http.StatusConflict) {
			return false, fmt.Errorf("round %d: status %d, %s: %w", round, r.Status, r.Body, err)
		}
		if alive {
			acknowledged(round, choice)
		}
	}
}

func TestFiveHundredBotsPlayToOneWinner(t *testing.T) {
	t.Parallel()
	apptest.SkipIfShort(t, "it plays a match of hundreds")
	const bots = 500
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Hall", "resultSeconds": 0})
	var mu sync.Mutex
	var winners []string
	tallies := map[int]map[ducks.Option]int{}
	var all sync.WaitGroup
	var decoded sync.Map
	// Every join reaches every open stream, so only the last fifty join while others listen.
	seats := s.Join(m, slices.Repeat([]string{"Bot"}, bots-50)...)
	for i := range bots {
		if i == len(seats) {
			seats = append(seats, s.Join(m, "Bot")...)
		}
		me := seats[i]
		stream := viewStream{s.Stream(m.API("/stream")), &decoded}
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
	watcher := s.Stream(m.API("/stream"))
	s.Post(m.API("/start"), m.Token, nil).OK()
	results := map[int]ducks.Counts{}
	var v ducks.View
	for v.Phase != "finished" {
		v = ducks.View{}
		_ = json.Unmarshal([]byte(watcher.Until("").Data), &v)
		if v.LastRound != nil {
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
	if got := len(apptest.Decode[ducks.Standings](s.Get(m.API("/standings"), m.Token)).Standings); got != bots {
		t.Errorf("%d are ranked", got)
	}
}

func TestDucksKeepsItsSecrets(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "prizes": obj{"1": obj{"name": "Laptop", "link": "https://example.com/voucher"}}})
	seats := s.Join(m, "Ada", "Bob", "Cy")
	everywhere := func(secrets ...string) {
		t.Helper()
		for _, token := range []string{"", seats[1].Token, m.Token, apptest.AdminToken} {
			for _, path := range []string{m.API(""), m.API("/poll"), m.API("/standings"), m.API("/standings.csv"), m.API("/events"),
				m.API("/players"), "/play/" + m.ID, "/screen/" + m.ID, "/control/" + m.ID, "/replay/" + m.ID} {
				s.Get(path, token).Lacks(secrets...)
			}
		}
	}
	for _, path := range []string{m.API(""), m.API("/poll"), "/play/" + m.ID, "/screen/" + m.ID} {
		s.Get(path, "").OK().Lacks(m.Code, m.Code[:3]+" "+m.Code[3:], m.Token, "Ada")
	}
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.PlayRound(m, 1, seats, "paper")
	everywhere("voucher", `"paper"}`, `"choice":"paper"`, `"counts"`, "drawSeed", seats[0].Token, seats[0].RecoveryCode)
	s.Get(m.API(""), seats[0].Token).OK(`"choice":"paper"`, `"chosen":1`)
	s.PlayRound(m, 1, seats, "", "rock", "rock")
	s.Post(m.API("/claim"), seats[1].Token, nil).Is(403)
	s.Post(m.API("/claim"), seats[0].Token, nil).OK("https://example.com/voucher")
	everywhere("voucher")
}

func TestAFinishedMatchOutlivesARestartButItsLinksDoNot(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw", "prizes": obj{"1": obj{"name": "=1+1", "link": "https://example.com/a"}}})
	seats := s.Join(m, "Zoë", "@Bob")
	s.Get(m.API("/standings"), m.Token).Is(409, "not finished")
	s.Post(m.API("/start"), m.Token, nil).OK()
	s.Join(m, "Latecomer")
	s.PlayRound(m, 1, seats, "paper", "rock")
	s.Get("/screen/"+m.ID, m.Token).OK("The last of 2 players")
	claim := s.Post(m.API("/claim"), seats[0].Token, nil).OK().Body
	s.Restart()
	s.Post(m.API("/claim"), seats[0].Token, nil).OK(claim)
	s.Get(m.API(""), seats[1].Token).OK(`"phase":"finished"`, `"rank":2`, `"ranked":2`, `"drawSeed"`)
	s.Get(m.API("/standings"), m.Token).OK(`"prize":"=1+1"`, `"prize":null`)
	s.Get(m.API("/standings.csv"), m.Token).OK("\ufeffrank,name", "1,Zoë,'=1+1,true", "2,'@Bob,")
	s.Post(m.JoinAll, "", obj{"name": "Late"}).Is(410, "finished")
	s.Get(m.JoinAll, "").Is(410)
	s.Get("/control/"+m.ID, m.Token).OK("Replace the token").Lacks("/api/newLink")
	s.Get("/join/"+m.Code, "").Is(410)

	next := apptest.Decode[struct{ Next string }](s.Post(m.API("/rematch"), m.Token, nil)).Next
	s.Get(m.API(""), "").OK(`"next":"` + next)
	s.Get("/api/matches/"+next, seats[1].Token).OK(`"phase":"lobby"`, `"status":"alive"`)
	s.Post("/join/"+m.Code, "", obj{"name": "Late"}).OK(`"matchId":"` + next)
}

func TestTheStreamStartsWithTheViewAndRepeatsIt(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) { o.Heartbeat = 50 * time.Millisecond })
	m := s.NewMatch(obj{"name": "Draw", "intro": "one\n\ndata: two", "startingTime": "2027-01-08 13:01+01"})
	s.Join(m, "Ada", "Bob")
	stream := s.Stream(m.API("/stream"))
	if first, view := stream.Until("").Data, s.Get(m.API(""), "").Body; first+"\n" != view {
		t.Fatalf("the first frame is %s, but the view %s", first, view)
	}
	s.Advance(20 * time.Second)
	stream.Until(`"remainingMs":40000`)
	tag := s.Get(m.API("/poll"), "").OK(`"remainingMs":40000`).Header.Get("ETag")
	s.Get(m.API("/poll"), "", "If-None-Match", tag).Is(304)
	s.Advance(40 * time.Second)
	stream.Until(`"phase":"choosing"`)
	s.Get(m.API("/poll"), "", "If-None-Match", tag).OK(`"round":1`)
	for _, id := range []string{"nothing", "accounts", "operator", "code:" + m.Code} {
		s.Get("/api/matches/"+id+"/stream", "").Is(404)
		s.Get("/api/matches/"+id, apptest.AdminToken).Is(404)
	}
}

func TestTheLastEightLookDifferentAndKeepTheirCostumes(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	m := s.NewMatch(obj{"name": "Draw"})
	seats := s.Join(m, "A", "B", "C", "D", "E", "F", "G", "H")
	s.Post(m.API("/start"), m.Token, nil).OK()
	costume := regexp.MustCompile(`(?s)<svg class="costume".*?</svg>`)
	onStage := func() []string { return costume.FindAllString(s.Get("/screen/"+m.ID, m.Token).OK().Body, -1) }
	eight := onStage()
	if different := len(slices.Compact(slices.Sorted(slices.Values(eight)))); different != 8 {
		t.Fatalf("eight players wear %d costumes", different)
	}
	s.PlayRound(m, 1, seats, "rock", "rock", "rock", "rock", "rock", "paper", "paper", "paper")
	s.Advance(3 * time.Second)
	if !slices.Equal(onStage(), eight[5:]) {
		t.Error("the last three changed their costumes as the others left")
	}
}
