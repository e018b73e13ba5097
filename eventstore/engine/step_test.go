package engine

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

func (r *fixture) wantError(ref Ref, want error) {
	r.t.Helper()
	if _, err := View[domain.View](r.t.Context(), r.Engine, ref, domain.Viewer{}); !errors.Is(err, want) {
		r.t.Fatalf("reading %v: got %v, want %v", ref, err, want)
	}
}

func TestRefusalsAndRepeatsStoreNothing(t *testing.T) {
	r := newFixture(t)
	refuse := commandFunc(func(*counter) (domain.Decision, error) { return domain.Emit(&noted{Add: 1}), domain.ErrWrongGame })
	r.step([]Request{to("a", refuse), to("a", emit()), {To: ID("a"), Command: emit(&noted{})}, {To: Alias("a"), Command: emit(&noted{})}},
		domain.ErrWrongGame, nil, ErrNoStream, ErrNoStream)
	if result := r.Step(t.Context(), r.Now(), to("a", emit(&noted{Add: 1}, &unlisted{})))[0]; result.Err == nil {
		t.Error("an event that could not be read back was accepted")
	}
	r.wantError(ID("a"), ErrNoStream)
	if len(r.commits) != 0 || len(r.residency.families) != 0 {
		t.Errorf("%d commits, and %d families in memory", len(r.commits), len(r.residency.families))
	}
}

func TestFailedCommitIsRefusedAndForgotten(t *testing.T) {
	published := 0
	r := newFixture(t, func(r *fixture) { r.cfg.Publish = func(domain.Aggregate, time.Time) { published++ } })
	r.ok(add("a", 1), to("ending", emit(&noted{Alarm: time.Second})), to("moving", emit(&noted{Alias: "room"})))
	batch := []Request{
		add("a", 10), add("new", 1), to("ending", emit(&noted{Ending: "finished"})),
		to("moving", handOver("next", &noted{Alias: "room"})), add("moving", 1),
	}
	published = 0
	repair := r.breakWrites("aliases", "probe")
	for range 3 {
		r.step(batch, errNotSaved, errNotSaved, errNotSaved, errNotSaved, errNotSaved)
		r.advance(time.Hour)
	}
	r.wantSum("a", 1)
	r.wantError(ID("new"), ErrNoStream)
	r.wantError(ID("next"), ErrNoStream)
	if published != 0 || strings.Count(r.logs.String(), "cannot write the log") != 1 || !strings.Contains(r.logs.String(), "out of ink") {
		t.Errorf("%d views were published, and the log says:\n%s", published, &r.logs)
	}

	repair()
	r.advance(0)
	r.wantRings("ending", 0)
	r.advance(freshTimer)
	r.wantRings("ending", 1)
	r.step(batch, nil, nil, nil, nil, domain.ErrMoved)
	check(t, r.restart())
	r.wantSum("a", 11)
	r.wantSum("new", 1)
	if !strings.Contains(r.logs.String(), "can be written again") || len(r.scheduler.open) != 3 {
		t.Errorf("%d families are open, and the log says:\n%s", len(r.scheduler.open), &r.logs)
	}
}

func TestServerPausesBetweenFailedCommits(t *testing.T) {
	r := newFixture(t, func(r *fixture) { r.cfg.Now = nil })
	r.breakWrites("events")
	// Each try decides the command and fails to commit it. The test sets the time
	// of the last failure, so that the machine's speed does not matter.
	tries := 0
	request := to("a", commandFunc(func(*counter) (domain.Decision, error) {
		tries++
		return domain.Emit(&noted{Add: 1}), nil
	}))
	for want := 1; want <= 3; want++ {
		began := time.Now()
		r.refused(errNotSaved, request)
		if r.watchdog.failedAt.Before(began) {
			t.Fatalf("failure %d began no pause", want)
		}
		r.watchdog.failedAt = time.Now().Add(time.Hour)
		for range 50 {
			r.refused(errNotSaved, request)
		}
		if logged := strings.Count(r.logs.String(), "cannot write the log"); tries != want || logged != want {
			t.Fatalf("%d commits were tried and %d logged, want %d", tries, logged, want)
		}
		r.watchdog.failedAt = time.Now().Add(-tick)
	}
}

