package ducks_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/ducks/duckstest"
	"parlor/domain/match"
	"parlor/domain/match/matchtest"
	"parlor/domain/room"
)

func patched(t *testing.T, change ducks.SetPace) ducks.Pace {
	t.Helper()
	pace, err := change.Patch.Over(ducks.DefaultPace)
	if err != nil {
		t.Fatal(err)
	}
	return pace
}

func paced(t *testing.T, players int, change ducks.SetPace) *table {
	t.Helper()
	tb := newTable(t, 1, ducks.Create{Pace: patched(t, change)})
	tb.join(players)
	tb.must(host, match.Start{})
	return tb
}

// Every round runs its whole time, because some of the ducks never choose. Every
// other match has a pause and an outage, which the test's own clock leaves out.
func TestTwoThousandPlayersFitFiveMinutes(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("it plays a hundred matches of thousands")
	}
	const matches, players = 100, 2000
	lobby := newTable(t, 1, ducks.Create{Pace: patched(t, duckstest.SetPace(`{"finishWithinSeconds": 300}`))})
	lobby.join(players)
	var opening []domain.Event
	for _, record := range lobby.RecordsOf(matchtest.FirstMatch) {
		opening = append(opening, lobby.Decode(record))
	}
	byPlay := 0
	for seed := range uint64(matches) {
		// Play changes only the room's table, so all the matches can share the lobby's.
		driver := matchtest.NewDriver[*ducks.Game](t, ducks.Kind, seed)
		driver.Room = lobby.Room
		driver.Games[0] = lobby.Blank(matchtest.FirstMatch)
		tb := &table{Driver: driver, t: t, game: driver.Latest()}
		for _, event := range opening {
			tb.game.Apply(event, tb.Now)
		}
		tb.must(host, match.Start{})
		living := tb.game.Seats
		played := time.Duration(0)
		wait := func(d time.Duration) {
			d = min(d, tb.game.Deadline().Sub(tb.Now))
			played += d
			tb.Jump(d)
		}
		for tb.game.Ending() == "" {
			v := tb.view(domain.Viewer{})
			choices := map[*match.Seat]ducks.Option{}
			if v.Length() < 5 || v.Length() > 10 || v.RemainingMs != int64(v.Length())*1000 {
				t.Fatalf("seed %d: round %d has %d seconds and %d ms to go", seed, v.Round, v.Length(), v.RemainingMs)
			}
			wait(2 * second)
			for _, seat := range living {
				choices[seat] = ducks.Options[tb.Rand.IntN(10)/3]
				if choices[seat] != ducks.Duck {
					tb.game.Apply(&ducks.ChoiceMade{Player: seat.ID, Round: v.Round, Choice: choices[seat]}, tb.Now)
				}
			}
			if seed%2 == 1 && v.Round == 2 {
				tb.must(host, match.Pause{})
				tb.Jump(time.Hour)
				tb.must(host, match.Resume{})
				tb.Now = tb.Now.Add(time.Hour)
				tb.must(domain.Viewer{}, domain.Interrupted{})
			}
			wait(time.Minute)
			result := tb.view(domain.Viewer{}).LastRound
			var left []*match.Seat
			for _, seat := range living {
				if !result.IsOut(choices[seat]) {
					left = append(left, seat)
				}
			}
			living = left
			if tb.game.Paused {
				tb.must(host, match.Resume{})
			} else if tb.game.Ending() == "" {
				wait(time.Minute)
			}
		}
		if played > 5*time.Minute {
			t.Errorf("seed %d took %s", seed, played)
		}
		if tb.view(host).DecidedBy == ducks.ByPlay {
			byPlay++
		}
	}
	t.Logf("%d of %d were won by play", byPlay, matches)
	if byPlay < 95 {
		t.Fail()
	}
}

func TestASlotEndsInTheDraw(t *testing.T) {
	tb := paced(t, 3, duckstest.SetPace(`{"finishWithinSeconds": 20}`))
	for round := 1; round <= 2; round++ {
		equal(t, "the round's length", tb.view(host).ThisRoundSeconds, 5)
		tb.play("r")
		tb.play("-r")
		tb.Jump(5 * second)
		tb.expect("results", round, 3)
		tb.Jump(3 * second)
	}
	v := tb.view(host)
	equal(t, "the end", fmt.Sprintln(v.Phase, v.DecidedBy, v.OutOfTime, v.Ranked), "finished draw true 3\n")
}

