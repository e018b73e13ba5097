package engine

import (
	"context"
	"slices"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// jobShared is all that a job may use of the engine. Jobs that run at once share it.
type jobShared struct {
	cfg       *Config
	residency *residency
	loader    *loader
	quotas    *quotas
	// lobbySlots bounds how many games that are not in play decide at once. Their
	// commands can be large, and must leave processors and memory for moves.
	lobbySlots semaphore
}

// job decides one family's calls, each as of its arrival, and the deadlines that fall between
// them. It changes the family in memory, and makes the batch that the committer will write.
// It runs off the loop, and leaves its families locked for the loop to unlock (step.go).
//
// Its methods are here and in job_lock.go, job_time.go, job_record.go and receipt.go.
type job struct {
	*jobShared
	turn
	ctx context.Context
	// now is the time of the step that started it.
	now time.Time

	// at is the time of the decision at hand. Within a family it never goes back, unless the clock does.
	at time.Time
	// deadline is the family's, after the latest decision.
	deadline time.Time
	// timerSetAt is when a decision last moved the deadline, or zero.
	timerSetAt time.Time
	// expiries counts the deadlines that it has expired, against maxExpiries.
	expiries int

	// decided is how many of its calls have a result. The others go back to the backlog.
	decided  int
	locked   []*lockedFamily
	reserved reservation
	batch    eventstore.Batch
	// cost is about what the batch costs to write, in events.
	cost int
	// receipts are the batch's sealed replies, by lookup key.
	receipts map[string][]byte
	// isLarge is set once a decision is too large for one commit. The batch then ends up in large.
	isLarge bool
	large   *eventstore.Large
	// readErr is why the log could not be read. It begins an outage.
	readErr error
}

// run decides the calls and completes the batch. If the family cannot be loaded or its
// game panics, the calls that are left get that error.
func (j *job) run() {
	if err := j.lockAndDecide(); err != nil {
		for _, c := range j.calls[j.decided:] {
			c.Result = Result{Err: err}
		}
		j.decided = len(j.calls)
	}
	for _, f := range j.locked {
		j.summarize(f)
	}
	if j.family.quarantined {
		j.unloadUnchangedSuccessors()
	}
	if j.isLarge && j.readErr == nil {
		j.large, j.readErr = j.cfg.Store.Split(j.ctx, &j.batch)
	}
}

func (j *job) lockAndDecide() error {
	f := j.family
	if err := j.lock(f); err != nil {
		return err
	}
	if !j.reload {
		f.beforeJob = f.progress()
	}
	if f.betweenGames() {
		j.lobbySlots <- struct{}{}
		defer j.lobbySlots.release()
	}
	return f.catchPanic(j.cfg.Log, func() error {
		j.decideAll()
		return nil
	})
}

// decideAll stops early once the batch is full. The calls that are left get a later job.
func (j *job) decideAll() {
	j.startClock()
	if j.freshTimers {
		j.restartTimers()
	}
	j.batch.Events = slices.Grow(j.batch.Events, len(j.calls))
	for _, c := range j.calls {
		if j.isLarge || j.cost >= maxCommitCost {
			return
		}
		j.advanceTo(c.Arrived)
		c.Result = j.decide(c)
		j.decided++
		j.expireDue()
	}
	if j.caughtUp {
		j.advanceTo(j.now)
	}
}

// decide decides one command and applies its events.
func (j *job) decide(c *call) Result {
	if c.IdempotencyKey != nil {
		if first, found := j.findReceipt(c.IdempotencyKey); found {
			return first
		}
	}
	s, err := j.target(c)
	if err != nil {
		return Result{Err: err}
	}
	cmd, err := c.commandFor(s.game)
	if err != nil {
		return Result{Err: err}
	}
	decision, err := s.game.Decide(cmd, j.env(c.By))
	if err != nil {
		return Result{Err: err}
	}
	if err := j.record(s, decision, c); err != nil {
		return Result{Err: err}
	}
	result := Result{Events: decision.Events}
	if c.answer != nil {
		result.reply = c.answer(s.game, decision.Events)
	}
	if c.IdempotencyKey != nil {
		j.addReceipt(c.IdempotencyKey, result.reply)
	}
	return result
}

func (j *job) env(by domain.Viewer) domain.Env {
	return domain.Env{Now: j.at, Zone: j.cfg.Zone, Rand: j.cfg.Rand, By: by}
}

// target returns the stream that decides a call.
func (j *job) target(c *call) (*stream, error) {
	if j.family.latest == nil {
		return j.firstStream(c)
	}
	s := j.family.find(c.child)
	if s == nil {
		return nil, errBusy // The earlier child was dropped while the call waited, as in an outage.
	}
	return s, nil
}

// firstStream prepares an empty family for a call that may create it.
func (j *job) firstStream(c *call) (*stream, error) {
	f := j.family
	kind, ok := j.cfg.Catalog.kinds[c.To.kind]
	if !ok || familyID(kind, c.To.id) != f.id {
		return nil, ErrNoStream
	}
	f.parent = nil
	f.summary = eventstore.Summary{Stream: f.id, Trusted: c.Trusted || c.By.Admin}
	if kind.Parent != nil {
		info := eventstore.Stream{ID: f.id, Kind: kind.Parent.Name, OpenedAt: j.at, Base: 1, IsParent: true}
		f.parent = j.cfg.Catalog.newParent(*kind.Parent, info)
	}
	s := j.newStream(f, kind, c.To.id)
	s.reset(f.parent)
	return s, nil
}

// newStream returns a stream that has no events yet, and no game.
func (j *job) newStream(f *family, kind domain.Kind, id string) *stream {
	info := eventstore.Stream{ID: id, Kind: kind.Name, OpenedAt: j.at, Base: 1}
	if f.parent != nil {
		info.Parent = f.id
	}
	return j.cfg.Catalog.newStream(kind, info)
}

// summarize notes a family's deadline, and adds its summary to the batch if that has changed.
func (j *job) summarize(f *lockedFamily) {
	if !f.loaded.Load() || f.quarantined {
		return
	}
	err := f.catchPanic(j.cfg.Log, func() error {
		f.deadlineAfter = f.nextDeadline()
		return nil
	})
	if err != nil || f.parent == nil || f.latest == nil {
		return
	}
	f.summary.ParkedUntil = ParkedUntil(f.deadlineAfter, f.lastAt)
	switch {
	case f.isOpen():
		f.summary.OwnerExpires = time.Time{}
	case f.summary.Owner != "" && f.summary.OwnerExpires.IsZero():
		f.summary.OwnerExpires = f.lastAt.Add(day)
	}
	if f.summary != f.summaryBefore {
		j.batch.Summaries = append(j.batch.Summaries, f.summary)
	}
}

// cannotRead treats a read that failed as an outage, which may pass.
func (j *job) cannotRead(err error) error {
	j.readErr = err
	return errNotSaved
}
