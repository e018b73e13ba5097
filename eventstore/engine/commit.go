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
	for _, j := range slices.Concat(e.unwritten, e.large) {
		if j.unreadable != nil {
			e.cfg.Log.Error("cannot read the log", "error", j.unreadable)
			return false, j.unreadable
		}
	}
	n := len(e.unwritten)
	if !inline {
		n = e.chooseJobs()
	}
	err = e.commit(ctx, e.unwritten[:n])
	if err == nil {
		for _, j := range e.unwritten[:n] {
			j.finish(true)
		}
		e.unwritten = slices.Delete(e.unwritten, 0, n)
		finished = n > 0
	}
	if err == nil && len(e.large) > 0 {
		var whole bool
		whole, err = e.commitSlice(ctx, e.large[0])
		if whole {
			e.large[0].finish(true)
			e.large = slices.Delete(e.large, 0, 1)
			finished = true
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
	batch := eventstore.Batch{Events: e.entries}
	commands := 0
	for _, j := range jobs {
		batch.Add(&j.batch)
		commands += j.taken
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

func (e *Engine) commitSlice(ctx context.Context, j *job) (whole bool, err error) {
	began := time.Now()
	whole, err = e.cfg.Store.Advance(ctx, j.slices)
	if whole {
		e.cfg.Committed(Commit{Head: e.wholeHead(ctx), Events: j.slices.Events, Commands: j.taken, Took: time.Since(began)})
	}
	return whole, err
}

// wholeHead is how far the log can be read without meeting half a large batch.
func (e *Engine) wholeHead(ctx context.Context) int64 {
	head, _ := e.cfg.Store.Own().Head(ctx) // It is only a hint, and the next commit gives another.
	return head
}

// endOutage reports whether the log works again. An outage lasts at least a tick, or
// a disk with room for the probe but not for a batch would have its families
// reloaded without pause.
func (e *Engine) endOutage(ctx context.Context) bool {
	if e.realTime && time.Since(e.failedAt) < tick || e.cfg.Store.Probe(ctx) != nil {
		return false
	}
	e.failing = false
	e.cfg.Log.Info("the log can be written again")
	// The probe has finished the large batch or dropped it. Reading tells which.
	for _, f := range e.unsettled {
		f.stale = true
		f.interrupted = true
		e.markReady(f)
		e.release(f)
	}
	e.unsettled = nil
	return true
}

// refuseAll answers every call that is not in a running job, during an outage.
func (e *Engine) refuseAll() {
	if len(e.large) > 0 {
		f := e.large[0].family
		e.retain(f)
		e.unsettled = append(e.unsettled, f)
	}
	for _, j := range slices.Concat(e.unwritten, e.large) {
		j.finish(false)
	}
	refused := e.syncs
	for _, f := range e.ready {
		e.countWaiting(f, -len(f.backlog))
		refused = append(refused, f.backlog...)
		f.backlog = nil
	}
	for _, c := range refused {
		c.Result = Result{Err: errNotSaved}
	}
	e.answered = append(e.answered, refused...)
	e.unwritten = nil
	e.large = nil
	e.syncs = nil
}

// finish unlocks a job's families and answers its calls, once it is stored or lost.
func (j *job) finish(stored bool) {
	f := j.family
	for _, c := range j.calls {
		if c.Once != nil {
			delete(j.keys, string(c.Once.lookup))
		}
		if !stored { // Even a refusal may rest on state that was never stored.
			c.Result = Result{Err: errNotSaved}
		}
	}
	j.answered = append(j.answered, j.calls[:j.taken]...)
	if left := j.calls[j.taken:]; len(left) > 0 {
		for _, c := range left {
			c.Result = Result{}
		}
		f.backlog = slices.Concat(left, f.backlog)
		j.countWaiting(f, len(left))
	}
	if stored && j.realTime && !j.timedAt.IsZero() && j.Now().Sub(j.timedAt) > lateLimit {
		f.interrupted = true
	}
	for _, h := range j.holds {
		j.unlock(h, stored)
	}
	j.ledgerMu.Lock()
	for _, alias := range j.claims {
		delete(j.aliases, alias)
	}
	j.opening -= j.opened
	j.held -= j.charged
	if !stored {
		j.written = max(0, j.written-j.charged)
	}
	j.ledgerMu.Unlock()
	f.stale = f.stale || j.reread && !stored
	f.busy = false
	if len(f.backlog) > 0 || f.interrupted || f.stale {
		j.markReady(f)
	}
	j.release(f)
}

// unlock publishes a changed family, or unloads it if the job is lost.
func (j *job) unlock(h *hold, stored bool) {
	f := h.family
	// A family that could not be stored stays as open as it was before.
	open := j.open[f.id] != nil
	due := f.due
	switch {
	case stored && h.changed:
		open = f.isOpen()
		due = h.next
		if !f.quarantined {
			_ = j.catchPanic(f, func() { j.publish(h) })
			j.trimEarlier(f)
		}
	case stored:
		due = h.next
	default:
		f.summary = h.stored
		if h.changed && !f.quarantined {
			f.unload()
		}
	}
	if f != j.family && j.family.quarantined && !h.changed {
		f.unload() // The panic may have left half a decision in this successor.
	}
	j.place(f, open, due)
	f.locked.Store(false)
	f.mu.Unlock()
	j.release(f)
}

func (j *job) publish(h *hold) {
	for _, s := range h.earlier {
		j.publishIfChanged(s)
	}
	j.publishIfChanged(h.latest)
	if h.erased {
		j.cfg.Erased(h.parent.state)
	}
}

func (j *job) publishIfChanged(s *stream) {
	if version := s.viewVersion(); version != s.published {
		s.published = version
		j.cfg.Publish(s.game, j.now)
	}
}

// place enters a family among the open ones, the deadlines and the parked, or takes
// it out. The caller holds family.mu and a reference.
func (e *Engine) place(f *family, open bool, due time.Time) {
	f.due = due
	if !open || f.quarantined {
		f.due = time.Time{}
	}
	e.deadlines.set(f, f.due)
	var held int64
	if open && !f.summary.Trusted {
		held = f.summary.Size
	}
	if open != (e.open[f.id] != nil) || held != f.held {
		e.ledgerMu.Lock()
		e.held += held - f.held
		f.held = held
		if open {
			e.open[f.id] = f
		} else {
			delete(e.open, f.id)
		}
		e.ledgerMu.Unlock()
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	f.parked = open && !f.summary.ParkedUntil.IsZero()
	f.pinned = open && !f.parked || f.quarantined
}
