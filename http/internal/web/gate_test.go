package web

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// laneTest sends jobs to a lane, and notes the order in which they start.
type laneTest struct {
	*lane
	ctx     context.Context //nolint:containedctx // It ends the jobs that still wait.
	started chan startedJob
	refused chan error
}

type startedJob struct {
	room  string
	leave func()
}

func newLaneTest(t *testing.T, l *lane) laneTest {
	return laneTest{lane: l, ctx: t.Context(), started: make(chan startedJob, 2*maxJobs), refused: make(chan error, 2*maxJobs)}
}

func (l laneTest) send(count int, job Job) {
	for range count {
		go func() {
			leave, err := l.enter(l.ctx, job)
			if err != nil {
				l.refused <- err
				return
			}
			l.started <- startedJob{room: job.room, leave: leave}
		}()
		synctest.Wait()
	}
}

func (l laneTest) want(t *testing.T, started, refused int) {
	t.Helper()
	synctest.Wait()
	if len(l.started) != started || len(l.refused) != refused {
		t.Fatalf("%d jobs started and %d were refused; want %d and %d", len(l.started), len(l.refused), started, refused)
	}
}

func TestJobsTakeTurnsBetweenAddressesAndThenRooms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLaneTest(t, newLane(places{all: 1, address: 1, room: 1}))
		l.send(3, Job{address: "office", room: "a"})
		l.send(2, Job{address: "office", room: "b"})
		l.send(2, Job{address: "home", room: "c"})
		var order []string
		for range 7 {
			job := <-l.started
			order = append(order, job.room)
			job.leave()
		}
		if want := []string{"a", "c", "b", "c", "a", "b", "a"}; !slices.Equal(order, want) {
			t.Errorf("the order is %v, want %v", order, want)
		}
		if len(l.addresses)+len(l.rooms)+l.running > 0 {
			t.Error("an empty lane remembers its senders")
		}
	})
}

func TestNeitherAnAddressNorARoomFillsALane(t *testing.T) {
	floods := map[string]func(i int) Job{
		"address": func(i int) Job { return Job{address: "flood", room: fmt.Sprint(i)} },
		"room":    func(i int) Job { return Job{address: fmt.Sprint(i), room: "flood"} },
	}
	for name, flood := range floods {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g := newGate()
				for _, lane := range []*lane{g.bodies, g.small, g.large} {
					l := newLaneTest(t, lane)
					for i := range 100 {
						l.send(1, flood(i))
					}
					started := len(l.started)
					refused := 100 - map[string]int{"address": maxAddressJobs, "room": maxRoomJobs}[name]
					l.send(1, Job{address: "other", room: "other"})
					l.want(t, started+1, refused)
				}
			})
		})
	}
}

func TestACrowdedLaneStillTakesANewcomer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLaneTest(t, newGate().large)
		for i := range maxJobs / maxRoomJobs {
			l.send(maxRoomJobs, Job{address: fmt.Sprint(i), room: fmt.Sprint(i)})
		}
		l.send(1, Job{address: "new", room: "new"})
		l.want(t, 2, 0)
		l.send(1, Job{address: "new", room: "new"})
		l.want(t, 2, 1)
	})
}

func TestOnlyADownloadThatHasBegunWaitsWithoutLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLaneTest(t, newGate().small)
		l.send(maxRoomJobs, Job{})
		l.send(1, Job{Continued: true})
		time.Sleep(maxWait)
		l.want(t, 1, maxRoomJobs-1)
		if err := <-l.refused; !errors.Is(err, errBusy) {
			t.Errorf("a wait ended with %v", err)
		}
		(<-l.started).leave()
		l.want(t, 1, maxRoomJobs-2)
	})
}
