package engine

// These tests take each part of the engine alone, without a loop.

import (
	"errors"
	"log/slog"
	"slices"
	"testing"
	"time"

	"parlor/eventstore"
)

var noon = time.Date(2027, 1, 8, 12, 0, 0, 0, time.UTC)

func atNoon() time.Time { return noon }

func TestQueueStampsCallsAndRefusesOnceClosed(t *testing.T) {
	q := newQueue(newClock(atNoon))
	check(t, q.push(&call{}))
	q.close()
	if err := q.push(&call{}); !errors.Is(err, errStopped) {
		t.Errorf("a closed queue answers %v", err)
	}
	_, calls := q.drain()
	if len(calls) != 1 || !calls[0].Arrived.Equal(noon) {
		t.Errorf("the queue had %+v", calls)
	}
}

func TestLongBacklogsShareWhatShortOnesLeave(t *testing.T) {
	for want, backlogs := range map[int][]int{
		100: {10, 20},
		45:  {500, 10, 60},
		1:   slices.Repeat([]int{2}, 300),
	} {
		if got := shareOf(100, backlogs); got != want {
			t.Errorf("the share of %v is %d, want %d", backlogs, got, want)
		}
	}
}

func TestSchedulerGivesAnIdempotencyKeyToOneJobAtATime(t *testing.T) {
	r := newResidency(atNoon)
	s := newScheduler(newQueue(newClock(atNoon)), r)
	request := Request{IdempotencyKey: NewIdempotencyKey("key", "scope", nil)}
	s.add([]*call{
		{Request: request, lease: lease{family: r.retainAs("a", "a")}},
		{Request: request, lease: lease{family: r.retainAs("b", "b")}},
	})
	for _, want := range []string{"a", "b"} {
		var turns []turn
		s.startTurns(func(next turn) { turns = append(turns, next) })
		if len(turns) != 1 || turns[0].family.id != want {
			t.Fatalf("%d turns have started, want only that of %s", len(turns), want)
		}
		s.endTurn(turns[0], nil)
	}
}

func TestResidencyEvictsOnlyEndedFamiliesThatNobodyRetains(t *testing.T) {
	now := noon
	r := newResidency(func() time.Time { return now })
	for _, id := range []string{"playing", "retained", "ended"} {
		f := r.retainAs(id, id)
		f.latest = &stream{}
		r.classify(f, id == "playing", id == "playing")
		if id != "retained" {
			r.release(f)
		}
	}
	now = now.Add(endedLife)
	r.evictIdle()
	if len(r.families) != 2 || r.families["ended"] != nil {
		t.Errorf("these are in memory: %v", r.families)
	}
}

func TestASmallFamilyDoesNotEvictAHugeOne(t *testing.T) {
	for _, c := range []struct{ open, trusted bool }{{open: true, trusted: true}, {trusted: true}, {}} {
		now := noon
		r := newResidency(func() time.Time { return now })
		for _, summary := range []eventstore.Summary{{Stream: "huge", Size: 8 * hugeSize, Trusted: c.trusted}, {Stream: "small", Size: 1}} {
			f := r.retainAs(summary.Stream, summary.Stream)
			f.latest = &stream{}
			f.summary = summary
			f.loaded.Store(true)
			r.classify(f, c.open, false)
			r.release(f)
		}
		if !r.isLoaded("huge") || !r.isLoaded("small") {
			t.Errorf("%+v: one has evicted the other", c)
		}
		now = now.Add(parkedLife)
		r.evictIdle()
		if r.isLoaded("huge") {
			t.Errorf("%+v: the huge one stays for good", c)
		}
	}
}

func TestQuotasCountAReservationUntilItIsReleased(t *testing.T) {
	noHolder := func(string) (string, error) { return "", nil }
	alias := func(stream string) []eventstore.Alias { return []eventstore.Alias{{Name: "code", Stream: stream}} }
	for want, second := range map[error]demand{
		errTooManyOpen: {family: "b", needsPlace: true},
		ErrAliasTaken:  {family: "b", aliases: alias("b")},
		errServerFull:  {family: "b", bytes: 5},
	} {
		q := newQuotas(Bounds{Open: 10}, 1)
		var first reservation
		check(t, q.reserve(&first, demand{family: "a", needsPlace: true, bytes: 6, aliases: alias("a")}, noon, noHolder))
		if err := q.reserve(&reservation{}, second, noon, noHolder); !errors.Is(err, want) {
			t.Errorf("%+v gets %v, want %v", second, err, want)
		}
		q.release(first, false)
		check(t, q.reserve(&reservation{}, second, noon, noHolder))
	}
}

func TestDeciderGoesOnWithoutASlowJob(t *testing.T) {
	r := newResidency(atNoon)
	d := newDecider(&Config{Log: slog.New(slog.DiscardHandler)}, r, nil, nil)
	f := r.retainAs("a", "a")
	f.loaded.Store(true)
	f.mu.RLock() // The job must wait for this reader.
	d.start(t.Context(), turn{family: f}, noon)
	if len(d.collect()) != 0 || d.idle() {
		t.Fatal("the job did not wait for the reader")
	}
	f.mu.RUnlock()
	eventually(t, "the slow job", func() bool { return len(d.collect()) == 1 })
}

func TestCommitTakesTheOldestJobAndThenTheCheapest(t *testing.T) {
	oldest := &job{cost: 9 * maxCommitCost}
	huge := &job{cost: 2 * maxCommitCost}
	full := &job{cost: maxCommitCost}
	move := &job{cost: 1}
	chosen, left := chooseJobs([]*job{oldest, huge, full, move})
	if !slices.Equal(chosen, []*job{oldest, move, full}) || !slices.Equal(left, []*job{huge}) {
		t.Errorf("%d jobs are chosen and %d left, or in another order", len(chosen), len(left))
	}
}

func TestWatchdogTellsASlipOfTheClockFromAJump(t *testing.T) {
	w := newWatchdog(&Config{}, newClock(atNoon))
	if !w.takeInterruption() {
		t.Error("a start is no interruption")
	}
	w.stepTime(noon)
	if got := w.stepTime(noon.Add(-jumpLimit)); !got.Equal(noon) || w.takeInterruption() {
		t.Errorf("after a slip the time is %v, or there is an interruption", got)
	}
	earlier := noon.Add(-time.Hour)
	if got := w.stepTime(earlier); !got.Equal(earlier) || !w.takeInterruption() {
		t.Errorf("after a jump the time is %v, or there is no interruption", got)
	}
}
