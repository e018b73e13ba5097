package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// lateLimit is the most of a timer that may have run before players can see it.
// A game whose timer lost more gets a fresh one, as after an outage.
const lateLimit = time.Second

// job is one family's part of a step: it decides the family's commands, each as
// of its arrival, and the deadlines that fall between them. It runs off the loop.
type job struct {
	*Engine
	ctx    context.Context
	family *family
	calls  []*call
	// now is the step's time. Every call that arrived before it is among calls, if caughtUp is set.
	now             time.Time
	caughtUp        bool
	restart, reread bool // for family.interrupted and family.stale
	// inline is set for a job of Step, which takes any number of calls.
	inline bool

	at       time.Time // of the decision at hand; it never falls within a family
	deadline time.Time // the family's, after the latest decision
	timedAt  time.Time // when a decision last moved the deadline
	expiries int

	taken      int // how many of calls have a result
	holds      []*hold
	batch      eventstore.Batch
	weight     int               // about what the batch costs to write, in events
	receipts   map[string][]byte // this batch's sealed replies, by lookup key
	split      bool              // a decision is too large for one commit
	slices     *eventstore.Large
	unreadable error // why the log could not be read

	// These are the job's parts of the ledger.
	claims  []string
	opened  int
	charged int64
}

// hold is a family that a job has locked: its own, or a plain stream's successor.
type hold struct {
	*family
	changed bool
	erased  bool               // by an event of its parent
	next    time.Time          // its deadline once the job is stored
	stored  eventstore.Summary // as it was before the job
}

func (j *job) env(by domain.Viewer) domain.Env {
	return domain.Env{Now: j.at, Zone: j.cfg.Zone, Rand: j.cfg.Rand, By: by}
}

func (j *job) play() {
	f := j.family
	err := j.lock(f)
	if err == nil {
		if !j.reread {
			f.beforeJob = f.progress()
		}
		if f.betweenGames() {
			j.lobbySlots <- struct{}{}
			defer func() { <-j.lobbySlots }()
		}
		err = j.catchPanic(f, j.decideAll)
	}
	for ; err != nil && j.taken < len(j.calls); j.taken++ {
		j.calls[j.taken].Result = Result{Err: err}
	}
	for _, h := range j.holds {
		if h.loaded.Load() && !h.quarantined {
			_ = j.catchPanic(h.family, func() { j.summarize(h) })
		}
	}
	if j.split && j.unreadable == nil {
		j.slices, j.unreadable = j.Log().Split(j.ctx, &j.batch)
	}
}

func (j *job) decideAll() {
	f := j.family
	j.at = f.lastAt
	if j.at.After(j.now) {
		j.at = j.now // The clock was set back.
	}
	j.deadline = f.nextDeadline()
	if j.restart {
		j.restartTimers()
	}
	j.batch.Events = slices.Grow(j.batch.Events, len(j.calls))
	for _, c := range j.calls {
		if j.split || !j.inline && j.weight >= maxCommitWeight {
			return
		}
		j.passTime(c.Arrived)
		c.Err = j.decide(c)
		j.taken++
		j.afterDecision()
	}
	if j.caughtUp {
		j.passTime(j.now)
	}
}

// passTime moves the family's time on, and expires what is due by then.
func (j *job) passTime(to time.Time) {
	if to.After(j.now) {
		to = j.now
	}
	if to.After(j.at) {
		j.at = to
	}
	if isDue(j.deadline, j.at) {
		j.afterDecision()
	}
}

func isDue(deadline, now time.Time) bool { return !deadline.IsZero() && !deadline.After(now) }

// afterDecision expires every deadline that has come, in order. After a long
// outage there may be many, such as one for each day.
func (j *job) afterDecision() {
	const maxExpiries = 100_000
	f := j.family
	before := j.deadline
	for j.deadline = f.nextDeadline(); isDue(j.deadline, j.at); j.deadline = f.nextDeadline() {
		decision := f.latest.game.Expire(j.env(domain.Viewer{}))
		j.expiries++
		if len(decision.Events) == 0 || j.expiries > maxExpiries {
			panic("its deadline does not move")
		}
		if !j.recordOwn(decision) {
			return
		}
	}
	if !j.deadline.IsZero() && !j.deadline.Equal(before) {
		j.timedAt = j.at
		if j.now.Sub(j.at) > lateLimit {
			j.restartTimers()
		}
	}
}