func TestPausesCannotStretchASlot(t *testing.T) {
	tb := paced(t, 3, duckstest.SetPace(`{"finishWithinSeconds": 15}`))
	for range 3 {
		tb.Jump(4 * second)
		tb.must(host, match.Pause{})
		tb.Jump(time.Minute)
		tb.must(host, match.Resume{})
	}
	tb.Jump(3*second - time.Millisecond)
	tb.expect("choosing", 1, 3)
	tb.Jump(time.Millisecond)
	tb.expect("finished", 1, 3)
}

func TestASlotThatHasPassedIsRefused(t *testing.T) {
	tb := paced(t, 2, duckstest.SetPace(`{"roundSeconds": 60}`))
	tb.Jump(30 * second)
	tb.refused(domain.Conflict, "already run for 30 seconds", host, duckstest.SetPace(`{"finishWithinSeconds": 20}`))
	tb.refused(domain.Invalid, "from 15 to 7200", host, duckstest.SetPace(`{"finishWithinSeconds": 14}`))
	tb.refused(domain.Invalid, "from 1 to 10", host, duckstest.SetPace(`{"idleRoundsOut": 11}`))
}

func TestRoundsWaitForTheirCue(t *testing.T) {
	tb := paced(t, 3, duckstest.SetPace(`{"cueRounds": true, "finishWithinSeconds": 120}`))
	tb.refused(domain.Conflict, "before round 1 has a result", host, ducks.Cue{Round: 2})
	tb.play("rrr")
	tb.Jump(time.Minute)
	tb.must(host, match.Pause{})
	tb.refused(domain.Conflict, "paused", host, ducks.Cue{Round: 2})
	tb.must(host, match.Resume{})
	tb.expect("results", 1, 3)
	tb.refused(domain.Forbidden, "host", player(0), ducks.Cue{Round: 2})
	tb.twice(host, ducks.Cue{Round: 2})
	tb.play("rrr")
	tb.must(host, ducks.Cue{Round: 2})
	tb.Jump(51 * second)
	tb.expect("results", 2, 3)
	tb.Jump(second)
	equal(t, "what decided", tb.view(host).DecidedBy, ducks.ByDraw)
}

func TestFinishNowRanksTheLivingByTheDraw(t *testing.T) {
	tb := started(t, 5)
	tb.play("ppppr")
	tb.Jump(3 * second)
	tb.play("rp")
	tb.refused(domain.Forbidden, "host", player(0), ducks.FinishNow{})
	tb.twice(host, ducks.FinishNow{})
	all, _ := tb.game.Standings(host)
	for i, s := range all.Standings[1:4] {
		if s.OutIn != 0 || ducks.Lot(all.DrawSeed, s.PlayerID) < ducks.Lot(all.DrawSeed, all.Standings[i].PlayerID) {
			t.Errorf("rank %d is out of the draw's order: %+v", s.Rank, s)
		}
	}
	equal(t, "the loser's rank", *tb.you(4).Rank, 5)
	equal(t, "the slot being to blame", tb.view(host).OutOfTime, false)
}

func TestAuditCatchesADrawBeforeItsTime(t *testing.T) {
	a := paced(t, 3, duckstest.SetPace(`{"finishWithinSeconds": 60}`))
	b := paced(t, 3, duckstest.SetPace(`{"finishWithinSeconds": 60}`))
	finish := a.must(host, ducks.FinishNow{}).Events[0].(*ducks.MatchFinished)
	for _, forged := range []*ducks.MatchFinished{{Ranking: finish.Ranking, Draw: true}, {Ranking: finish.Ranking}} {
		if b.game.Audit(forged, b.Now) == nil {
			t.Errorf("%+v passes", forged)
		}
	}
}

// losesByTheRules is the table of who is out, written again from the manual. A letter is r, p, s or d.
func losesByTheRules(letter rune, round string) bool {
	n := func(l rune) int { return strings.Count(round, string(l)) }
	if letter == 'd' {
		return n('d') < len(round) && n('d') >= max(n('r'), n('p'), n('s'))
	}
	beater := map[rune]rune{'r': 'p', 'p': 's', 's': 'r'}
	mine := n(letter)
	above := n(beater[letter])
	below := n(beater[beater[letter]])
	return above > 0 && (below == 0 || mine <= above && mine < below)
}

