package ducks_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
)

var update = flag.Bool("update", false, "write testdata/events.jsonl again")

// stored is an event as the log would give it back.
func stored(t *testing.T, e domain.Event) domain.Event {
	t.Helper()
	data, _ := json.Marshal(e)
	i := slices.IndexFunc(ducks.Kind.Events, func(blank func() domain.Event) bool { return blank().EventType() == e.EventType() })
	read := ducks.Kind.Events[i]()
	if err := json.Unmarshal(data, read); err != nil {
		t.Fatal(err)
	}
	if vaulted, ok := e.(domain.Vaulted); ok {
		_, from := vaulted.Vault()
		_, to := read.(domain.Vaulted).Vault()
		for name := range to {
			*to[name] = *from[name]
		}
	}
	return read
}

// playAtRandom plays to the end with changes of mind, time-outs, removals, late joins and pauses.
func playAtRandom(tb *table) {
	tb.join(2 + tb.random.IntN(30))
	tb.must(host, match.Start{})
	for tb.game.Ending() == "" {
		someone := tb.random.IntN(tb.joined)
		switch roll := tb.random.IntN(200); {
		case roll == 0:
			tb.must(host, room.Remove{Player: tb.you(someone).PlayerID})
		case roll == 1:
			tb.join(1)
		case roll == 2:
			tb.must(host, match.Pause{})
		case roll < 8:
			tb.must(host, match.Resume{})
		case roll < 24:
			tb.wait(time.Duration(tb.random.IntN(5000)) * time.Millisecond)
		default:
			_, _ = tb.do(player(someone), ducks.Choose{Round: tb.view(host).Round, Choice: string(ducks.Options[tb.random.IntN(4)])})
		}
	}
}

func TestRandomMatches(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			tb := newTable(t, seed, ducks.Create{Prizes: prizes})
			commitment := tb.view(host).DrawCommitment
			everything := domain.Holder("host", "player 0")
			live := map[int]ducks.View{}
			tb.applied = func() { live[len(tb.log)] = tb.view(everything) }
			playAtRandom(tb)

			replay := ducks.New("MATCH")
			for i, entry := range tb.log {
				replay.Apply(stored(t, entry.event), entry.at)
				if want, ok := live[i+1]; ok && !reflect.DeepEqual(replay.View(everything, entry.at), want) {
					t.Fatalf("version %d replays as %+v, but was %+v", i+1, replay.View(everything, entry.at), want)
				}
				if closed, ok := entry.event.(*ducks.RoundClosed); ok && len(closed.Eliminated) >= closed.Counts.Total() {
					t.Fatalf("round %d put everybody out", closed.Round)
				}
			}
			checkRanks(t, tb, commitment)
		})
	}
}

func checkRanks(t *testing.T, tb *table, commitment string) {
	t.Helper()
	all, err := tb.game.Standings(host)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "the seed's hash", fmt.Sprintf("%x", sha256.Sum256([]byte(all.DrawSeed))), commitment)
	starters := 0
	for _, seat := range tb.game.Seats {
		if !seat.Late && !seat.Removed {
			starters++
		}
	}
	equal(t, "the ranked", len(all.Standings), starters)
	equal(t, "the winner's round", all.Standings[0].OutIn, 0)
	previous := ""
	for i, s := range all.Standings[1:] {
		key := fmt.Sprintf("%04d %t %x", 9999-s.OutIn, s.TimedOut, sha256.Sum256([]byte(all.DrawSeed+":"+s.PlayerID)))
		if s.Rank != i+2 || s.OutIn == 0 || key <= previous {
			t.Fatalf("rank %d (%s) does not follow %s", s.Rank, key, previous)
		}
		previous = key
	}
}

func everythingShown(tb *table, v domain.Viewer) string {
	shown := []any{tb.view(v)}
	for _, entry := range tb.log {
		if e, ok := tb.game.Disclose(entry.event); ok {
			shown = append(shown, e, fmt.Sprintf("%+v", e))
		}
	}
	data, _ := json.Marshal(shown)
	return string(data)
}

func TestAnOpenRoundLooksTheSameWhateverWasChosen(t *testing.T) {
	a, b := started(t, 4, prizes...), started(t, 4, prizes...)
	a.play("rrr")
	b.play("dps")
	for _, v := range []domain.Viewer{{}, host, {Admin: true}, player(3)} {
		equal(t, "what is shown", everythingShown(a, v), everythingShown(b, v))
	}
	seed := a.log[2].event.(*ducks.DrawSealed).Seed
	for _, secret := range []string{seed, "example.com", string(host.Keys[0]), string(player(0).Keys[0])} {
		equal(t, secret+" being shown", strings.Contains(everythingShown(a, host), secret), false)
	}
}

