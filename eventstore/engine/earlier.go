package engine

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"time"

	"parlor/eventstore"
)

const (
	// maxEarlier is how many earlier children a family keeps, beside those in use.
	maxEarlier = 3
	// maxCatchUp is the most events of a parent that an earlier child takes in under the
	// lock, unless the parent has outrun it maxLaps times.
	maxCatchUp = 512
	maxLaps    = 3
)

// errReloaded says that a family was unloaded while one of its children was being read.
var errReloaded = errors.New("the family was reloaded")

// earlierChild is an earlier child while it is read from the log, and nobody else can see it.
type earlierChild struct {
	*stream
	parent *parent // only to be compared: its state belongs to the family's lock
	// parentSeen is the version of the last of the parent's events that it has taken in.
	parentSeen int64
}

// pinChild keeps a child in memory until its pin is taken off, and reads it if need be.
// It returns nil for a family that has no child, or is on hold.
func (e *Engine) pinChild(ctx context.Context, f *family, id string) (*stream, error) {
	if s, settled := f.pinIfLoaded(id); settled {
		return s, nil
	}
	if err := f.loading.acquire(ctx); err != nil {
		return nil, err
	}
	defer f.loading.release()
	for {
		if s, settled := f.pinIfLoaded(id); settled {
			return s, nil
		}
		s, err := e.loadEarlier(ctx, f, id)
		if !errors.Is(err, errReloaded) {
			return s, err
		}
		if err := e.ensureLoaded(ctx, f); err != nil {
			return nil, err
		}
	}
}

// pinIfLoaded pins a child that is in memory. It reports whether there is nothing to read.
func (f *family) pinIfLoaded(id string) (_ *stream, settled bool) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	if f.quarantined || f.latest == nil {
		return nil, f.loaded.Load()
	}
	s := f.find(id)
	if s == nil {
		return nil, false
	}
	s.pins.Add(1)
	return s, true
}

// loadEarlier reads a child and pins it. It takes the family's lock only at the start and
// the end, so that looking at an old game never stalls the one that is being played.
func (e *Engine) loadEarlier(ctx context.Context, f *family, id string) (_ *stream, err error) {
	// A child does not touch its parent, so its panic need not put the family on hold.
	defer func() {
		if cause := recover(); cause != nil {
			e.cfg.Log.Error("an earlier game panicked while it was read", "stream", id, "panic", cause, "stack", string(debug.Stack()))
			err = errQuarantined
		}
	}()
	info, err := e.Log().Stream(ctx, id)
	if errors.Is(err, eventstore.ErrNotFound) {
		return nil, ErrNoStream
	}
	if err != nil {
		return nil, err
	}
	s, through, err := e.beginEarlier(f, info)
	if err != nil {
		return nil, err
	}
	for lap := 1; ; lap++ {
		if err := e.foldInSlot(ctx, s, through); err != nil {
			return nil, err
		}
		through, err = e.attachEarlier(ctx, f, s, lap == maxLaps)
		if err != nil {
			return nil, err
		}
		if s.parentSeen == through {
			return s.stream, nil
		}
	}
}

// beginEarlier returns a child before its first event, and its parent's version.
func (e *Engine) beginEarlier(f *family, info eventstore.Stream) (*earlierChild, int64, error) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	switch {
	case f.quarantined || f.latest == nil || f.find(info.ID) != nil:
		return nil, 0, errReloaded
	case info.Parent != f.id:
		return nil, 0, ErrNoStream
	case info.ParentVersion > f.parent.version:
		return nil, 0, errNotSaved // The log is ahead of the family, which is read again after the outage.
	}
	s, err := e.newEarlier(f.parent, info)
	if err != nil {
		return nil, 0, err
	}
	return s, f.parent.version, nil
}

