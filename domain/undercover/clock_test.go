package undercover

import (
	"slices"
	"testing"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

func TestTimers(t *testing.T) {
	r := started(t, 5, Choices{Settings: Settings{TurnSeconds: 30, VoteSeconds: 60}})
	order := r.view(public).Order
	r.Wait(30 * time.Second)
	equal(r, "speaker", r.view(public).Speaker, order[1])
	r.Wait(20 * time.Second)
	r.do(public, domain.Interrupted{})
	equal(r, "time after an outage", r.view(public).RemainingMs, 30_000)
	r.do(host, match.Pause{})
	r.refuses(r.tokens[order[1]], Clue{Round: 1, Text: "hot"}, domain.Conflict, "paused")
	r.Wait(time.Hour)
	r.do(host, match.Resume{})
	equal(r, "speakers", r.describe(), order[1:])
	target := r.living(Normal)[0]
	r.vote(r.living(Undercover)[0], target)
	r.Wait(time.Minute)
	equal(r, "out on one vote", r.seat(target).Alive, false)

	r = started(t, 3, Choices{})
	r.Wait(match.Lifetime - time.Second)
	equal(r, "turn without timers", r.view(public).Turn, 1)
	r.Wait(time.Second)
	equal(r, "reason", r.view(public).Reason, match.Abandoned)
	r.refuses(r.tokens[r.ids[0]], match.Rematch{}, domain.Gone, "cancelled")
}

func TestAClueKeepsAMatchForAnotherDay(t *testing.T) {
	r := started(t, 3, Choices{})
	r.Wait(23 * time.Hour)
	r.describe()
	r.Wait(match.Lifetime - time.Second)
	equal(r, "reason a second early", r.view(public).Reason, "")
	r.Wait(time.Second)
	equal(r, "reason", r.view(public).Reason, match.Abandoned)
}

func TestNobodyCanBlockTheRoom(t *testing.T) {
	r := newParty(t, 1, 5, Choices{Settings: Settings{Undercovers: 4}, Words: coffee})
	player := r.tokens[r.ids[0]]
	onceIdle := func(c domain.Command) {
		t.Helper()
		r.Wait(IdleLimit - time.Second)
		r.refuses(player, c, domain.Forbidden, "two minutes")
		if r.game.Started() {
			r.do(public, domain.Interrupted{})
			r.Wait(IdleLimit - time.Second)
			r.refuses(player, c, domain.Forbidden, "two minutes")
		}
		r.Wait(time.Second)
		equal(r, "idleAt", r.view(public).IdleAt, r.Now)
		r.refuses(public, c, domain.Unauthorized, "token")
		if len(r.do(player, c)) == 0 {
			t.Fatalf("%T did nothing", c)
		}
		r.repeats(player, c)
	}
	onceIdle(match.Start{})
	equal(r, "as many undercovers as fit", r.view(public).Undercovers, 2)
	onceIdle(Skip{Turn: 1})
	r.do(host, match.Pause{})
	onceIdle(match.Resume{})
	r.describe()
	out := r.ids[1]
	r.vote(r.ids[0], out)
	onceIdle(CloseVote{Turn: r.view(public).Turn})
	r.Wait(IdleLimit)
	r.refuses(r.tokens[out], Skip{}, domain.Forbidden, "you are out")
	r.finish()

	r.do(player, match.Rematch{})
	equal(r, "waiting for the judge", r.view(public).Phase, match.PhaseLobby)
	onceIdle(match.Start{})
	if word := r.view(player).You.Word; word == "" || r.game.hadPair("coffee", "tea") {
		t.Fatalf("without the judge the deck should deal; got %q", word)
	}
}

func TestScheduledStart(t *testing.T) {
	r := newParty(t, 1, 3, Choices{})
	r.do(host, match.Schedule{StartingTime: r.Now.Add(time.Hour)})
	r.Wait(time.Hour - time.Second)
	r.refuses(r.tokens[r.ids[0]], match.Start{}, domain.Forbidden, "only the host")
	r.Wait(time.Second)
	equal(r, "phase", r.view(public).Phase, PhaseDescribing)
}

func TestBotsPlayAMatchWithinTwoMinutes(t *testing.T) {
	const seeds = 200
	var took []time.Duration
	for seed := range uint64(seeds) {
		r := newParty(t, seed, 1, Choices{})
		r.do(host, room.FillWithBots{Count: 4})
		r.do(host, match.Start{})
		me := r.ids[0]
		start := r.Now
		for v := r.view(r.tokens[me]); !v.Over(); v = r.view(r.tokens[me]) {
			r.Wait(time.Second)
			_, _ = r.try(r.tokens[me], Clue{Round: v.Round, Turn: v.Turn, Text: "hm"})
			_, _ = r.try(r.tokens[me], Vote{Round: v.Round, Turn: v.Turn, Target: without(v.Candidates, me)[0]})
		}
		equal(r, "phase", r.view(public).Phase, match.PhaseFinished)
		took = append(took, r.Now.Sub(start))
	}
	// Random votes can tie round after round, so a few rehearsals run longer.
	slices.Sort(took)
	if took[seeds*95/100] > 2*time.Minute {
		t.Errorf("the 95th percentile of game time is %v", took[seeds*95/100])
	}
}