func TestStreamThatCannotBeReloadedHoldsUpNoOther(t *testing.T) {
	r := newFixture(t)
	r.ok(add("bad", 1), to("good", emit(&noted{Alarm: time.Hour})))
	r.sql(`INSERT INTO events VALUES (100, 'id', 'bad', 3, 'Noted', 3, 0, '{}')`)
	repair := r.breakWrites("events")
	r.refused(errNotSaved, add("bad", 1))
	repair()
	r.advance(0)
	r.advance(freshTimer)
	r.wantRings("good", 1)
	r.wantError(ID("bad"), errQuarantined)
}

func TestPanicQuarantinesOneStream(t *testing.T) {
	panics := func(*counter) (domain.Decision, error) { panic("a bug") }
	for name, request := range map[string]Request{
		"deciding":     to("bad", commandFunc(panics)),
		"applying":     to("bad", emit(&noted{Add: 100}, &noted{Poison: true})),
		"handing over": to("bad", handOver("next", &noted{Poison: true})),
	} {
		t.Run(name, func(t *testing.T) {
			r := newFixture(t)
			r.step([]Request{to("bad", emit(&noted{Add: 1, Alarm: time.Second})), request, add("bad", 1), add("good", 1)},
				nil, errQuarantined, errQuarantined, nil)
			r.advance(time.Hour)
			r.step([]Request{add("bad", 1), add("good", 1)}, errQuarantined, nil)
			r.wantError(ID("bad"), errQuarantined)
			r.wantError(ID("next"), ErrNoStream)
			if !strings.Contains(r.logs.String(), "stream=bad") {
				t.Errorf("the log says:\n%s", &r.logs)
			}
			check(t, r.restart())
			r.wantSum("bad", 1)
			r.wantSum("good", 2)
		})
	}
}

func TestPanicInPublishingOrLoadingSparesTheRest(t *testing.T) {
	r := newFixture(t, func(r *fixture) {
		r.cfg.Publish = func(game domain.Aggregate, _ time.Time) { _ = 1 / game.(*counter).Sum }
	})
	r.ok(add("zero", 0), add("good", 1), add("poisoned", 1))
	r.step([]Request{add("zero", 1), add("good", 1)}, errQuarantined, nil)
	r.sql(`INSERT INTO events VALUES (5, 'id', 'poisoned', 2, 'Noted', 3, 0, '{"poison":true}')`)
	check(t, r.restart())
	r.step([]Request{add("poisoned", 1), add("zero", 1), add("good", 1)}, errQuarantined, nil, nil)
}

func TestDeadlineThatNeverMovesQuarantinesOnlyItsStream(t *testing.T) {
	r := newFixture(t)
	r.ok(to("stuck", emit(&noted{Alarm: time.Second, Stuck: true})), to("good", emit(&noted{Alarm: 2 * time.Second})))
	repair := r.breakWrites("events") // It spares the test from storing the runaway's events.
	r.advance(time.Hour)
	repair()
	r.advance(0)
	r.advance(freshTimer)
	r.wantError(ID("stuck"), errQuarantined)
	r.wantRings("good", 1)
}

func TestDeadlines(t *testing.T) {
	r := newFixture(t)
	r.ok(to("a", emit(&noted{Alarm: 3 * time.Second})), to("b", emit(&noted{Alarm: time.Second})),
		to("ended", emit(&noted{Alarm: time.Second}, &noted{Ending: "finished"})), to("due", emit(&noted{Alarm: -1})))
	r.wantRings("due", 1)
	r.advance(time.Second - time.Millisecond)
	r.wantRings("b", 0)
	r.advance(time.Millisecond)
	r.wantRings("b", 1)
	r.wantRings("ended", 0)

	r.elapsed.Add(int64(time.Hour))
	check(t, r.restart())
	r.advance(0)
	r.advance(freshTimer - time.Millisecond)
	r.wantRings("a", 0)
	r.advance(time.Millisecond)
	r.wantRings("a", 1)
}