// newEarlier needs the family's lock.
func (e *Engine) newEarlier(p *parent, info eventstore.Stream) (*earlierChild, error) {
	kind, err := e.cfg.Catalog.Kind(info)
	if err != nil {
		return nil, err
	}
	s := e.cfg.Catalog.newStream(kind, info)
	s.reset(p)
	return &earlierChild{stream: s, parent: p, parentSeen: info.ParentVersion}, nil
}

// foldInSlot gives its slot back before the family's lock is taken again. A family that is
// being loaded holds that lock while it waits for a slot, so the two would deadlock.
func (e *Engine) foldInSlot(ctx context.Context, s *earlierChild, through int64) error {
	if err := e.loadSlots.acquire(ctx); err != nil {
		return err
	}
	defer e.loadSlots.release()
	return e.foldEarlier(ctx, e.Log(), s, through)
}

// foldEarlier applies the events that a child has not seen, up to a version of its parent.
func (e *Engine) foldEarlier(ctx context.Context, log *eventstore.Reader, s *earlierChild, through int64) error {
	cut, err := log.Cut(ctx, s.info.Parent)
	if err != nil {
		return err
	}
	for fact, err := range e.cfg.Catalog.merge(ctx, log, s.info, versions{own: s.version, parent: s.parentSeen}, cut) {
		if err != nil {
			return err
		}
		switch {
		case fact.Stream == s.info.ID:
			s.version = fact.Version
		case fact.Version > through:
			return nil
		default:
			s.parentSeen = fact.Version
		}
		s.game.Apply(fact.Event, fact.At)
	}
	if s.version == 0 || s.parentSeen < through {
		return noEvents(s.info)
	}
	return nil
}

// attachEarlier lets a child catch up and join its family, unless it is too far behind
// and may have another lap. It returns the parent's version.
func (e *Engine) attachEarlier(ctx context.Context, f *family, s *earlierChild, lastLap bool) (int64, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.quarantined || f.parent != s.parent {
		return 0, errReloaded
	}
	through := f.parent.version
	if through-s.parentSeen > maxCatchUp && !lastLap {
		return through, nil
	}
	if through > s.parentSeen {
		// Moves wait for this, so it must not queue behind slow readers for a connection.
		if err := e.foldEarlier(ctx, e.cfg.Store.Own(), s, through); err != nil {
			return 0, err
		}
	}
	s.published = s.viewVersion()
	s.pins.Add(1)
	f.addEarlier(s.stream, e.cfg.Now())
	e.trimEarlier(f)
	return through, nil
}

func (f *family) addEarlier(s *stream, now time.Time) {
	s.touch(now)
	f.earlier = append(f.earlier, s)
}

// trimEarlier evicts the earlier children that are too many, least recently used first, and
// has evictEarlier watch the rest. The caller holds family.mu, and no decision is unpublished.
func (e *Engine) trimEarlier(f *family) {
	if len(f.earlier) == 0 {
		return
	}
	excess := len(f.earlier) - maxEarlier
	if excess > 0 {
		slices.SortStableFunc(f.earlier, func(a, b *stream) int { return cmp.Compare(a.usedAt.Load(), b.usedAt.Load()) })
		f.earlier = slices.DeleteFunc(f.earlier, func(s *stream) bool {
			if excess == 0 || s.pins.Load() > 0 {
				return false
			}
			excess--
			return true
		})
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.withEarlier[f] = true
}

// evictEarlier drops the earlier children that have been idle. It leaves a family that is
// in use for the next time, because the loop must not wait. The caller holds Engine.mu.
func (e *Engine) evictEarlier(now time.Time) {
	idle := func(s *stream) bool {
		return s.pins.Load() == 0 && now.Sub(time.UnixMilli(s.usedAt.Load())).Abs() >= cacheLife
	}
	for f := range e.withEarlier {
		if !f.mu.TryLock() {
			continue
		}
		f.earlier = slices.DeleteFunc(f.earlier, idle)
		if len(f.earlier) == 0 {
			delete(e.withEarlier, f)
		}
		f.mu.Unlock()
	}
}
