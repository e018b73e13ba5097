package engine

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// largeFamily is the size above which a family takes one of the loader's slots.
const largeFamily = 1 << 20

// loader reads families and earlier children from the log into memory. It runs in the
// goroutine that needs them, and any may use it.
type loader struct {
	store     *eventstore.Store
	catalog   *Catalog
	logger    *slog.Logger
	now       func() time.Time
	residency *residency
	// slots bounds how many ended or large families, or earlier children, are read at once.
	slots semaphore
}

func newLoader(cfg *Config, residency *residency) *loader {
	return &loader{
		store:     cfg.Store,
		catalog:   cfg.Catalog,
		logger:    cfg.Log,
		now:       cfg.Now,
		residency: residency,
		slots:     make(semaphore, 2),
	}
}

func (l *loader) ensureLoaded(ctx context.Context, f *family) error {
	if f.loaded.Load() {
		return nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.loaded.Load() {
		return nil
	}
	return l.load(ctx, f)
}

func (l *loader) loadSummary(ctx context.Context, f *family) error {
	summary, err := l.store.Summary(ctx, f.id)
	if err != nil && !errors.Is(err, eventstore.ErrNotFound) {
		return err
	}
	f.summary = summary
	f.summary.Stream = f.id
	return nil
}

// load reads a plain stream, or a parent and its latest child, into a family that is not
// loaded. The caller holds family.mu.
func (l *loader) load(ctx context.Context, f *family) error {
	f.lastAt = time.Time{}
	streams, err := l.store.Newest(ctx, f.id)
	if errors.Is(err, eventstore.ErrNotFound) {
		f.summary = eventstore.Summary{}
		f.loaded.Store(true)
		return nil
	}
	if err != nil {
		return err
	}
	if err := l.loadSummary(ctx, f); err != nil {
		return err
	}
	if streams.Latest().Ending != "" || f.summary.Size > largeFamily {
		if err := l.slots.acquire(ctx); err != nil {
			return err
		}
		defer l.slots.release()
	}
	if err := f.catchPanic(l.logger, func() error { return l.fold(ctx, f, streams) }); err != nil {
		return err
	}
	f.loaded.Store(true)
	return nil
}

// fold applies each event as it was applied when it was decided: a child is made at its first
// event, and takes in its parent's events only from then on.
func (l *loader) fold(ctx context.Context, f *family, streams eventstore.Family) error {
	info := streams.Latest()
	kind, err := l.catalog.Kind(info)
	if err != nil {
		return err
	}
	s := l.catalog.newStream(kind, info)
	seen := versions{own: info.Base - 1}
	var p *parent
	if kind.Parent != nil {
		p = l.catalog.newParent(*kind.Parent, streams.Root)
		seen = versions{}
	}
	for fact, err := range l.catalog.skim(ctx, l.store.Reader, info, seen, streams.Cut) {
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

// lease keeps what a Ref leads to in memory, until endLease.
type lease struct {
	family *family
	// child is the id of the child that is meant, or "" for whichever is the latest.
	child string
	// pinned is that child, if it had to be looked for among the earlier ones.
	pinned *stream
}

func newLease(f *family, id string, ref Ref) lease {
	if ref.latest || id == f.id {
		return lease{family: f}
	}
	return lease{family: f, child: id}
}

// tryAcquire is acquire for the latest child of a loaded family. It waits for nothing, and fails for any other.
func (l *loader) tryAcquire(ref Ref) (lease, bool) {
	f := l.residency.retainKnown(ref.id)
	if f == nil {
		return lease{}, false
	}
	leased := newLease(f, ref.id, ref)
	if f.loaded.Load() && (leased.child == "" || f.isLatest(ref.id)) {
		return leased, true
	}
	l.residency.release(f)
	return lease{}, false
}

// acquire loads what a Ref leads to, if need be. It runs off the loop. For the latest child
// of a loaded family it does not wait for the lock, or a move would arrive late.
func (l *loader) acquire(ctx context.Context, ref Ref) (lease, error) {
	id, err := l.resolve(ctx, ref)
	if err != nil {
		return lease{}, err
	}
	f, err := l.retainFamilyOf(ctx, id, ref.kind)
	if err != nil {
		return lease{}, err
	}
	leased := newLease(f, id, ref)
	if err := l.ensureLoaded(ctx, f); err != nil {
		l.residency.release(f)
		return lease{}, err
	}
	if leased.child == "" || f.isLatest(id) {
		return leased, nil
	}
	leased.pinned, err = l.pinChild(ctx, f, id)
	if err != nil {
		l.residency.release(f)
		return lease{}, err
	}
	return leased, nil
}

func (l *loader) endLease(leased lease) {
	if leased.pinned != nil {
		leased.pinned.touch(l.now())
		leased.pinned.pins.Add(-1)
	}
	l.residency.release(leased.family)
}

func (l *loader) resolve(ctx context.Context, ref Ref) (string, error) {
	if ref.alias == "" {
		return ref.id, nil
	}
	id, err := l.store.Resolve(ctx, ref.alias)
	if errors.Is(err, eventstore.ErrNotFound) {
		return "", ErrNoStream
	}
	return id, err
}

// retainFamilyOf retains the family of any stream. Given the name of a kind, the stream may be new.
func (l *loader) retainFamilyOf(ctx context.Context, id, kindName string) (*family, error) {
	if f := l.residency.retainKnown(id); f != nil {
		return f, nil
	}
	info, err := l.store.Stream(ctx, id)
	if err == nil {
		return l.residency.retainAs(info.Family(), id), nil
	}
	if !errors.Is(err, eventstore.ErrNotFound) {
		return nil, err
	}
	kind, ok := l.catalog.kinds[kindName]
	if !ok {
		return nil, ErrNoStream
	}
	return l.residency.retainAs(familyID(kind, id), id), nil
}

// familyID is the id of the family that begins with this stream.
func familyID(kind domain.Kind, first string) string {
	if kind.Parent == nil {
		return first
	}
	return kind.Parent.StreamID(first)
}
