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
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

var update = flag.Bool("update", false, "write testdata/events.jsonl again")

// playAtRandom plays to the end with changes of mind, time-outs, removals, restorals, late joins and pauses.
func playAtRandom(tb *table) {
	tb.join(2 + tb.Rand.IntN(30))
	tb.must(host, match.Start{})
	for tb.game.Ending() == "" {
		someone := tb.Rand.IntN(tb.joined)
		switch roll := tb.Rand.IntN(200); {
		case roll == 0:
			tb.must(host, room.Remove{Player: tb.you(someone).PlayerID})
		case roll == 1:
			tb.join(1)
		case roll == 2:
			tb.must(host, match.Pause{})
		case roll < 5:
			tb.must(host, room.Restore{Player: tb.you(someone).PlayerID})
		case roll < 10:
			tb.must(host, match.Resume{})
		case roll < 24:
			tb.Jump(time.Duration(tb.Rand.IntN(5000)) * time.Millisecond)
		default:
			_, _ = tb.do(player(someone), ducks.Choose{Round: tb.view(host).Round, Choice: string(ducks.Options[tb.Rand.IntN(4)])})
		}
	}
}

func TestRandomMatches(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			tb := newTable(t, seed, ducks.Create{Prizes: prizes})
			commitment := tb.view(host).DrawCommitment
			everything := domain.Holder("host", "player 0")
			live := map[int64]ducks.View{}
			tb.Applied = func() { live[tb.game.Version()] = tb.view(everything) }
			playAtRandom(tb)

			replay := tb.Blank(tb.game.ID)
			for _, record := range tb.RecordsOf(tb.game.ID) {
				event := tb.Decode(record)
				replay.Apply(event, record.At)
				got := replay.View(everything, record.At).(ducks.View)
				want, ok := live[replay.Version()]
				got.Record = want.Record // Like a name, it is the room's as it stands now.
				if ok && !reflect.DeepEqual(got, want) {
					t.Fatalf("version %d replays as %+v, but was %+v", replay.Version(), got, want)
				}
				if closed, ok := event.(*ducks.RoundClosed); ok && len(closed.Eliminated) >= closed.Counts.Total() {
					t.Fatalf("round %d put everybody out", closed.Round)
				}
			}
			tb.CheckRefold(everything)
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
	for _, record := range tb.RecordsOf(tb.game.ID) {
		if e, ok := tb.game.Disclose(tb.Decode(record)); ok {
			shown = append(shown, e, fmt.Sprintf("%+v", e))
		}
	}
	return matchtest.Encode(shown)
}

func TestAnOpenRoundLooksTheSameWhateverWasChosen(t *testing.T) {
	a := started(t, 4, prizes...)
	b := started(t, 4, prizes...)
	a.play("rrr")
	b.play("dps")
	for _, v := range []domain.Viewer{{}, host, {Admin: true}, player(3)} {
		equal(t, "what is shown", everythingShown(a, v), everythingShown(b, v))
	}
	seed := a.Decode(a.Log[3]).(*ducks.DrawSealed).Seed
	for _, secret := range []string{seed, "example.com", string(host.Keys[0]), string(player(0).Keys[0])} {
		equal(t, secret+" being shown", strings.Contains(everythingShown(a, host), secret), false)
	}
}

func TestAuditCatchesAChangedMove(t *testing.T) {
	tb := started(t, 3)
	tb.play("rpp")
	for i, record := range tb.Log {
		if record.Type == "ChoiceMade" {
			tb.Log[i].Data = strings.Replace(record.Data, `"rock"`, `"scissors"`, 1)
		}
	}
	if _, err := tb.Refold(tb.Log); err == nil || !strings.HasPrefix(err.Error(), "RoundClosed") {
		t.Fatalf("the audit gives %v, want a fault in RoundClosed", err)
	}
}