// restartTimers gives the game fresh timers from the step's time.
func (j *job) restartTimers() {
	f := j.family
	if !f.isOpen() {
		return
	}
	at := j.at
	j.at = j.now
	j.timedAt = time.Time{}
	decision, err := f.latest.game.Decide(domain.Interrupted{}, j.env(domain.Viewer{}))
	if err != nil || len(decision.Events) == 0 || !j.recordOwn(decision) {
		j.at = at
	}
	j.deadline = f.nextDeadline()
}

// recordOwn records a decision that no command asked for, and that nothing may
// refuse. It fails only in an outage, after which the family gets another job.
func (j *job) recordOwn(d domain.Decision) bool {
	err := j.record(j.family.latest, d, nil)
	if err != nil && !errors.Is(err, errNotSaved) {
		panic(err)
	}
	return err == nil
}

// lock keeps readers out of a family until the job is stored, and loads it if need be.
func (j *job) lock(f *family) error {
	if j.holdOf(f) == nil {
		j.retain(f)
		f.mu.Lock()
		f.locked.Store(true)
		j.holds = append(j.holds, &hold{family: f, stored: f.summary})
	}
	if f.quarantined {
		return errQuarantined
	}
	reread := j.reread && f == j.family
	if f.loaded.Load() && !reread {
		return nil
	}
	f.unload()
	err := j.load(j.ctx, f)
	h := j.holdOf(f)
	h.stored = f.summary
	if err == nil && reread && f.progress() != f.beforeJob {
		if panicked := j.catchPanic(f, func() { err = j.republish(h) }); panicked != nil {
			return panicked
		}
	}
	switch {
	case err == nil, errors.Is(err, errQuarantined):
		return err
	case errors.Is(err, eventstore.ErrDamaged), errors.Is(err, eventstore.ErrNewer):
		// Treating this as an outage would restart every other game's timer at each step, for
		// ever.
		j.cfg.Log.Error("a game cannot be read and is on hold until the next start", "stream", f.id, "error", err)
		f.quarantine()
		return errQuarantined
	default:
		return j.cannotRead(err)
	}
}

// republish has the job publish a large batch that was finished after its own job had failed.
func (j *job) republish(h *hold) error {
	h.changed = true
	h.erased = h.progress().parent != h.beforeJob.parent // Any of the parent's events may have erased.
	h.latest.published = 0
	superseded := h.beforeJob.latestID
	if superseded == "" || superseded == h.latest.info.ID {
		return nil
	}
	info, err := j.Log().Stream(j.ctx, superseded)
	if err != nil {
		return err
	}
	s, err := j.newEarlier(h.parent, info)
	if err != nil {
		return err
	}
	if err := j.foldEarlier(j.ctx, j.Log(), s, h.parent.version); err != nil {
		return err
	}
	h.addEarlier(s.stream, j.cfg.Now())
	return nil
}

func (j *job) holdOf(f *family) *hold {
	for _, h := range j.holds {
		if h.family == f {
			return h
		}
	}
	return nil
}

// cannotRead treats a read that failed as an outage, which may pass.
func (j *job) cannotRead(err error) error {
	j.unreadable = err
	return errNotSaved
}

// decide decides one command and applies its events.
func (j *job) decide(c *call) error {
	if c.Once != nil {
		if earlier, found := j.findReceipt(c.Once); found {
			c.Result = earlier
			return c.Err
		}
	}
	s, err := j.target(c)
	if err != nil {
		return err
	}
	decision, err := s.game.Decide(c.Command, j.env(c.By))
	if err == nil {
		err = j.record(s, decision, c)
	}
	if err != nil {
		return err
	}
	c.Events = decision.Events
	if c.Answer != nil {
		c.Reply = c.Answer(s.game, c.Events)
	}
	if c.Once != nil {
		j.addReceipt(c.Once, c.Reply)
	}
	return nil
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

// summarize notes a family's deadline, and stores its summary if that has changed.
func (j *job) summarize(h *hold) {
	h.next = h.nextDeadline()
	if h.parent == nil || h.latest == nil {
		return
	}
	h.summary.ParkedUntil = ParkedUntil(h.next, h.lastAt)
	if h.summary != h.stored {
		j.batch.Summaries = append(j.batch.Summaries, h.summary)
	}
}