func TestClockSetBack(t *testing.T) {
	r := newFixture(t)
	began := r.Now()
	r.ok(to("a", emit(&noted{Alarm: time.Second})))
	r.elapsed.Add(int64(-jumpLimit))
	r.ok(add("a", 1))
	if rec, err := r.Log().At(t.Context(), 2); err != nil || !rec.At.Equal(began) || r.tally("a").Applied != 2 {
		t.Errorf("after a small slip the next event is %+v: %v", rec, err)
	}
	r.advance(-24 * time.Hour)
	r.advance(freshTimer)
	r.wantRings("a", 1)
}

func TestStoppedClockLetsNoTimerRunOut(t *testing.T) {
	r := newFixture(t)
	r.ok(to("a", emit(&noted{Alarm: time.Second})))
	r.StopClock()
	r.advance(time.Hour)
	r.ok(to("b", emit(&noted{Alarm: -1})))
	r.wantRings("a", 0)
	r.wantRings("b", 1)
}

func TestAliasPassesOnlyToASuccessor(t *testing.T) {
	r := newFixture(t)
	claim := &noted{Alias: "room"}
	r.step([]Request{to("a", emit(claim)), to("b", emit(claim)), add("c", 1)}, nil, ErrAliasTaken)
	r.step([]Request{to("b", emit(claim)), to("c", handOver("d", claim))}, ErrAliasTaken, ErrAliasTaken)
	if result := r.Step(t.Context(), r.Now(), to("a", handOver("c", claim)))[0]; result.Err == nil {
		t.Error("a stream that exists became a successor")
	}
	r.ok(to("a", handOver("d", claim)), to("d", handOver("e", claim)))
	check(t, r.restart())
	r.ok(Request{To: Alias("room"), Command: emit(&noted{Add: 5})}, add("c", 1))
	r.wantSum("e", 5)
	r.wantSum("c", 2)
}

func TestLimitOnOpenStreams(t *testing.T) {
	r := newFixture(t, func(r *fixture) { r.cfg.MaxOpen = 2 })
	r.step([]Request{add("a", 1), add("b", 1), add("c", 1), add("a", 1)}, nil, nil, errTooManyOpen)
	r.ok(to("a", handOver("next", &noted{})))
	r.ok(to("b", emit(&noted{Ending: "finished"})))
	r.ok(add("c", 1))
	check(t, r.restart())
	r.step([]Request{add("d", 1), to("b", handOver("rematch", &noted{})), add("b", 1)}, errTooManyOpen, errTooManyOpen)
}

func TestEndedStreamsLeaveMemoryAndComeBack(t *testing.T) {
	r := newFixture(t)
	batch := []Request{add("open", 1)}
	for i := range 2 * maxEnded {
		batch = append(batch, to(fmt.Sprint(i), emit(&noted{Add: i}, &noted{Ending: "finished"})))
	}
	r.ok(batch...)
	if len(r.residency.families) != 1+maxEnded {
		t.Errorf("%d families are in memory", len(r.residency.families))
	}
	r.advance(endedLife)
	r.tidy(t.Context())
	if len(r.residency.families) != 1 {
		t.Errorf("%d families are in memory after their time in the cache", len(r.residency.families))
	}
	r.ok(add("7", 10))
	r.wantSum("7", 17)
	check(t, r.restart())
	if len(r.residency.families) != 1 {
		t.Errorf("a start reads %d families", len(r.residency.families))
	}
	r.wantSum("7", 17)
}

func TestLoadingBeginsAtTheLastRestatement(t *testing.T) {
	r := newFixture(t)
	r.ok(add("a", 1), add("a", 2), to("a", emit(&restated{Sum: 3})), add("a", 4))
	check(t, r.restart())
	r.ok(add("a", 8))
	if r.tally("a") != (tally{Sum: 15, Applied: 3}) {
		t.Errorf("got %+v", r.tally("a"))
	}
}

