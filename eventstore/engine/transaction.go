package engine

import (
	"context"
	"errors"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// transaction is the work of one step: the batch to commit, and the streams that stay
// locked until then.
type transaction struct {
	*Engine
	ctx      context.Context
	now      time.Time
	batch    eventstore.Batch
	locked   []*stream
	opened   int               // how many streams this batch opens
	receipts map[string][]byte // this batch's sealed replies, by lookup key
}

func (t *transaction) env(by domain.Viewer) domain.Env {
	return domain.Env{Now: t.now, Zone: t.cfg.Zone, Rand: t.cfg.Rand, By: by}
}

// lock keeps readers out of a stream until the step ends, and loads it if need be.
func (t *transaction) lock(s *stream) error {
	if !s.locked {
		t.retain(s.id)
		s.mu.Lock()
		s.locked, t.locked = true, append(t.locked, s)
	}
	if s.quarantined {
		return errQuarantined
	}
	if s.loaded.Load() {
		return nil
	}
	switch err := t.load(t.ctx, t.cfg.Store.Own(), s); {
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

// cannotRead treats a read that failed as an outage, which may pass.
func (t *transaction) cannotRead(err error) error {
	t.cfg.Log.Error("cannot read the log", "error", err)
	t.beginOutage()
	return errNotSaved
}

// run decides one command and applies its events.
func (t *transaction) run(c *call) {
	if c.Once != nil {
		if earlier, found := t.findReceipt(c.Once); found {
			c.Result = earlier
			return
		}
	}
	s := c.stream
	if c.Err = t.lock(s); c.Err != nil {
		return
	}
	if panicked := t.catchPanic(s, func() { c.Err = t.decide(c) }); panicked != nil {
		c.Result = Result{Err: panicked}
		t.deadlines.set(s, time.Time{})
	}
}

func (t *transaction) decide(c *call) error {
	s := c.stream
	switch {
	case s.version > 0:
	case c.To.kind == "":
		return ErrNoStream
	case t.atOpenLimit():
		return errTooManyOpen
	default:
		if err := t.initStream(s, c.To.kind); err != nil {
			return err
		}
	}
	decision, err := s.game.Decide(c.Command, t.env(c.By))
	if err == nil {
		err = t.record(s, decision)
	}
	if t.schedule(s); err != nil {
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

func (t *transaction) atOpenLimit() bool { return len(t.open)+t.opened >= t.cfg.MaxOpen }

// initStream gives a stream that has no events yet its kind and an empty game.
func (t *transaction) initStream(s *stream, kind string) (err error) {
	s.info = eventstore.Stream{ID: s.id, Kind: kind, OpenedAt: t.now, Base: 1}
	s.game, err = t.cfg.Catalog.New(s.info)
	return err
}

// schedule puts a stream's current deadline in the heap.
func (t *transaction) schedule(s *stream) {
	var deadline time.Time
	if s.version > 0 && s.info.Ending == "" {
		deadline = s.game.Deadline()
	}
	t.deadlines.set(s, deadline)
}

// expire handles every deadline that has come, in order. After a long outage one
// stream may have many, such as one for each day.
func (t *transaction) expire() {
	const maxExpiries = 100_000
	for s := t.deadlines.due(t.now); s != nil; s = t.deadlines.due(t.now) {
		t.deadlines.set(s, time.Time{})
		if t.lock(s) != nil {
			continue
		}
		_ = t.catchPanic(s, func() { // It logs, and nobody waits for a deadline's result.
			decision := s.game.Expire(t.env(domain.Viewer{}))
			if s.expiries++; len(decision.Events) == 0 || s.expiries > maxExpiries {
				panic("its deadline does not move")
			}
			// errNotSaved needs no handling: the step after an outage schedules every open stream
			// again.
			if err := t.record(s, decision); err == nil {
				t.schedule(s)
			} else if !errors.Is(err, errNotSaved) {
				panic(err)
			}
		})
	}
}
