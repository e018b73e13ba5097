package engine

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"parlor/domain"
)

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (r *fixture) send(request Request) <-chan Result {
	result := make(chan Result, 1)
	go func() { result <- r.Do(r.t.Context(), request) }()
	return result
}

// stall holds the loop between applying a request and committing it, until resume.
func (r *fixture) stall(request Request) (result <-chan Result, resume func()) {
	applied := make(chan struct{})
	resumed := make(chan struct{})
	request.answer = func(domain.Aggregate, []domain.Event) []byte {
		close(applied)
		<-resumed
		return nil
	}
	result = r.send(request)
	<-applied
	resume = sync.OnceFunc(func() { close(resumed) })
	r.t.Cleanup(resume)
	return result, resume
}

func TestWaitingCommandsShareACommit(t *testing.T) {
	const waiting = MaxBatch + 100
	r := newFixture(t)
	r.run()
	_, resume := r.stall(add("first", 1))
	var results []<-chan Result
	for i := range waiting {
		results = append(results, r.send(add(fmt.Sprint(i%2), 1)))
	}
	eventually(t, "the queue to fill", func() bool { return r.Waiting() == waiting })
	resume()
	for _, result := range results {
		check(t, (<-result).Err)
	}
	r.stopRun()
	if len(r.commits) != 3 || r.commits[1].Events != MaxBatch || r.commits[2].Head != 1+waiting {
		t.Errorf("the commits are %+v", r.commits)
	}
}

func TestNothingIsSeenBeforeItsCommit(t *testing.T) {
	for _, fails := range []bool{false, true} {
		t.Run(fmt.Sprint("fails=", fails), func(t *testing.T) {
			var published atomic.Int64
			r := newFixture(t, func(r *fixture) {
				r.cfg.Publish = func(game domain.Aggregate, _ time.Time) {
					sum := int64(game.(*counter).Sum)
					if head, err := r.Log().Head(t.Context()); head != sum {
						t.Errorf("event %d is published while the log has %d: %v", sum, head, err)
					}
					published.Store(sum)
				}
			})
			r.ok(add("a", 1))
			want := 2
			wantErr := error(nil)
			if fails {
				r.breakWrites("events")
				want = 1
				wantErr = errNotSaved
			}
			r.run()
			reply, resume := r.stall(add("a", 1))
			read := make(chan string, 1)
			go func() { read <- fmt.Sprint(View[domain.View](t.Context(), r.Engine, ID("a"), domain.Viewer{})) }()
			select {
			case <-reply:
				t.Fatal("the reply came before the commit")
			case seen := <-read:
				t.Fatalf("%s was read before the commit", seen)
			case <-time.After(100 * time.Millisecond):
			}
			resume()
			if err := (<-reply).Err; !errors.Is(err, wantErr) || published.Load() != int64(want) {
				t.Errorf("the reply is %v, with event %d published", err, published.Load())
			}
			if seen := <-read; seen != fmt.Sprint(tally{Sum: want, Applied: want}, nil) {
				t.Errorf("the waiting reader got %s", seen)
			}
		})
	}
}

func TestGoWaitsForNothingAndAnswersAfterTheCommit(t *testing.T) {
	r := newFixture(t)
	r.run()
	_, resume := r.stall(add("loaded", 1))
	results := make(chan Result, 2)
	for _, id := range []string{"loaded", "unknown"} {
		r.Go(t.Context(), add(id, 10), func(result Result) { results <- result })
	}
	eventually(t, "both commands to be queued", func() bool { return r.Waiting() == 2 })
	if len(results) > 0 {
		t.Fatal("a command was answered before its commit")
	}
	resume()
	check(t, (<-results).Err)
	check(t, (<-results).Err)
	r.wantSum("loaded", 11)
	r.wantSum("unknown", 10)

	r.stopRun()
	r.Go(t.Context(), add("loaded", 1), func(result Result) { results <- result })
	if err := (<-results).Err; !errors.Is(err, errStopped) {
		t.Errorf("after the stop it got %v", err)
	}
}

func TestFullQueueRefusesAtOnce(t *testing.T) {
	r := newFixture(t)
	for range QueueLength {
		check(t, r.queue.push(&call{done: func() {}}))
	}
	if err := r.Do(t.Context(), add("a", 1)).Err; !errors.Is(err, errBusy) || domain.CodeOf(err) != domain.Unavailable {
		t.Fatalf("got %v", err)
	}
	r.run()
	eventually(t, "room in the queue", func() bool { return r.Waiting() == 0 })
	check(t, r.Do(t.Context(), add("a", 1)).Err)
	r.wantSum("a", 1)
}

func TestStoppingFinishesWhatIsQueued(t *testing.T) {
	r := newFixture(t)
	r.run()
	first, resume := r.stall(add("a", 1))
	second := r.send(add("a", 1))
	eventually(t, "the second command", func() bool { return r.Waiting() == 1 })
	time.AfterFunc(50*time.Millisecond, resume)
	r.stopRun()
	check(t, errors.Join((<-first).Err, (<-second).Err))
	if err := r.Do(t.Context(), add("a", 1)).Err; !errors.Is(err, errStopped) {
		t.Errorf("after the stop: %v", err)
	}
	check(t, r.restart())
	r.wantSum("a", 2)
}

