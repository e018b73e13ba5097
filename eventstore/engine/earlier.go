package engine

import (
	"context"
	"errors"
	"runtime/debug"

	"parlor/eventstore"
)

const (
	// An earlier child is read without its family's lock, so the parent may grow meanwhile. Each lap
	// reads what the parent has added since the lap before. Once at most maxCatchUp events are
	// left, or after maxLaps, the rest is read under the lock.
	maxCatchUp = 512
	maxLaps    = 3
)

// errReloaded says that a family changed in memory under a reader, who must start again.
var errReloaded = errors.New("the family was reloaded")

// earlierChild is an earlier child while it is read from the log, and nobody else can see it.
type earlierChild struct {
	*stream
	parent *parent // only to be compared: its state belongs to the family's lock
	// parentSeen is the version of the last of the parent's events that it has taken in.
	parentSeen int64
}

// pinChild keeps a child in memory until its pin is taken off, and reads it if need be.
// It returns nil for a family that has no child, or is quarantined.
func (l *loader) pinChild(ctx context.Context, f *family, id string) (*stream, error) {
	if s, done := f.pinIfLoaded(id); done {
		return s, nil
	}
	if err := f.loadingEarlier.acquire(ctx); err != nil {
		return nil, err
	}
	defer f.loadingEarlier.release()
	for {
		if s, done := f.pinIfLoaded(id); done {
			return s, nil
		}
		s, err := l.loadEarlier(ctx, f, id)
		if !errors.Is(err, errReloaded) {
			return s, err
		}
		if err := l.ensureLoaded(ctx, f); err != nil {
			return nil, err
		}
	}
}

// pinIfLoaded pins a child that is in memory. It is done unless the child must be read from the log.
func (f *family) pinIfLoaded(id string) (_ *stream, done bool) {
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
func (l *loader) loadEarlier(ctx context.Context, f *family, id string) (_ *stream, err error) {
	// A child does not touch its parent, so its panic need not quarantine the family.
	defer func() {
		if cause := recover(); cause != nil {
			l.logger.Error("an earlier game panicked while it was read", "stream", id, "panic", cause, "stack", string(debug.Stack()))
			err = errQuarantined
		}
	}()
	info, err := l.store.Stream(ctx, id)
	if errors.Is(err, eventstore.ErrNotFound) {
		return nil, ErrNoStream
	}
	if err != nil {
		return nil, err
	}
	s, through, err := l.beginEarlier(f, info)
	if err != nil {
		return nil, err
	}
	for lap := 1; ; lap++ {
		if err := l.foldInSlot(ctx, s, through); err != nil {
			return nil, err
		}
		through, err = l.attachEarlier(ctx, f, s, lap == maxLaps)
		if err != nil {
			return nil, err
		}
		attached := s.parentSeen == through
		if attached {
			return s.stream, nil
		}
	}
}

// beginEarlier returns a child before its first event, and its parent's version.
func (l *loader) beginEarlier(f *family, info eventstore.Stream) (*earlierChild, int64, error) {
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
	s, err := l.newEarlier(f.parent, info)
	if err != nil {
		return nil, 0, err
	}
	return s, f.parent.version, nil
}

// newEarlier returns a child before its first event. The caller holds family.mu.
func (l *loader) newEarlier(p *parent, info eventstore.Stream) (*earlierChild, error) {
	kind, err := l.catalog.Kind(info)
	if err != nil {
		return nil, err
	}
	s := l.catalog.newStream(kind, info)
	s.reset(p)
	return &earlierChild{stream: s, parent: p, parentSeen: info.ParentVersion}, nil
}

// foldInSlot gives its slot back before the family's lock is taken again. A family that is
// being loaded holds that lock while it waits for a slot, so the two would deadlock.
func (l *loader) foldInSlot(ctx context.Context, s *earlierChild, through int64) error {
	if err := l.slots.acquire(ctx); err != nil {
		return err
	}
	defer l.slots.release()
	return l.foldEarlier(ctx, l.store.Reader, s, through)
}

// foldEarlier applies the events that a child has not seen, up to a version of its parent.
func (l *loader) foldEarlier(ctx context.Context, log *eventstore.Reader, s *earlierChild, through int64) error {
	cut, err := log.Cut(ctx, s.info.Parent)
	if err != nil {
		return err
	}
	for fact, err := range l.catalog.skim(ctx, log, s.info, versions{own: s.version, parent: s.parentSeen}, cut) {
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

// attachEarlier lets a child catch up and join its family, unless it is too far behind and may
// have another lap. It returns the parent's version, which the child has seen only if it joined.
func (l *loader) attachEarlier(ctx context.Context, f *family, s *earlierChild, lastLap bool) (int64, error) {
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
		if err := l.foldEarlier(ctx, l.store.Own(), s, through); err != nil {
			return 0, err
		}
	}
	s.published = s.viewVersion()
	s.pins.Add(1)
	f.addEarlier(s.stream, l.now())
	l.residency.trimEarlier(f)
	return through, nil
}
