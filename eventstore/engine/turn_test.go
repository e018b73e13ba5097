package engine

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"parlor/domain"
	"parlor/eventstore"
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
			reading, resumed := make(chan struct{}), make(chan struct{})
			go func() {
				_ = r.Read(r.t.Context(), ID("busy"), func(domain.Game, time.Time) error { close(reading); <-resumed; return nil })
			}()
			<-reading
			s := r.retain("busy")
			defer r.release(s)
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
			r.patience = jobPatience
			r.ok(to("busy", emit(&noted{Alarm: 10 * time.Second})))
			r.run()
			resume := block(r)
			r.elapsed.Add(int64(9 * time.Second))
			arrived, timely := r.Now(), r.send(to("busy", beforeAlarm))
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
				if check(t, err); rec.Version == 3 && !rec.At.Equal(arrived) {
					t.Errorf("the move is stored as of %v, not %v", rec.At, arrived)
				}
			}
		})
	}
}

func TestTimerThatNobodyCouldSeeStartsAgain(t *testing.T) {
	r := newFixture(t)
	r.ok(add("a", 0))
	start, move := to("a", emit(&noted{Alarm: time.Second})), to("a", beforeAlarm)
	start.Arrived, move.Arrived = r.Now(), r.Now().Add(2*time.Second)
	r.elapsed.Add(int64(3 * time.Second))
	r.ok(start, move)
	r.advance(freshTimer - time.Millisecond)
	r.wantRings("a", 0)
}

func TestBacklogOfOneStreamStarvesNoOther(t *testing.T) {
	r := newFixture(t)
	queue := func(id string) (*call, error) {
		s, err := r.acquire(t.Context(), ID(id))
		check(t, err)
		c := &call{Request: add(id, 1), stream: s}
		c.done.Add(1)
		return c, r.enqueue(c)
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
	now, calls := r.dequeue()
	r.Engine.step(t.Context(), now, calls, false)
	if r.wantSum("party", 1); r.tally("crowd").Sum != MaxBatch-1 {
		t.Errorf("the first step took %d of the crowd's commands", r.tally("crowd").Sum)
	}
}

// venue is a counter that anyone may create. It spares whatever rings or ends it.
type venue struct{ counter }

func (*venue) Started() bool { return false }

func (*venue) Spares(events []domain.Event) bool {
	e := events[0].(*noted)
	return e.Rang || e.Ending != ""
}

func withVenues(bounds Bounds) func(*fixture) {
	return func(r *fixture) {
		kind := counterKind
		kind.New = func(string) domain.Game { return new(venue) }
		r.cfg.Catalog, r.cfg.Bounds = NewCatalog(kind), bounds
	}
}

func tickets(count int) (events []domain.Event) {
	for range count {
		events = append(events, &noted{Add: 1})
	}
	return events
}

const ticketSize = int64(len(`{"add":1}`)) + 250

func TestLargeDecisionThatIsCutShort(t *testing.T) {
	const count = eventstore.SliceEvents + 1
	for table, want := range map[string]int{"staged": 0, "events": count} {
		t.Run(table, func(t *testing.T) {
			published := 0
			r := newFixture(t, withVenues(Bounds{}), func(r *fixture) { r.cfg.Publish = func(domain.Game, time.Time) { published++ } })
			r.ok(to("a", emit(&noted{Alias: "room"})))
			repair := r.breakWrites(table)
			r.refused(errNotSaved, to("a", handOver("b", append(tickets(count), &noted{Alias: "room", Alarm: time.Hour})...)))
			r.wantError(ID("b"), ErrNoStream)
			repair()
			published = 0
			r.advance(0)
			if view, err := r.View(t.Context(), Alias("room"), domain.Viewer{}); err != nil || view.(tally).Sum != want || published != min(want, 2) {
				t.Fatalf("the room shows %v after %d views were published: %v", view, published, err)
			}
			if r.advance(time.Hour); want > 0 {
				r.wantRings("b", 1)
			}
		})
	}
}

func TestParkedStreamsAreNotReadUntilTheyAreNeeded(t *testing.T) {
	for _, summarized := range []bool{true, false} {
		t.Run(fmt.Sprint("summarized=", summarized), func(t *testing.T) {
			const year = 360 * 24 * time.Hour
			r := newFixture(t, withVenues(Bounds{}))
			r.ok(to("parked", emit(append(tickets(3), &noted{Alarm: year})...)), to("playing", emit(&noted{Alarm: time.Hour})))
			held := r.Usage().Open
			inMemory := func(when string, want bool) {
				t.Helper()
				if got := r.streams["parked"].game != nil; got != want || r.streams["playing"].game == nil || r.Usage().Open < held {
					t.Fatalf("%s: in memory: %t, with %+v", when, got, r.Usage())
				}
			}
			if !summarized {
				r.sql("DELETE FROM summaries")
			}
			check(t, r.restart())
			r.ok()
			inMemory("after a start", false)
			if summary, err := r.Log().Summary(t.Context(), "parked"); err != nil || !summary.ParkedUntil.Equal(r.Now().Add(year)) {
				t.Fatalf("the summary is %+v: %v", summary, err)
			}
			r.wantSum("parked", 3)
			inMemory("after a read", true)
			r.advance(parkedLife)
			r.tidy(t.Context())
			inMemory("after a while", false)
			r.advance(year - parkedLife)
			r.wantRings("parked", 1)
		})
	}
}

func TestEndedStreamsLeaveMemoryBySize(t *testing.T) {
	r := newFixture(t, withVenues(Bounds{}))
	for i := range 12 {
		r.ok(to(fmt.Sprint(i), emit(append(tickets(9), &noted{Ending: "cancelled"})...)))
	}
	check(t, r.restart())
	r.ended.maxSize = 25 * ticketSize
	for i := range 12 {
		if r.wantSum(fmt.Sprint(i), 9); len(r.streams) > 2 {
			t.Fatalf("%d streams are in memory", len(r.streams))
		}
	}
}

func TestBounds(t *testing.T) {
	for name, c := range map[string]struct {
		bounds Bounds
		want   error
	}{
		"room": {Bounds{Room: 10 * ticketSize}, errRoomFull}, "open": {Bounds{Open: 10 * ticketSize}, errServerFull},
		"daily": {Bounds{Daily: 10 * ticketSize}, errDayFull},
	} {
		t.Run(name, func(t *testing.T) {
			r := newFixture(t, withVenues(c.bounds))
			trusted, operator := to("trusted", emit(tickets(20)...)), add("a", 1)
			trusted.Trusted, operator.By.Admin = true, true
			r.ok(trusted, to("a", emit(tickets(10)...)))
			r.step([]Request{add("a", 1), to("a", handOver("next", tickets(1)...)), add("trusted", 1), operator, to("a", emit(&noted{Rang: true}))}, c.want, c.want)
			if r.wantSum("a", 11); r.Usage().Refused != 2 {
				t.Errorf("the usage is %+v", r.Usage())
			}
			r.advance(24 * time.Hour)
			if name == "daily" {
				r.ok(add("a", 1))
				return
			}
			check(t, r.restart())
			r.step([]Request{add("a", 1), add("trusted", 1), to("a", emit(&noted{Ending: "cancelled"}))}, c.want)
			r.ok(to("b", emit(tickets(6)...)), to("b", emit(&noted{Ending: "cancelled"})))
			if r.ok(to("b", handOver("c", tickets(3)...))); name == "room" {
				r.refused(errRoomFull, to("c", emit(tickets(2)...)))
			}
		})
	}
}