func TestAuditCatchesAChangedMove(t *testing.T) {
	tb := started(t, 3)
	tb.play("rpp")
	replay := ducks.New("MATCH")
	for _, entry := range tb.log {
		if choice, ok := entry.event.(*ducks.ChoiceMade); ok && choice.Choice == ducks.Rock {
			choice.Choice = ducks.Scissors
		}
		if err := replay.Audit(entry.event, entry.at); err != nil {
			equal(t, "the event at fault", entry.event.EventType(), "RoundClosed")
			return
		}
		replay.Apply(entry.event, entry.at)
	}
	t.Fatal("the audit passed")
}

// A difference here means that stored logs would be read differently.
func TestStoredJSONIsPinned(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{Prizes: prizes[1:]})
	tb.must(host, match.Start{})
	tb.must(host, match.Schedule{StartingTime: tb.now.Add(time.Hour)})
	tb.join(4)
	link := tb.must(host, room.MakeLinks{Uses: 1, References: []string{"ticket 1"}}).Events[0].(*room.LinkMade).Link
	for _, cmd := range []domain.Command{
		room.RevokeLink{Link: link}, room.Lock{Locked: true}, room.RuleNames{DenyList: []string{"P3"}},
		room.Recover{Recovery: domain.KeyOf("recovery 3"), Keys: room.Keys{Token: player(3).Keys[0], Recovery: "new"}},
		room.Remove{Player: tb.you(3).PlayerID}, ducks.Practice{},
	} {
		tb.must(host, cmd)
	}
	tb.wait(10 * second)
	tb.wait(3 * second)
	for _, cmd := range []domain.Command{match.Start{}, match.Pause{}, match.Resume{}, domain.Interrupted{}} {
		tb.must(host, cmd)
	}
	tb.play("prr")
	tb.must(host, ducks.PassPrize{Player: tb.you(0).PlayerID})
	_, _ = tb.do(player(1), ducks.Claim{})
	_, _ = tb.do(player(2), ducks.Claim{})
	for _, cmd := range []domain.Command{match.Rematch{}, match.Erase{}, room.RotateToken{HostKey: "new"}} {
		tb.must(host, cmd)
	}
	cancelled := newTable(t, 1, ducks.Create{Pace: ducks.Pace{RoundSeconds: 10, FinishWithinSeconds: 60, IdleRoundsOut: 2, CueRounds: true}})
	cancelled.twice(host, ducks.ShowArrivals{Names: true})
	cancelled.twice(host, match.Cancel{})

	// The lobby's options, which these matches do not use.
	for _, event := range []domain.Event{
		&room.EntrySet{Mode: "guests", By: room.ByHost},
		&room.TicketListed{Link: "LINK", By: room.ByHost, Name: "Ada"},
		&room.GuestFreed{Link: "LINK", By: room.ByHost},
		&room.GuestReissued{Link: "LINK", By: room.ByHost, Secret: "SECRET"},
		&match.GuestErased{Links: []string{"LINK"}, By: room.ByHost},
		&room.LanguageSet{Language: "fr", By: room.ByHost},
		&room.LookSet{Accent: "#336699", By: room.ByHost, Sponsor: "Pond & Co", SponsorLink: "https://example.com"},
		&room.LogoSet{Logo: "LOGO", By: room.ByHost, Picture: "PICTURE"},
		&room.CrewAdded{Crew: "CREW", Role: "stage", Number: 1, By: room.ByHost, Secret: "SECRET"},
		&room.CrewRevoked{Crew: "CREW", By: room.ByHost},
	} {
		cancelled.log = append(cancelled.log, logged{event: event})
	}

	var got strings.Builder
	for _, entry := range append(tb.log, cancelled.log[3:]...) {
		line := map[string]any{entry.event.EventType(): entry.event}
		if vaulted, ok := entry.event.(domain.Vaulted); ok {
			line["subject"], line["vault"] = vaulted.Vault()
		}
		_ = json.NewEncoder(&got).Encode(line)
	}
	for _, blank := range ducks.Kind.Events {
		if !strings.Contains(got.String(), `{"`+blank().EventType()+`"`) {
			t.Errorf("%s is not pinned", blank().EventType())
		}
	}
	if *update {
		_ = os.WriteFile("testdata/events.jsonl", []byte(got.String()), 0o600)
	}
	want, _ := os.ReadFile("testdata/events.jsonl")
	equal(t, "the stored form", got.String(), string(want))
}
