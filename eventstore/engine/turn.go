package engine

import (
	"context"
	"errors"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// turn gathers one batch.
type turn struct {
	*Engine
	ctx     context.Context
	now     time.Time
	batch   eventstore.Batch
	touched []*stream
	opened  int
	sealed  map[string][]byte // this batch's receipts, by key
}

func (t *turn) env(by domain.Viewer) domain.Env {
	return domain.Env{Now: t.now, Zone: t.cfg.Zone, Rand: t.cfg.Rand, By: by}
}

// touch locks a stream until the end of the turn.
func (t *turn) touch(s *stream) error {
	if !s.touched {
		t.hold(s.id)
		s.mu.Lock()
		s.touched, t.touched = true, append(t.touched, s)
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
		// Trying again would restart every other game's timer at each step, for ever.
		t.cfg.Log.Error("a game cannot be read and is on hold until the next start", "stream", s.id, "error", err)
		s.quarantine()
		return errQuarantined
	default:
		return t.cannotRead(err)
	}
}

// cannotRead treats a read that failed as an outage, which may pass.
func (t *turn) cannotRead(err error) error {
	t.cfg.Log.Error("cannot read the log", "error", err)
	t.fail()
	return errNotSaved
}

// run decides one command and applies its events.
func (t *turn) run(c *call) {
	if c.Once != nil {
		if earlier, found := t.recall(c.Once); found {
			c.Result = earlier
			return
		}
	}
	s := c.stream
	if c.Err = t.touch(s); c.Err != nil {
		return
	}
	if panicked := t.guard(s, func() { c.Err = t.decide(c) }); panicked != nil {
		c.Result = Result{Err: panicked}
		t.deadlines.set(s, time.Time{})
	}
}

func (t *turn) decide(c *call) error {
	s := c.stream
	switch {
	case s.version > 0:
	case c.To.kind == "":
		return ErrNoStream
	case t.full():
		return errTooManyOpen
	default:
		if err := t.begin(s, c.To.kind); err != nil {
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
		t.remember(c.Once, c.Reply)
	}
	return nil
}

func (t *turn) full() bool { return len(t.open)+t.opened >= t.cfg.MaxOpen }

// begin readies a stream that has no events yet.
func (t *turn) begin(s *stream, kind string) (err error) {
	s.info = eventstore.Stream{ID: s.id, Kind: kind, OpenedAt: t.now, Base: 1}
	s.game, err = t.cfg.Catalog.New(s.info)
	return err
}

func (t *turn) schedule(s *stream) {
	var deadline time.Time
	if s.version > 0 && s.info.Ending == "" {
		deadline = s.game.Deadline()
	}
	t.deadlines.set(s, deadline)
}

// expire handles every deadline that has come, such as each day of an outage in turn.
func (t *turn) expire() {
	const mostInARow = 100_000
	for s := t.deadlines.due(t.now); s != nil; s = t.deadlines.due(t.now) {
		t.deadlines.set(s, time.Time{})
		if t.touch(s) != nil {
			continue
		}
		_ = t.guard(s, func() { // It logs, and nobody waits for a deadline's result.
			decision := s.game.Expire(t.env(domain.Viewer{}))
			if s.expiries++; len(decision.Events) == 0 || s.expiries > mostInARow {
				panic("its deadline does not move")
			}
			// After an outage every open stream is scheduled anew.
			if err := t.record(s, decision); err == nil {
				t.schedule(s)
			} else if !errors.Is(err, errNotSaved) {
				panic(err)
			}
		})
	}
}