func TestCommandFollowsItsAliasToASuccessor(t *testing.T) {
	r := newFixture(t)
	r.ok(to("a", emit(&noted{Alias: "room"})))
	r.run()
	_, resume := r.stall(to("a", handOver("b", &noted{Alias: "room"})))
	late := r.send(Request{To: Alias("room"), Command: emit(&noted{Add: 1})})
	eventually(t, "the late command", func() bool { return r.Waiting() == 1 })
	resume()
	check(t, (<-late).Err)
	r.wantSum("b", 1)
}

func TestTakenAliasIsDrawnAgain(t *testing.T) {
	r := newFixture(t)
	r.ok(to("a", emit(&noted{Alias: "1"})))
	r.run()
	draws := 0
	check(t, r.Do(t.Context(), to("b", commandFunc(func(*counter) (domain.Decision, error) {
		draws++
		return domain.Emit(&noted{Alias: fmt.Sprint(draws)}), nil
	}))).Err)
	if id, err := r.Log().Resolve(t.Context(), "2"); id != "b" {
		t.Errorf("the second draw leads to %q: %v", id, err)
	}
}

func TestSlowReadersOfTheLogDoNotHoldUpTheLoop(t *testing.T) {
	r := newFixture(t)
	r.ok(add("a", 1))
	r.run()
	// Take connections until a reader has to wait for one, whatever the pool's size.
	for held := 0; ; {
		if held > 1000 {
			t.Fatal("the readers' connections never ran out")
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		timeout := time.AfterFunc(time.Second, cancel)
		next, stop := iter.Pull2(r.Log().Events(ctx, "a", 1))
		defer stop()
		_, err, _ := next()
		if timeout.Stop() {
			check(t, err)
			held++
		} else if held > 0 {
			break
		}
	}
	request := to("a", emit(&noted{Alias: "code"}))
	request.IdempotencyKey = NewIdempotencyKey("key", "scope", nil)
	result := r.send(request)
	eventually(t, "the command", func() bool { return len(result) == 1 })
	check(t, (<-result).Err)
}

func TestLoopWakesForADeadline(t *testing.T) {
	r := newFixture(t, func(r *fixture) { r.cfg.Now = nil })
	r.run()
	check(t, r.Do(t.Context(), to("a", emit(&noted{Alarm: 20 * time.Millisecond}))).Err)
	eventually(t, "the alarm", func() bool { return r.tally("a").Rings == 1 })
}

func TestStallsAndJumpsAreOutages(t *testing.T) {
	for _, c := range []struct {
		passed, wallPassed time.Duration
		want               bool
	}{
		{tick, tick, false}, {stallLimit, stallLimit, false}, {stallLimit + 1, stallLimit + 1, true},
		{tick, tick + jumpLimit, false}, {tick, time.Hour, true}, {tick, -time.Hour, true},
	} {
		if stalledOrJumped(c.passed, c.wallPassed) != c.want {
			t.Errorf("%+v", c)
		}
	}
}

// Ended streams outnumber the places for them, so they are dropped and read
// again while commands, reads and failed commits meet on them.
func TestConcurrentCommandsAddUp(t *testing.T) {
	const streams, clients, each = maxEnded + 30, 16, 120
	r := newFixture(t)
	var batch []Request
	for i := range streams {
		batch = append(batch, to(fmt.Sprint(i), emit(&noted{Ending: []string{"", "finished", "finished", "finished"}[i%4]})))
	}
	r.ok(batch...)
	r.sql("CREATE TRIGGER flaky BEFORE INSERT ON events WHEN random() % 50 = 0 BEGIN SELECT RAISE(FAIL, 'flaky'); END")
	r.run()
	var acknowledged [streams]atomic.Int64
	var running sync.WaitGroup
	for client := range clients {
		running.Go(func() {
			for n := range each {
				i := (client*client + n*7) % streams
				if err := r.Do(t.Context(), add(fmt.Sprint(i), 1)).Err; err == nil {
					acknowledged[i].Add(1)
				} else if !errors.Is(err, errNotSaved) {
					t.Error(err)
				}
				least := int(acknowledged[i].Load())
				if view, err := View[domain.View](t.Context(), r.Engine, ID(fmt.Sprint(i)), domain.Viewer{}); err != nil || view.(tally).Sum < least {
					t.Errorf("stream %d reads as %v after %d acknowledgements: %v", i, view, least, err)
				}
			}
		})
	}
	running.Wait()
	for range 2 {
		for i := range streams {
			r.wantSum(fmt.Sprint(i), int(acknowledged[i].Load()))
		}
		check(t, r.restart())
	}
}

func TestStepKeepsTheServersLimitsButRefusesNoRequest(t *testing.T) {
	const requests = sharedQueue + 1
	r := newFixture(t)
	r.ok(slices.Repeat([]Request{add("a", 1)}, requests)...)
	r.wantSum("a", requests)
	if r.commits[0].Commands != MaxBatch {
		t.Errorf("the first commit is %+v", r.commits[0])
	}
}

func TestTypedSendAndRead(t *testing.T) {
	r := newFixture(t)
	r.run()
	request := add("a", 2)
	request.IdempotencyKey = NewIdempotencyKey("key", "scope", nil)
	for range 2 {
		reply, err := Send(t.Context(), r.Engine, request, func(c *counter, _ []domain.Event) tally { return c.tally })
		if err != nil || reply != (tally{Sum: 2, Applied: 1}) {
			t.Errorf("the reply is %+v: %v", reply, err)
		}
	}
	_, err := Read(t.Context(), r.Engine, ID("a"), func(*round, time.Time) (int, error) { return 0, nil })
	if !errors.Is(err, ErrNoStream) {
		t.Errorf("reading another kind of game: %v", err)
	}
}