// A difference here means that stored logs would be read differently.
func TestStoredJSONIsPinned(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{Prizes: prizes[1:]})
	// Erasures wipe the log's texts, so the records are kept as they were written.
	written := slices.Clone(tb.Log)
	tb.Applied = func() { written = append(written, tb.Log[len(tb.Log)-1]) }
	tb.must(host, match.Start{})
	tb.must(host, match.Schedule{StartingTime: tb.Now.Add(time.Hour)})
	tb.join(4)
	link := tb.must(host, room.MakeLinks{Uses: 1, References: []string{"ticket 1"}}).Events[0].(*room.LinkMade).Link
	for _, cmd := range []domain.Command{
		room.RevokeLink{Link: link}, room.Lock{Locked: true}, room.RuleNames{DenyList: []string{"P3"}},
		room.Recover{Recovery: domain.KeyOf("recovery 3"), Keys: room.Keys{Token: player(3).Keys[0], Recovery: "new"}},
		room.Remove{Player: tb.you(3).PlayerID}, ducks.Practice{},
	} {
		tb.must(host, cmd)
	}
	tb.Jump(10 * second)
	tb.Jump(3 * second)
	for _, cmd := range []domain.Command{match.Start{}, match.Pause{}, match.Resume{}, domain.Interrupted{}} {
		tb.must(host, cmd)
	}
	tb.play("prr")
	tb.must(host, ducks.PassPrize{Player: tb.you(0).PlayerID})
	_, _ = tb.do(player(1), ducks.Claim{})
	_, _ = tb.do(player(2), ducks.Claim{})
	next := tb.playAgain()
	next.must(host, room.Restore{Player: tb.you(3).PlayerID})
	next.must(player(0), room.Leave{})
	next.must(host, room.Lock{})
	next.must(player(0), next.joining("P0"))
	next.must(host, room.EraseMatches{Match: tb.game.ID})
	next.must(host, room.RotateToken{HostKey: "new", Keep: true})
	cancelled := newTable(t, 1, ducks.Create{Pace: ducks.Pace{RoundSeconds: 10, FinishWithinSeconds: 60, IdleRoundsOut: 2, CueRounds: true}})
	cancelled.twice(host, ducks.ShowArrivals{Names: true})
	cancelled.twice(host, match.Cancel{})

	written = append(written, cancelled.Log[4:]...)

	// What these matches do not use.
	for _, event := range []domain.Event{
		&ducks.SecretsCarried{Prizes: []ducks.Prize{{Rank: 1, Name: "Game", Secrets: []string{"KEY-1", "KEY-2"}, SecretCount: 2}}},
		&room.EntrySet{Mode: "guests", By: room.ByHost},
		&room.TicketListed{Link: "LINK", By: room.ByHost, Name: "Ada"},
		&room.GuestFreed{Link: "LINK", By: room.ByHost},
		&room.GuestsReplaced{Erased: []string{"A"}, Revoked: []string{"B"}, Transfers: []room.TicketTransfer{{From: "B", To: "C"}}, By: room.ByHost},
		&room.GuestReissued{Link: "LINK", By: room.ByHost, Secret: "SECRET"},
		&room.PeopleErased{Players: []string{"PLAYER"}, Links: []string{"LINK"}, By: room.ByHost},
		&room.MatchesErased{Matches: []string{"MATCH"}, Closes: true, Players: []string{"PLAYER"}, Links: []string{"LINK"}, Crew: []string{"CREW"}},
		&room.MatchesErased{Matches: []string{"MATCH"}, Room: "ROOM"},
		&room.MatchesErased{Matches: []string{"MATCH"}, Room: "ROOM", By: room.ByAdmin, TakenDown: true},
		&room.LinkMade{Link: "LINK", Uses: 1, Guest: true, Secret: "SECRET", Reference: "B-1", Name: "Ada"},
		&room.LinkMade{Link: "LINK", Uses: 1, SignIn: true, Identity: "ISSUER SUBJECT"},
		&room.PlayerJoined{Player: "PLAYER", Way: room.Way{Link: "LINK", Via: "CODE"}, NameFixed: true, Naming: room.Naming{Name: "Ada 2", Suffix: 2}},
		&room.SeatMoved{Player: "PLAYER", Rejoined: true, Link: "LINK"},
		&room.LinkMade{Link: "LINK", Uses: 1, Holder: "PLAYER", Secret: "SECRET", Reference: "T-1"},
		&room.PlayerRestored{Player: "PLAYER", By: room.ByHost, AfterEnd: true},
		&room.LanguageSet{Language: "fr", By: room.ByHost},
		&room.LookSet{Accent: "#336699", By: room.ByHost, Sponsor: "Pond & Co", SponsorLink: "https://example.com"},
		&room.LogoSet{Logo: "LOGO", By: room.ByHost, Picture: "PICTURE"},
		&room.CrewAdded{Crew: "CREW", Role: "stage", Number: 1, By: room.ByHost, Secret: "SECRET"},
		&room.ReportShared{By: room.ByHost, Secret: "SECRET"},
		&room.ReportRevoked{By: room.ByHost},
		&room.CrewRevoked{Crew: "CREW", By: room.ByHost},
		&room.AccessReset{By: room.ByHost, ScreenSecret: "SECRET"},
		&room.TapUndone{Player: "PLAYER", By: room.ByHost},
		&match.DetailsChanged{By: room.ByHost, Name: "Day 2", Intro: "Welcome back"},
		&match.RollCalled{By: room.ByStage},
		&match.PresenceNoted{Player: "PLAYER", By: room.ByPlayer},
		&room.Opened{OnePrizeEach: true},
		&room.RematchMade{Next: "MATCH", By: room.ByHost, OnePrizeEach: new(false)},
		&ducks.RoundOpened{Round: 1, Practice: true, Absent: 2},
		&ducks.MatchFinished{Ranking: []string{"PLAYER"}, HadPrizes: []string{"PLAYER"}},
		&ducks.PrizeReleased{Player: "PLAYER", Prize: 1, By: room.ByHost},
		&room.GuestsListed{Group: "GROUP", Count: 2, By: room.ByHost, Tickets: []string{"SECRET\tB-1\tAda", "SECRET\tB-2\t"}},
	} {
		written = append(written, matchtest.NewRecord("", event, tb.Now))
	}

	var got strings.Builder
	for _, record := range written {
		line := map[string]any{record.Type: json.RawMessage(record.Data)}
		if record.Texts != nil {
			line["subject"] = record.Subject
			line["vault"] = record.Texts
		}
		_ = json.NewEncoder(&got).Encode(line)
	}
	for _, blank := range slices.Concat(ducks.Kind.Events, room.Kind.Events) {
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
