package engine

import (
	"cmp"
	"context"
	"slices"
	"time"

	"parlor/eventstore"
)

// maxCommitWeight is about how many events one commit takes. Further jobs wait
// for the next, the heaviest last.
const maxCommitWeight = 2 * MaxBatch

// store commits the jobs that are decided, and one slice of a large one. It
// reports whether any job was finished. An error begins an outage.
func (e *Engine) store(ctx context.Context, inline bool) (finished bool, err error) {
	for _, t := range slices.Concat(e.unwritten, e.large) {
		if t.unreadable != nil {
			e.cfg.Log.Error("cannot read the log", "error", t.unreadable)
			return false, t.unreadable
		}
	}
	n := len(e.unwritten)
	if !inline {
		n = e.chooseJobs()
	}
	if err = e.commit(ctx, e.unwritten[:n]); err == nil {
		for _, t := range e.unwritten[:n] {
			t.finish(true)
		}
		e.unwritten, finished = slices.Delete(e.unwritten, 0, n), n > 0
	}
	if err == nil && len(e.large) > 0 {
		var whole bool
		if whole, err = e.commitSlice(ctx, e.large[0]); whole {
			e.large[0].finish(true)
			e.large, finished = slices.Delete(e.large, 0, 1), true
		}
	}
	if err != nil {
		e.cfg.Log.Error("cannot write the log; commands are refused until it can be written", "error", err)
	}
	return finished, err
}

// chooseJobs puts the jobs of the next commit first, and counts them. The one
// that has waited longest is always among them.
func (e *Engine) chooseJobs() (n int) {
	if len(e.unwritten) == 0 {
		return 0
	}
	rest := e.unwritten[1:]
	slices.SortStableFunc(rest, func(a, b *job) int { return cmp.Compare(a.weight, b.weight) })
	for weight := 0; n < len(rest) && weight < maxCommitWeight; n++ {
		weight += rest[n].weight
	}
	slices.SortStableFunc(rest[n:], func(a, b *job) int { return a.now.Compare(b.now) })
	return n + 1
}

func (e *Engine) commit(ctx context.Context, jobs []*job) error {
	batch, commands := eventstore.Batch{Events: e.entries, Summaries: e.unsaved}, 0
	e.unsaved = nil // If they are lost, the next start works them out again.
	for _, t := range jobs {
		batch.Add(&t.batch)
		commands += t.taken
	}
	if cap(batch.Events) <= 2*maxCommitWeight {
		e.entries = batch.Events[:0]
	}
	defer clear(batch.Events)
	if batch.Empty() {
		return nil
	}
	began := time.Now()
	head, err := e.cfg.Store.Commit(ctx, &batch)
	if err != nil {
		return err
	}
	if len(e.large) > 0 {
		head = e.wholeHead(ctx)
	}
	e.cfg.Committed(Commit{Head: head, Events: len(batch.Events), Commands: commands, Took: time.Since(began)})
	return nil
}

func (e *Engine) commitSlice(ctx context.Context, t *job) (whole bool, err error) {
	began := time.Now()
	if whole, err = e.cfg.Store.Advance(ctx, t.slices); whole {
		e.cfg.Committed(Commit{Head: e.wholeHead(ctx), Events: t.slices.Events, Commands: t.taken, Took: time.Since(began)})
	}
	return whole, err
}

// wholeHead is how far the log can be read without meeting half a large batch.
func (e *Engine) wholeHead(ctx context.Context) int64 {
	head, _ := e.cfg.Store.Own().Head(ctx) // It is only a hint, and the next commit gives another.
	return head
}

// endOutage reports whether the log works again. An outage lasts at least a tick, or
// a disk with room for the probe but not for a batch would have its streams
// reloaded without pause.
func (e *Engine) endOutage(ctx context.Context) bool {
	if e.realTime && time.Since(e.failedAt) < tick || e.cfg.Store.Probe(ctx) != nil {
		return false
	}
	e.failing = false
	e.cfg.Log.Info("the log can be written again")
	// The probe has finished the large batch or dropped it. Reading tells which.
	for _, s := range e.unsettled {
		s.stale, s.interrupted = true, true
		e.markReady(s)
		e.release(s)
	}
	e.unsettled = nil
	return true
}