func TestTheIdleRuleAgreesWithAModel(t *testing.T) {
	idledOut := 0
	spared := 0
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 2))
		players := 2 + random.IntN(8)
		limit := 1 + random.IntN(3)
		tb := paced(t, players, duckstest.SetPace(`{"idleRoundsOut": %v, "fullRounds": true}`, limit))
		habit := "rpsd" + strings.Repeat("-", 1+random.IntN(16))
		moves := make([]string, players)
		out := make([]bool, players)
		for tb.game.Ending() == "" {
			var letters, counted string
			for i := range moves {
				letter := string(habit[random.IntN(len(habit))])
				letters += letter
				moves[i] += letter
				if !out[i] {
					counted += strings.ReplaceAll(letter, "-", "d")
				}
			}
			var active, idle []int
			for i, letter := range strings.ReplaceAll(letters, "-", "d") {
				out[i] = out[i] || losesByTheRules(letter, counted)
				switch {
				case out[i]:
				case strings.HasSuffix(moves[i], strings.Repeat("-", limit)):
					idle = append(idle, i)
				default:
					active = append(active, i)
				}
			}
			if len(active) == 0 {
				spared++
				idle = nil
			}
			tb.play(letters)
			tb.Jump(10 * second)
			for _, i := range idle {
				out[i] = true
				idledOut++
				equal(t, "going out as an idle player who timed out", tb.you(i).OutIdle && tb.you(i).OutWith == "", true)
			}
			for i := range out {
				equal(t, fmt.Sprintf("seed %d: player %d of %q being out", seed, i, moves), tb.you(i).Status == ducks.Ghost, out[i])
			}
			v := tb.view(host)
			equal(t, "the ducks", v.LastRound.Counts.Duck, strings.Count(counted, "d"))
			equal(t, "somebody being left", v.Alive > 0, true)
			if tb.game.Paused {
				tb.must(host, match.Resume{})
			} else {
				tb.Jump(3 * second)
			}
		}
	}
	if idledOut < 20 || spared < 20 {
		t.Errorf("only %d idled out, and %d rounds spared the idle", idledOut, spared)
	}
}

func TestAGhostIsJudgedAsOneMorePlayer(t *testing.T) {
	tb := started(t, 2)
	tb.join(2)
	tb.play("--sp")
	tb.play("rr")
	equal(t, "the losing options", fmt.Sprint(tb.view(host).Losing), "map[scissors:beaten]")
	equal(t, "the streaks", [2]int{tb.you(2).Streak, tb.you(3).Streak}, [2]int{0, 1})
	for counts, want := range map[ducks.Counts]string{
		{Rock: 5, Paper: 3, Scissors: 2, Duck: 1}: "map[scissors:rarest]",
		{Rock: 2, Paper: 2, Scissors: 5, Duck: 5}: "map[duck:crowded rock:tied]",
		{Rock: 9, Paper: 2}:                       "map[rock:beaten scissors:rarest]",
	} {
		equal(t, "the causes", fmt.Sprint((&ducks.Result{Counts: counts, Out: counts.Out()}).Losing()), want)
	}
}

func TestOnlyARehearsalLeavesThePrizesAndTheStartingTime(t *testing.T) {
	for bots, want := range map[int]string{0: "0 true", 2: "1 false"} {
		tb := newTable(t, 1, ducks.Create{Prizes: []ducks.Prize{{Rank: 1, Name: "Game", Secret: "KEY-1"}}})
		tb.must(host, match.Schedule{StartingTime: tb.Now.Add(time.Hour)})
		tb.join(2)
		if bots > 0 {
			tb.must(host, room.FillWithBots{Count: bots})
		}
		tb.must(host, match.Start{})
		tb.must(host, ducks.FinishNow{})
		next := tb.Load(tb.playAgain().game.ID)
		offered, _ := next.Offered(host)
		equal(t, "the prizes, and the time being gone", fmt.Sprint(len(offered), next.StartsAt().IsZero()), want)
		equal(t, "the secret", bots == 0 || offered[0].Secret == "KEY-1", true)
		equal(t, "the secret being shown", strings.Contains(everythingShown(tb, host), "KEY-1"), false)
	}
}

func TestAPauseBetweenRoundsCountsNoChoicesAndARemovalCanDecide(t *testing.T) {
	tb := started(t, 3)
	tb.play("ppr")
	tb.must(host, match.Pause{})
	equal(t, "those who have chosen", tb.view(host).Chosen, 0)
	tb.must(host, room.Remove{Player: tb.you(0).PlayerID})
	equal(t, "what decided", tb.view(host).DecidedBy, ducks.ByRemoval)
}
