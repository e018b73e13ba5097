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

// job is one stream's part of a step: it decides the stream's commands, each as
// of its arrival, and the deadlines that fall between them. It runs off the loop.
type job struct {
	*Engine
	ctx    context.Context
	stream *stream
	calls  []*call
	// now is the step's time. Every call that arrived before it is among calls, if caughtUp is set.
	now             time.Time
	caughtUp        bool
	restart, reread bool // for stream.interrupted and stream.stale
	// inline is set for a job of Step, which takes any number of calls.
	inline bool

	at       time.Time // of the decision at hand; it never falls within a stream
	deadline time.Time // the stream's, after the latest decision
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

// hold is a stream that a job has locked: its own, or a successor.
type hold struct {
	*stream
	changed bool
	next    time.Time          // its deadline once the job is stored
	stored  eventstore.Summary // as it was before the job
}

func (t *job) env(by domain.Viewer) domain.Env {
	return domain.Env{Now: t.at, Zone: t.cfg.Zone, Rand: t.cfg.Rand, By: by}
}

func (t *job) play() {
	s := t.stream
	err := t.lock(s)
	if err == nil {
		if !t.reread {
			s.published = s.version
		}
		if game, ok := s.game.(domain.Hosted); ok && (!game.Started() || s.info.Ending != "") {
			t.lobbySlots <- struct{}{}
			defer func() { <-t.lobbySlots }()
		}
		err = t.catchPanic(s, t.decideAll)
	}
	for ; err != nil && t.taken < len(t.calls); t.taken++ {
		t.calls[t.taken].Result = Result{Err: err}
	}
	for _, h := range t.holds {
		if h.loaded.Load() && !h.quarantined {
			_ = t.catchPanic(h.stream, func() { t.summarize(h) })
		}
	}
	if t.split {
		t.slices, t.unreadable = eventstore.Split(&t.batch)
		t.batch.Events = nil
	}
}

func (t *job) decideAll() {
	s := t.stream
	if t.at = s.lastAt; t.at.After(t.now) {
		t.at = t.now // The clock was set back.
	}
	if t.deadline = s.nextDeadline(); t.restart {
		t.restartTimers()
	}
	t.batch.Events = slices.Grow(t.batch.Events, len(t.calls))
	for _, c := range t.calls {
		if t.split || !t.inline && t.weight >= maxCommitWeight {
			return
		}
		t.passTime(c.Arrived)
		c.Err = t.decide(c)
		t.taken++
		t.afterDecision()
	}
	if t.caughtUp {
		t.passTime(t.now)
	}
}

// passTime moves the stream's time on, and expires what is due by then.
func (t *job) passTime(to time.Time) {
	if to.After(t.now) {
		to = t.now
	}
	if to.After(t.at) {
		t.at = to
	}
	if isDue(t.deadline, t.at) {
		t.afterDecision()
	}
}

func isDue(deadline, now time.Time) bool { return !deadline.IsZero() && !deadline.After(now) }

// afterDecision expires every deadline that has come, in order. After a long
// outage there may be many, such as one for each day.
func (t *job) afterDecision() {
	const maxExpiries = 100_000
	s, before := t.stream, t.deadline
	for t.deadline = s.nextDeadline(); isDue(t.deadline, t.at); t.deadline = s.nextDeadline() {
		decision := s.game.Expire(t.env(domain.Viewer{}))
		if t.expiries++; len(decision.Events) == 0 || t.expiries > maxExpiries {
			panic("its deadline does not move")
		}
		if !t.recordOwn(decision) {
			return
		}
	}
	if !t.deadline.IsZero() && !t.deadline.Equal(before) {
		if t.timedAt = t.at; t.now.Sub(t.at) > lateLimit {
			t.restartTimers()
		}
	}
}

// restartTimers gives the game fresh timers from the step's time.
func (t *job) restartTimers() {
	s, at := t.stream, t.at
	if s.version == 0 || s.info.Ending != "" {
		return
	}
	t.at, t.timedAt = t.now, time.Time{}
	decision, err := s.game.Decide(domain.Interrupted{}, t.env(domain.Viewer{}))
	if err != nil || len(decision.Events) == 0 || !t.recordOwn(decision) {
		t.at = at
	}
	t.deadline = s.nextDeadline()
}

// recordOwn records a decision that no command asked for, and that nothing may
// refuse. It fails only in an outage, after which the stream gets another job.
func (t *job) recordOwn(d domain.Decision) bool {
	err := t.record(d, nil)
	if err != nil && !errors.Is(err, errNotSaved) {
		panic(err)
	}
	return err == nil
}

// lock keeps readers out of a stream until the job is stored, and loads it if need be.
func (t *job) lock(s *stream) error {
	if t.holdOf(s) == nil {
		t.retain(s.id)
		s.mu.Lock()
		s.locked.Store(true)
		t.holds = append(t.holds, &hold{stream: s, stored: s.summary})
	}
	if s.quarantined {
		return errQuarantined
	}
	reread := t.reread && s == t.stream
	if s.loaded.Load() && !reread {
		return nil
	}
	s.unload()
	err := t.load(t.ctx, s)
	h := t.holdOf(s)
	h.stored, h.changed = s.summary, reread && s.version > s.published
	switch {
	case err == nil, errors.Is(err, errQuarantined):
		return err
	case errors.Is(err, eventstore.ErrDamaged), errors.Is(err, eventstore.ErrNewer):
		// Treating this as an outage would restart every other game's timer at each step, for
		// ever.
		t.cfg.Log.Error("a game cannot be read and is on hold until the next start", "stream", s.id, "error", err)
		s.quarantine()
		return errQuarantined
	default:
		return t.cannotRead(err)
	}
}

func (t *job) holdOf(s *stream) *hold {
	for _, h := range t.holds {
		if h.stream == s {
			return h
		}
	}
	return nil
}

// cannotRead treats a read that failed as an outage, which may pass.
func (t *job) cannotRead(err error) error {
	t.unreadable = err
	return errNotSaved
}

// decide decides one command and applies its events.
func (t *job) decide(c *call) error {
	if c.Once != nil {
		if earlier, found := t.findReceipt(c.Once); found {
			c.Result = earlier
			return c.Err
		}
	}
	s := t.stream
	if s.version == 0 {
		if c.To.kind == "" {
			return ErrNoStream
		}
		if err := t.initStream(s, c.To.kind, eventstore.Summary{Trusted: c.Trusted || c.By.Admin}); err != nil {
			return err
		}
	}
	decision, err := s.game.Decide(c.Command, t.env(c.By))
	if err == nil {
		err = t.record(decision, c)
	}
	if err != nil {
		return err
	}
	c.Events = decision.Events
	if c.Answer != nil {
		c.Reply = c.Answer(s.game, c.Events)
	}
	if c.Once != nil {
		t.addReceipt(c.Once, c.Reply)
	}
	return nil
}

// initStream gives a stream that has no events yet its kind and an empty game.
func (t *job) initStream(s *stream, kind string, summary eventstore.Summary) (err error) {
	s.info = eventstore.Stream{ID: s.id, Kind: kind, OpenedAt: t.at, Base: 1}
	s.summary, s.summary.Stream = summary, s.id
	s.game, err = t.cfg.Catalog.New(s.info)
	return err
}

// summarize notes a stream's deadline, and stores its summary if that has changed.
func (t *job) summarize(h *hold) {
	h.next = h.nextDeadline()
	if _, hosted := h.game.(domain.Hosted); !hosted || h.version == 0 {
		return
	}
	if h.summary.ParkedUntil = h.parkedUntil(h.next); h.summary != h.stored {
		t.batch.Summaries = append(t.batch.Summaries, h.summary)
	}
}
