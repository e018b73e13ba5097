package engine

import (
	"errors"
	"testing"
	"time"

	"parlor/domain"
)

// beforeAlarm is a move that counts only until the alarm has rung.
var beforeAlarm = commandFunc(func(c *counter) (domain.Decision, error) {
	if c.Rings > 0 {
		return domain.Decision{}, domain.ErrWrongGame
	}
	return domain.Emit(&noted{Add: 1}), nil
})

func TestMovesThatWaitForTheirOwnStreamCount(t *testing.T) {
	for name, block := range map[string]func(*fixture) (resume func()){
		"a slow command": func(r *fixture) func() {
			_, resume := r.stall(add("busy", 0))
			return resume
		},
		"a slow reader": func(r *fixture) func() {
			reading := make(chan struct{})
			resumed := make(chan struct{})
			go func() {
				_ = Check(r.t.Context(), r.Engine, ID("busy"), func(domain.Aggregate, time.Time) error {
					close(reading)
					<-resumed
					return nil
				})
			}()
			<-reading
			s := r.residency.retainKnown("busy")
			defer r.residency.release(s)
			r.send(add("busy", 0))
			eventually(r.t, "a job to wait for the reader", func() bool {
				if s.mu.TryRLock() {
					s.mu.RUnlock()
					return false
				}
				return true
			})
			return func() { close(resumed) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newFixture(t)
			r.decider.patience = jobPatience
			r.ok(to("busy", emit(&noted{Alarm: 10 * time.Second})))
			r.run()
			resume := block(r)
			r.elapsed.Add(int64(9 * time.Second))
			arrived := r.Now()
			timely := r.send(to("busy", beforeAlarm))
			eventually(t, "the timely move", func() bool { return r.Waiting() == 1 })
			r.elapsed.Add(int64(time.Second))
			late := r.send(to("busy", beforeAlarm))
			eventually(t, "the late move", func() bool { return r.Waiting() == 2 })
			check(t, r.Do(t.Context(), add("other", 1)).Err)
			resume()
			if timely, late := (<-timely).Err, (<-late).Err; timely != nil || !errors.Is(late, domain.ErrWrongGame) {
				t.Fatalf("the timely move gets %v, and the late one %v", timely, late)
			}
			for rec, err := range r.Log().Events(t.Context(), "busy", 3) {
				check(t, err)
				if rec.Version == 3 && !rec.At.Equal(arrived) {
					t.Errorf("the move is stored as of %v, not %v", rec.At, arrived)
				}
			}
		})
	}
}

func TestTimerThatNobodyCouldSeeStartsAgain(t *testing.T) {
	r := newFixture(t)
	r.ok(add("a", 0))
	start := to("a", emit(&noted{Alarm: time.Second}))
	move := to("a", beforeAlarm)
	start.Arrived = r.Now()
	move.Arrived = r.Now().Add(2 * time.Second)
	r.elapsed.Add(int64(3 * time.Second))
	r.ok(start, move)
	r.advance(freshTimer - time.Millisecond)
	r.wantRings("a", 0)
}

func TestBacklogOfOneStreamStarvesNoOther(t *testing.T) {
	r := newFixture(t)
	queue := func(id string) (*call, error) {
		l, err := r.loader.acquire(t.Context(), OrNew(counterKind, id))
		check(t, err)
		c := &call{Request: add(id, 1), lease: l}
		return c, r.queue.push(c)
	}
	for range sharedQueue {
		_, err := queue("crowd")
		check(t, err)
	}
	if _, err := queue("crowd"); !errors.Is(err, errBusy) {
		t.Fatalf("one stream may fill the queue: %v", err)
	}
	_, err := queue("party")
	check(t, err)
	now, calls := r.queue.drain()
	r.Engine.step(t.Context(), now, calls)
	r.wantSum("party", 1)
	if r.tally("crowd").Sum != MaxBatch-1 {
		t.Errorf("the first step took %d of the crowd's commands", r.tally("crowd").Sum)
	}
}
