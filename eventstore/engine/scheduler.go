package engine

import (
	"container/heap"
	"maps"
	"slices"
	"time"
)

// scheduler decides which families get a job, and with which calls. It belongs to the loop.
type scheduler struct {
	queue     *queue
	residency *residency

	open      map[string]*family
	deadlines deadlines
	// ready are the families that need a job, in the order in which they came to need it. Each is retained.
	ready []*family
	// keysInUse has the family whose job may be making the receipt for each idempotency key.
	keysInUse map[string]*family
	// syncs are the calls from Sync.
	syncs []*call
}

// schedule is what the scheduler knows of one family.
type schedule struct {
	backlog []*call
	isReady bool // it is in scheduler.ready
	hasJob  bool
	// These are for its next turn.
	needsFreshTimers bool
	needsReload      bool
	// deadline is its game's, as of the last commit.
	deadline time.Time
	// heapIndex is its place in scheduler.deadlines. It is notInHeap without a deadline, and
	// from when that has come until its job is finished.
	heapIndex int
}

// turn is the work that the scheduler gives to one job.
type turn struct {
	family *family
	calls  []*call
	// caughtUp is set if no call is left in the backlog. If one is, it may have arrived before
	// a deadline, which must then not expire yet.
	caughtUp bool
	// freshTimers has the job begin with domain.Interrupted.
	freshTimers bool
	// reload has the job read its family from the log, even if that is in memory.
	reload bool
}

func newScheduler(queue *queue, residency *residency) *scheduler {
	return &scheduler{
		queue:     queue,
		residency: residency,
		open:      map[string]*family{},
		keysInUse: map[string]*family{},
	}
}

// add puts new calls in their families' backlogs.
func (s *scheduler) add(calls []*call) {
	for _, c := range calls {
		f := c.family
		if f == nil {
			s.queue.addWaiting(nil, -1)
			s.syncs = append(s.syncs, c)
			continue
		}
		f.schedule.backlog = append(f.schedule.backlog, c)
		s.markReady(f)
	}
}

func (s *scheduler) markReady(f *family) {
	if f.schedule.isReady {
		return
	}
	f.schedule.isReady = true
	s.residency.retain(f)
	s.ready = append(s.ready, f)
}

// markDue makes the families ready whose deadlines have come.
func (s *scheduler) markDue(now time.Time) {
	for s.deadlines.anyDue(now) {
		s.markReady(s.deadlines.popEarliest())
	}
}

// interruptAll has every open family restart its timers. A parked one has none, and is not
// loaded for this, unless it is due or a job may be starting its game.
func (s *scheduler) interruptAll(now time.Time) {
	// The order is fixed so that a seeded run repeats exactly.
	for _, id := range slices.Sorted(maps.Keys(s.open)) {
		f := s.open[id]
		if !f.residence.parked || f.schedule.hasJob || isDue(f.schedule.deadline, now) {
			s.interrupt(f)
		}
	}
}

// interrupt gives a family a turn that restarts its timers.
func (s *scheduler) interrupt(f *family) {
	f.schedule.needsFreshTimers = true
	s.markReady(f)
}

// reload gives a family a turn that reads it from the log again.
func (s *scheduler) reload(f *family) {
	f.schedule.needsReload = true
	s.markReady(f)
}

// startTurns calls start for each ready family that can have a job now, and counts them. Every turn
// must be ended with endTurn. Its family stays retained until then.
func (s *scheduler) startTurns(start func(turn)) int {
	share := s.fairShare()
	stillReady := s.ready[:0]
	for _, f := range s.ready {
		if t, ok := s.takeTurn(f, share); ok {
			start(t)
		} else {
			stillReady = append(stillReady, f)
		}
	}
	started := len(s.ready) - len(stillReady)
	clear(s.ready[len(stillReady):])
	s.ready = stillReady
	return started
}

// fairShare is the most calls that a family may have in this step.
func (s *scheduler) fairShare() int {
	if s.queue.length() <= MaxBatch {
		return MaxBatch
	}
	var backlogs []int
	for _, f := range s.ready {
		if !f.schedule.hasJob {
			backlogs = append(backlogs, len(f.schedule.backlog))
		}
	}
	return shareOf(MaxBatch, backlogs)
}

// shareOf divides a total among backlogs of these lengths. Short ones are taken whole, and
// the long ones share the rest equally. It returns that share.
func shareOf(total int, backlogs []int) int {
	slices.Sort(backlogs)
	left := total
	for i, length := range backlogs {
		share := left / (len(backlogs) - i)
		if length > share {
			return max(1, share)
		}
		left -= length
	}
	return total
}