// refuseAll answers every call that is not in a running job, during an outage.
func (e *Engine) refuseAll() {
	if len(e.large) > 0 {
		for _, h := range e.large[0].holds {
			e.unsettled = append(e.unsettled, e.retain(h.id))
		}
	}
	for _, t := range slices.Concat(e.unwritten, e.large) {
		t.finish(false)
	}
	refused := e.syncs
	for _, s := range e.ready {
		e.countWaiting(s, -len(s.backlog))
		refused, s.backlog = append(refused, s.backlog...), nil
	}
	for _, c := range refused {
		c.Result = Result{Err: errNotSaved}
	}
	e.unwritten, e.large, e.syncs, e.answered = nil, nil, nil, append(e.answered, refused...)
}

// finish unlocks a job's streams and answers its calls, once it is stored or lost.
func (t *job) finish(stored bool) {
	s := t.stream
	for _, c := range t.calls {
		if c.Once != nil {
			delete(t.keys, string(c.Once.lookup))
		}
		if !stored { // Even a refusal may rest on state that was never stored.
			c.Result = Result{Err: errNotSaved}
		}
	}
	t.answered = append(t.answered, t.calls[:t.taken]...)
	if left := t.calls[t.taken:]; len(left) > 0 {
		for _, c := range left {
			c.Result = Result{}
		}
		s.backlog = slices.Concat(left, s.backlog)
		t.countWaiting(s, len(left))
	}
	if stored && t.realTime && !t.timedAt.IsZero() && t.Now().Sub(t.timedAt) > lateLimit {
		s.interrupted = true
	}
	for _, h := range t.holds {
		t.unlock(h, stored)
	}
	t.ledgerMu.Lock()
	for _, alias := range t.claims {
		delete(t.aliases, alias)
	}
	if t.opening, t.held = t.opening-t.opened, t.held-t.charged; !stored {
		t.written = max(0, t.written-t.charged)
	}
	t.ledgerMu.Unlock()
	s.stale = s.stale || t.reread && !stored
	if s.busy = false; len(s.backlog) > 0 || s.interrupted || s.stale {
		t.markReady(s)
	}
	t.release(s)
}

// unlock publishes a changed stream, or unloads it if the job is lost.
func (t *job) unlock(h *hold, stored bool) {
	s := h.stream
	// A stream that could not be stored stays as open as it was before.
	open, due := t.open[s.id] != nil, s.due
	switch {
	case stored && h.changed:
		if open, due = s.info.Ending == "", h.next; !s.quarantined {
			_ = t.catchPanic(s, func() { t.cfg.Publish(s.game, t.now) })
		}
	case stored:
		due = h.next
	default:
		if s.summary = h.stored; h.changed && !s.quarantined {
			s.unload()
		}
	}
	t.place(s, open, due)
	s.locked.Store(false)
	s.mu.Unlock()
	t.release(s)
}

// place enters a stream among the open ones, the deadlines and the parked, or takes
// it out. The caller holds stream.mu and a reference.
func (e *Engine) place(s *stream, open bool, due time.Time) {
	if s.due = due; !open || s.quarantined {
		s.due = time.Time{}
	}
	e.deadlines.set(s, s.due)
	var held int64
	if open && !s.summary.Trusted {
		held = s.summary.Size
	}
	if open != (e.open[s.id] != nil) || held != s.held {
		e.ledgerMu.Lock()
		if e.held, s.held = e.held+held-s.held, held; open {
			e.open[s.id] = s
		} else {
			delete(e.open, s.id)
		}
		e.ledgerMu.Unlock()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	s.parked = open && !s.summary.ParkedUntil.IsZero()
	s.pinned = open && !s.parked || s.quarantined
}
