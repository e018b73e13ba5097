package engine

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// Once sharedQueue calls wait, the rest of the queue is kept for families with fewer than
	// shortBacklog, so that a crowd at one family shuts no other out.
	sharedQueue  = QueueLength * 3 / 4
	shortBacklog = 256
	// fullStep new calls are enough for a step to begin at once. A fuller commit would
	// save little, while the cores might stand idle.
	fullStep = 256
)

// queue admits calls from any goroutine, and hands them to the loop.
type queue struct {
	clock *clock
	// waiting counts the calls that no job has taken: those here, and those in the scheduler's backlogs.
	waiting atomic.Int64
	// nonEmpty and filled wake the loop at the first new call, and at fullStep of them.
	nonEmpty chan struct{}
	filled   chan struct{}

	// The clock is read under mu, for a call and for a step. Otherwise a step could
	// expire a deadline without knowing of a move that arrived before it.
	mu     sync.Mutex
	calls  []*call
	closed bool
}

func newQueue(clock *clock) *queue {
	return &queue{
		clock:    clock,
		nonEmpty: make(chan struct{}, 1),
		filled:   make(chan struct{}, 1),
	}
}

// push admits a call, and notes when it arrived unless it says so itself.
func (q *queue) push(c *call) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return errStopped
	}
	if !q.hasRoomFor(c) {
		return errBusy
	}
	if c.Arrived.IsZero() {
		c.Arrived = q.clock.now()
	}
	q.calls = append(q.calls, c)
	q.addWaiting(c.family, 1)
	switch len(q.calls) {
	case 1:
		q.nonEmpty <- struct{}{}
	case fullStep:
		q.filled <- struct{}{}
	}
	return nil
}

func (q *queue) hasRoomFor(c *call) bool {
	hasLongBacklog := c.family != nil && c.family.waiting.Load() >= shortBacklog
	if hasLongBacklog {
		return q.length() < sharedQueue
	}
	return q.length() < QueueLength
}

// drain returns the time, and every new call that has arrived by then.
func (q *queue) drain() (time.Time, []*call) {
	q.mu.Lock()
	defer q.mu.Unlock()
	// A signal that was left over would block the next push.
	clearSignal(q.nonEmpty)
	clearSignal(q.filled)
	calls := q.calls
	q.calls = nil
	return q.clock.now(), calls
}

func clearSignal(signal chan struct{}) {
	select {
	case <-signal:
	default:
	}
}

// close refuses all later calls.
func (q *queue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
}

func (q *queue) length() int { return int(q.waiting.Load()) }

// addWaiting changes the count of waiting calls. The family is nil for a call from Sync.
func (q *queue) addWaiting(f *family, delta int) {
	q.waiting.Add(int64(delta))
	if f != nil {
		f.waiting.Add(int64(delta))
	}
}
