package ducks_test

import (
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/ducks/duckstest"
	"parlor/domain/match"
	"parlor/domain/room"
)

const second = time.Second

func TestARoundClosesWhenTheLivingHaveChosen(t *testing.T) {
	tb := started(t, 4)
	tb.play("rpp")
	tb.expect("choosing", 1, 4)
	tb.play("---p")
	tb.expect("results", 1, 3)
	tb.refused(domain.Conflict, "round 1 is not open", player(1), ducks.Choose{Round: 1, Choice: "rock"})
	tb.refused(domain.Conflict, "round 2 is not open", player(1), ducks.Choose{Round: 2, Choice: "rock"})
	tb.Jump(3 * second)
	tb.play("-rrr") // The ghost is not waited for.
	tb.expect("results", 2, 3)
}

func TestNoChoiceIsADuck(t *testing.T) {
	tb := started(t, 4)
	tb.play("rrd-")
	tb.Jump(10*second - time.Millisecond)
	tb.expect("choosing", 1, 4)
	tb.Jump(time.Millisecond)
	last := tb.view(host).LastRound
	equal(t, "the counts", last.Counts, ducks.Counts{Rock: 2, Duck: 2})
	equal(t, "timed out", last.TimedOut, 1)
	equal(t, "the chosen duck's option", tb.you(2).OutWith, ducks.Duck)
	equal(t, "the silent duck's option", tb.you(3).OutWith, "")
}

func TestAChoiceCanBeChangedTenTimes(t *testing.T) {
	tb := started(t, 2)
	for i := range 1 + ducks.MaxChanges {
		tb.twice(player(0), ducks.Choose{Round: 1, Choice: []string{" Rock ", "PAPER"}[i%2]})
	}
	tb.refused(domain.Conflict, "rock stands", player(0), ducks.Choose{Round: 1, Choice: "paper"})
	tb.refused(domain.Invalid, "choice", player(1), ducks.Choose{Round: 1, Choice: "lizard"})
	tb.play("-r")
	equal(t, "the counts", tb.view(host).LastRound.Counts, ducks.Counts{Rock: 2})
	tb.Jump(3 * second)
	tb.play("p")
	equal(t, "events of a late retry", len(tb.must(player(0), ducks.Choose{Round: 1, Choice: "rock"}).Events), 0)
}

func TestGhostsDoNotCountButKeepAStreak(t *testing.T) {
	tb := started(t, 3)
	tb.play("srr")
	tb.join(1)
	equal(t, "a late joiner", tb.you(3).Status, ducks.Ghost)
	for round, want := range []int{1, 2} {
		tb.Jump(3 * second)
		tb.play("p--s")
		tb.play("-rr")
		equal(t, "the counts", tb.view(host).LastRound.Counts, ducks.Counts{Rock: 2})
		equal(t, "the streak", tb.you(0).Streak, want)
		tb.expect("results", round+2, 2)
	}
	tb.Jump(3 * second)
	tb.play("rrp")
	equal(t, "the streak after a losing choice", tb.you(0).Streak, 0)
	equal(t, "a late joiner's rank", tb.you(3).Rank, nil)
}

func TestTheStartWaitsForTwoPlayers(t *testing.T) {
	at := time.Date(2027, 1, 8, 13, 0, 0, 0, time.UTC)
	for name, wish := range map[string]func(*table){
		"schedule": func(tb *table) { tb.twice(host, match.Schedule{StartingTime: at}) },
		"host":     func(tb *table) { tb.twice(host, match.Start{}) },
	} {
		t.Run(name, func(t *testing.T) {
			tb := newTable(t, 1, ducks.Create{})
			tb.join(1)
			wish(tb)
			tb.Jump(2 * time.Hour)
			tb.expect("lobby", 0, 1)
			tb.join(1)
			equal(t, "the countdown", tb.view(host).RemainingMs, 10_000)
			tb.Jump(5 * second)
			tb.join(1)
			tb.Jump(5 * second)
			tb.expect("choosing", 1, 3)
		})
	}
}

func TestAScheduledStartCanBePostponed(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{})
	tb.join(2)
	tb.must(host, match.Schedule{StartingTime: tb.Now.Add(time.Minute)})
	tb.refused(domain.Invalid, "in the past", host, match.Schedule{StartingTime: tb.Now.Add(-61 * second)})
	tb.must(host, match.Schedule{StartingTime: tb.Now.Add(2 * time.Minute)})
	tb.Jump(119 * second)
	tb.expect("lobby", 0, 2)
	tb.Jump(second)
	tb.expect("choosing", 1, 2)
}

func TestThreeSilentRoundsPause(t *testing.T) {
	tb := started(t, 2)
	for range 2 {
		tb.Jump(10 * second)
		equal(t, "void", tb.view(host).LastRound.Void, true)
		tb.Jump(3 * second)
	}
	tb.Jump(10 * second)
	tb.Jump(time.Hour)
	tb.expect("paused", 3, 2)
	tb.twice(host, match.Resume{})
	tb.Jump(10 * second)
	tb.expect("results", 4, 2)
}