// takeTurn takes the first calls of a family's backlog, or reports that the family must wait.
func (s *scheduler) takeTurn(f *family, limit int) (turn, bool) {
	// Without a job of its own, a family is locked by the job of the stream that it succeeds.
	if f.schedule.hasJob || f.lockedByJob.Load() {
		return turn{}, false
	}
	backlog := f.schedule.backlog
	n := s.claimKeys(f, backlog[:min(limit, len(backlog))])
	if n == 0 && len(backlog) > 0 {
		return turn{}, false
	}
	t := turn{
		family:      f,
		calls:       backlog[:n:n],
		caughtUp:    n == len(backlog),
		freshTimers: f.schedule.needsFreshTimers,
		reload:      f.schedule.needsReload,
	}
	f.schedule.backlog = backlog[n:]
	if t.caughtUp {
		f.schedule.backlog = nil // An empty slice would keep the calls in memory.
	}
	f.schedule.isReady = false
	f.schedule.hasJob = true
	f.schedule.needsFreshTimers = false
	f.schedule.needsReload = false
	s.queue.addWaiting(f, -n)
	return t, true
}

// claimKeys claims the idempotency keys of calls, and returns how many calls may go ahead. It
// stops at a key that another family's job has: neither job would see the other's receipt.
func (s *scheduler) claimKeys(f *family, calls []*call) int {
	for i, c := range calls {
		if c.IdempotencyKey == nil {
			continue
		}
		key := string(c.IdempotencyKey.lookup)
		if user := s.keysInUse[key]; user != nil && user != f {
			return i
		}
		s.keysInUse[key] = f
	}
	return len(calls)
}

// endTurn lets a family have another job. The calls that this one did not get to go first.
func (s *scheduler) endTurn(t turn, undecided []*call) {
	f := t.family
	for _, c := range t.calls {
		if c.IdempotencyKey != nil {
			delete(s.keysInUse, string(c.IdempotencyKey.lookup))
		}
	}
	if len(undecided) > 0 {
		f.schedule.backlog = slices.Concat(undecided, f.schedule.backlog)
		s.queue.addWaiting(f, len(undecided))
	}
	f.schedule.hasJob = false
	if len(f.schedule.backlog) > 0 {
		s.markReady(f)
	}
	s.residency.release(f)
}

// takeBacklogs removes every call that waits for a job.
func (s *scheduler) takeBacklogs() []*call {
	var calls []*call
	for _, f := range s.ready {
		s.queue.addWaiting(f, -len(f.schedule.backlog))
		calls = append(calls, f.schedule.backlog...)
		f.schedule.backlog = nil
	}
	return calls
}

func (s *scheduler) takeSyncs() []*call {
	syncs := s.syncs
	s.syncs = nil
	return syncs
}

func (s *scheduler) isOpen(f *family) bool { return s.open[f.id] != nil }

// setOpen enters a family among the open ones, with a deadline or the zero time.
func (s *scheduler) setOpen(f *family, deadline time.Time) {
	s.open[f.id] = f
	s.deadlines.set(f, deadline)
}

func (s *scheduler) setEnded(f *family) {
	delete(s.open, f.id)
	s.deadlines.set(f, time.Time{})
}

// notInHeap is the heapIndex of a family that is not among the deadlines.
const notInHeap = -1

// deadlines is a heap of families, with the earliest deadline on top.
type deadlines []*family

func (d deadlines) Len() int { return len(d) }

func (d deadlines) Less(i, j int) bool {
	if order := d[i].schedule.deadline.Compare(d[j].schedule.deadline); order != 0 {
		return order < 0
	}
	return d[i].id < d[j].id // so that a seeded run repeats exactly
}

func (d deadlines) Swap(i, j int) {
	d[i], d[j] = d[j], d[i]
	d[i].schedule.heapIndex = i
	d[j].schedule.heapIndex = j
}

func (d *deadlines) Push(x any) {
	f := x.(*family)
	f.schedule.heapIndex = len(*d)
	*d = append(*d, f)
}

func (d *deadlines) Pop() any {
	last := len(*d) - 1
	f := (*d)[last]
	f.schedule.heapIndex = notInHeap
	(*d)[last] = nil
	*d = (*d)[:last]
	return f
}

// set gives a family a deadline. The zero time is none.
func (d *deadlines) set(f *family, deadline time.Time) {
	if f.schedule.heapIndex != notInHeap {
		if deadline.Equal(f.schedule.deadline) {
			return
		}
		heap.Remove(d, f.schedule.heapIndex)
	}
	f.schedule.deadline = deadline
	if !deadline.IsZero() {
		heap.Push(d, f)
	}
}

// earliest is the next deadline, or the zero time.
func (d deadlines) earliest() time.Time {
	if len(d) == 0 {
		return time.Time{}
	}
	return d[0].schedule.deadline
}

func (d deadlines) anyDue(now time.Time) bool { return isDue(d.earliest(), now) }

func (d *deadlines) popEarliest() *family { return heap.Pop(d).(*family) }
