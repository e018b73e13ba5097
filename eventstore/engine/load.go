package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"parlor/eventstore"
)

// semaphore admits as many at once as it has capacity.
type semaphore chan struct{}

func (s semaphore) acquire(ctx context.Context) error {
	select {
	case s <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s semaphore) release() { <-s }

// adopt takes in the family of an open stream at the start.
func (e *Engine) adopt(ctx context.Context, info eventstore.Stream) error {
	if _, err := e.cfg.Catalog.Kind(info); err != nil {
		return err
	}
	f := e.retainAs(info.Family(), info.ID)
	defer e.release(f)
	if err := e.loadSummary(ctx, f); err != nil {
		return err
	}
	if f.summary.ParkedUntil.IsZero() {
		if err := e.load(ctx, f); err != nil && !errors.Is(err, errQuarantined) {
			return err
		}
	}
	e.place(f, true, f.summary.ParkedUntil)
	return nil
}

func (e *Engine) ensureLoaded(ctx context.Context, f *family) error {
	if f.loaded.Load() {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.loaded.Load() {
		return nil
	}
	return e.load(ctx, f)
}

func (e *Engine) loadSummary(ctx context.Context, f *family) error {
	summary, err := e.Log().Summary(ctx, f.id)
	if err != nil && !errors.Is(err, eventstore.ErrNotFound) {
		return err
	}
	f.summary = summary
	f.summary.Stream = f.id
	return nil
}

// load folds a plain stream, or a parent and its latest child. The caller holds family.mu.
func (e *Engine) load(ctx context.Context, f *family) error {
	f.lastAt = time.Time{}
	streams, err := e.Log().Newest(ctx, f.id)
	if errors.Is(err, eventstore.ErrNotFound) {
		f.summary = eventstore.Summary{}
		f.loaded.Store(true)
		return nil
	}
	if err != nil {
		return err
	}
	if err := e.loadSummary(ctx, f); err != nil {
		return err
	}
	if streams.Latest().Ending != "" || f.summary.Size > smallFamily {
		if err := e.loadSlots.acquire(ctx); err != nil {
			return err
		}
		defer e.loadSlots.release()
	}
	if panicked := e.catchPanic(f, func() { err = e.fold(ctx, f, streams) }); panicked != nil {
		return panicked
	}
	f.loaded.Store(err == nil)
	return err
}

// fold applies each event as it was applied when it was decided.
func (e *Engine) fold(ctx context.Context, f *family, streams eventstore.Family) error {
	catalog := e.cfg.Catalog
	info := streams.Latest()
	kind, err := catalog.Kind(info)
	if err != nil {
		return err
	}
	s := catalog.newStream(kind, info)
	seen := versions{own: info.Base - 1}
	var p *parent
	if kind.Parent != nil {
		p = catalog.newParent(*kind.Parent, streams.Root)
		seen = versions{}
	}
	for fact, err := range catalog.merge(ctx, e.Log(), info, seen, streams.Cut) {
		if err != nil {
			return err
		}
		if fact.Stream == info.ID {
			if s.game == nil {
				s.reset(p)
			}
			s.version = fact.Version
		} else {
			p.state.Apply(fact.Event, fact.At)
			p.version = fact.Version
		}
		if s.game != nil {
			s.game.Apply(fact.Event, fact.At)
		}
		f.lastAt = fact.At
	}
	if s.game == nil {
		return noEvents(info)
	}
	s.published = s.viewVersion()
	f.parent = p
	f.setLatest(s)
	return nil
}

func noEvents(s eventstore.Stream) error {
	return fmt.Errorf("stream %s %w: its events are missing", s.ID, eventstore.ErrDamaged)
}