func TestOlderSchemasAreUpgradedOnReading(t *testing.T) {
	r := newFixture(t)
	r.ok(add("a", 1))
	r.sql(`INSERT INTO events VALUES (2, 'id', 'a', 2, 'Noted', 1, 0, '{"amount":10}'), (3, 'id', 'a', 3, 'Noted', 2, 0, '{"plus":100}')`)
	check(t, r.restart())
	r.wantSum("a", 111)
	if rec, err := r.Log().At(t.Context(), 1); err != nil || rec.Schema != 3 {
		t.Errorf("a new event is stored as %+v: %v", rec, err)
	}
}

func TestWhatCannotBeReadIsNeverSkipped(t *testing.T) {
	const event = "INSERT INTO events VALUES (2, 'id', 'a', "
	for query, want := range map[string]error{
		event + "2, 'Invented', 1, 0, '{}')":        eventstore.ErrNewer,
		event + "2, 'Noted', 4, 0, '{}')":           eventstore.ErrNewer,
		event + "2, 'Restated', 2, 0, '{}')":        eventstore.ErrNewer,
		"UPDATE streams SET kind = 'chess'":         eventstore.ErrNewer,
		event + "2, 'Noted', 3, 0, '{\"add\":1,,')": eventstore.ErrDamaged,
		event + "3, 'Noted', 3, 0, '{}')":           eventstore.ErrDamaged,
		"UPDATE streams SET id = 'b'":               eventstore.ErrDamaged,
	} {
		t.Run(query, func(t *testing.T) {
			r := newFixture(t)
			r.ok(add("a", 1))
			r.sql(query)
			if err := r.restart(); !errors.Is(err, want) || !strings.Contains(err.Error(), "stream ") {
				t.Errorf("got %v, want %v", err, want)
			}
		})
	}
}

func TestReceipts(t *testing.T) {
	r := newFixture(t)
	answers := 0
	const key, token = "the-key-of-the-client", "a-secret-token-"
	request := func(scope, body string) Request {
		req := add("a", 1)
		req.IdempotencyKey = NewIdempotencyKey(key, scope, []byte(body))
		req.answer = func(domain.Aggregate, []domain.Event) []byte {
			answers++
			return fmt.Append(nil, token, answers)
		}
		return req
	}
	want := func(answer, sum int, results []Result) {
		t.Helper()
		for _, result := range results {
			if string(result.reply) != fmt.Sprint(token, answer) {
				t.Fatalf("the reply is %q, want answer %d", result.reply, answer)
			}
		}
		r.wantSum("a", sum)
	}
	join := request("join", "Ada")
	repair := r.breakWrites("receipts")
	r.step([]Request{join, join}, errNotSaved, errNotSaved)
	repair()
	want(2, 1, r.ok(join, join))
	r.advance(ReceiptLife - time.Millisecond)
	check(t, r.restart())
	want(2, 1, r.ok(request("join", "Ada")))
	if result := r.Step(t.Context(), r.Now(), request("join", "Bo"))[0]; domain.CodeOf(result.Err) != domain.Conflict {
		t.Errorf("the same key with another body: %+v", result)
	}
	want(3, 2, r.ok(request("another caller", "Ada")))
	r.advance(time.Millisecond)
	want(4, 3, r.ok(join))

	files, _ := filepath.Glob(filepath.Join(r.dir, eventstore.FileName+"*"))
	for _, file := range files {
		if data, err := os.ReadFile(file); err != nil || bytes.Contains(data, []byte(token)) || bytes.Contains(data, []byte(key)) {
			t.Errorf("%s holds a secret, or cannot be read: %v", file, err)
		}
	}
}

func TestRepeatOfARequestWithoutAReplyHasNone(t *testing.T) {
	r := newFixture(t)
	request := add("a", 1)
	request.IdempotencyKey = NewIdempotencyKey("key", "spend", nil)
	r.ok(request)
	if r.ok(request)[0].reply != nil {
		t.Error("the repeat has a reply")
	}
	r.wantSum("a", 1)
}