func TestPausesAndOutagesKeepChoicesAndGiveAFullTimer(t *testing.T) {
	tb := started(t, 3)
	tb.play("r")
	tb.Jump(9 * second)
	tb.twice(host, match.Pause{})
	tb.refused(domain.Conflict, "paused", player(1), ducks.Choose{Round: 1, Choice: "rock"})
	tb.Jump(time.Hour)
	tb.must(host, match.Resume{})
	equal(t, "the time after a pause", tb.view(host).RemainingMs, 10_000)
	tb.Now = tb.Now.Add(time.Hour)
	tb.must(domain.Viewer{}, domain.Interrupted{})
	equal(t, "the time after an outage", tb.view(host).RemainingMs, 10_000)
	equal(t, "the choice", *tb.you(0).Choice, ducks.Rock)
}

func TestIdleMatchesAreCancelledAfterADay(t *testing.T) {
	lobby := newTable(t, 1, ducks.Create{})
	running := started(t, 2)
	running.must(host, match.Pause{})
	for _, tb := range []*table{lobby, running} {
		tb.Jump(24*time.Hour - second)
		equal(t, "the ending", tb.game.Ending(), "")
		tb.Jump(second)
		equal(t, "the reason", tb.view(host).Reason, match.Abandoned)
	}
}

func TestRemovalCanCloseARoundOrEndTheMatch(t *testing.T) {
	tb := started(t, 4)
	tb.play("srr")
	tb.twice(host, room.Remove{Player: tb.you(0).PlayerID})
	tb.refused(domain.Forbidden, "removed", player(0), ducks.Choose{Round: 1, Choice: "rock"})
	tb.must(host, room.Remove{Player: tb.you(3).PlayerID})
	equal(t, "the counts", tb.view(host).LastRound.Counts, ducks.Counts{Rock: 2})
	tb.twice(host, room.Remove{Player: tb.you(2).PlayerID})
	equal(t, "the one left", tb.you(1).Status, ducks.Winner)
	equal(t, "a removed player's rank", tb.you(2).Rank, nil)

	tb = started(t, 2)
	tb.must(host, room.Remove{Link: tb.AsHost().Links()[0].ID})
	equal(t, "the reason", tb.view(host).Reason, match.NobodyLeft)
}

func TestPracticePutsNobodyOut(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{})
	tb.join(2)
	tb.twice(host, ducks.Practice{})
	tb.join(1)
	tb.play("rpp")
	equal(t, "rock's label", tb.view(host).LastRound.IsOut(ducks.Rock), true)
	tb.Jump(3 * second)
	tb.expect("lobby", 1, 3)
	tb.must(host, match.Start{})
	tb.expect("choosing", 2, 3)
	equal(t, "the last round", tb.view(host).LastRound, nil)
	tb.refused(domain.Conflict, "already started", host, ducks.Practice{})
}

func TestFullRoundsRunTheirTime(t *testing.T) {
	tb := newTable(t, 1, ducks.Create{})
	tb.twice(host, duckstest.SetPace(`{"roundSeconds": 45, "fullRounds": true}`))
	tb.refused(domain.Invalid, "roundSeconds", host, duckstest.SetPace(`{"roundSeconds": 121}`))
	tb.join(2)
	tb.must(host, match.Start{})
	tb.play("rp")
	tb.Jump(44 * second)
	tb.expect("choosing", 1, 2)
	tb.Jump(second)
	tb.expect("finished", 1, 1)
}

func TestBotsPlayByThemselvesAndWinNothing(t *testing.T) {
	const runs = 200
	withinAMinute := 0
	for seed := range uint64(runs) {
		tb := newTable(t, seed, ducks.Create{Prizes: []ducks.Prize{{Rank: 10, Name: "Sticker"}}})
		tb.twice(host, room.FillWithBots{Count: 4})
		tb.must(host, match.Start{})
		began := tb.Now
		for tb.game.Ending() == "" {
			tb.Jump(tb.game.Deadline().Sub(tb.Now))
		}
		rounds := tb.game.View(host, tb.Now).(ducks.View).Round
		if took := tb.Now.Sub(began); took != time.Duration(rounds*6600)*time.Millisecond-3*second {
			t.Fatalf("seed %d: %d rounds took %v, so some were not open for 3.6 seconds", seed, rounds, took)
		}
		if tb.Now.Sub(began) < 60*second {
			withinAMinute++
		}
		all, _ := tb.game.Standings(host)
		equal(t, "the ranked bots", len(all.Standings), 4)
		for _, s := range all.Standings {
			if !s.Bot || s.Prize != nil {
				t.Fatalf("seed %d: %+v", seed, s)
			}
		}
	}
	if withinAMinute < runs*95/100 {
		t.Errorf("only %d of %d rehearsals ended within a minute", withinAMinute, runs)
	}
}
