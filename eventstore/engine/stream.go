package engine

import (
	"container/list"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// An ended stream stays in memory for a while, because its players all ask
// for their results and prizes just after the end.
const (
	maxCached = 64
	cacheLife = 2 * time.Minute
)

// stream is one game in memory.
type stream struct {
	id string

	// mu is held by the loop from a stream's first command in a batch until
	// the commit, so that nobody reads state that might never be stored.
	mu          sync.RWMutex
	loaded      atomic.Bool
	game        domain.Game // nil for a stream that does not exist yet
	info        eventstore.Stream
	version     int64
	quarantined bool

	// Guarded by Engine.mu.
	refs       int
	pinned     bool // open or quarantined, and so never dropped from memory
	cacheEntry *list.Element
	cachedAt   time.Time

	// Owned by the loop.
	locked, changed bool
	expiries        int // in this step
	deadline        time.Time
	heapIndex       int // in the heap of deadlines, or -1
}

func newStream(id string) *stream { return &stream{id: id, heapIndex: -1} }

// retain keeps the stream with this id in memory until release.
func (e *Engine) retain(id string) *stream {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := e.streams[id]
	if s == nil {
		s = newStream(id)
		e.streams[id] = s
	}
	s.refs++
	if s.cacheEntry != nil {
		e.cache.Remove(s.cacheEntry)
		s.cacheEntry = nil
	}
	return s
}

// acquire retains a stream and loads it if need be. It runs off the loop.
func (e *Engine) acquire(ctx context.Context, ref Ref) (*stream, error) {
	id, err := e.resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	s := e.retain(id)
	if err := e.ensureLoaded(ctx, s); err != nil {
		e.release(s)
		return nil, err
	}
	return s, nil
}

func (e *Engine) ensureLoaded(ctx context.Context, s *stream) error {
	if s.loaded.Load() {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.loaded.Load() {
		return nil
	}
	return e.load(ctx, e.Log(), s)
}

func (e *Engine) release(s *stream) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if s.refs--; s.refs > 0 || s.pinned {
		return
	}
	// With no reference left, nobody else can be looking at version.
	if s.version == 0 {
		delete(e.streams, s.id)
		return
	}
	s.cacheEntry, s.cachedAt = e.cache.PushBack(s), e.cfg.Now()
	e.evict(s.cachedAt)
}

// evict drops the cached streams that are too old or too many. The caller holds
// Engine.mu.
func (e *Engine) evict(now time.Time) {
	for oldest := e.cache.Front(); oldest != nil; oldest = e.cache.Front() {
		s := oldest.Value.(*stream)
		if e.cache.Len() <= maxCached && now.Sub(s.cachedAt).Abs() < cacheLife {
			return
		}
		e.cache.Remove(oldest)
		delete(e.streams, s.id)
	}
}

// load folds a stream from the log. The caller holds stream.mu.
func (e *Engine) load(ctx context.Context, log *eventstore.Reader, s *stream) error {
	s.game, s.version, s.info = nil, 0, eventstore.Stream{}
	info, err := log.Stream(ctx, s.id)
	if errors.Is(err, eventstore.ErrNotFound) {
		s.loaded.Store(true)
		return nil
	} else if err != nil {
		return err
	}
	if info.Ending != "" {
		select {
		case e.loadSlots <- struct{}{}:
			defer func() { <-e.loadSlots }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	game, err := e.cfg.Catalog.New(info)
	if err != nil {
		return err
	}
	var version int64
	if panicked := e.catchPanic(s, func() { version, err = e.fold(ctx, log, info, game) }); panicked != nil {
		return panicked
	} else if err != nil {
		return err
	}
	s.game, s.version, s.info = game, version, info
	s.loaded.Store(true)
	return nil
}

func (e *Engine) fold(ctx context.Context, log *eventstore.Reader, info eventstore.Stream, game domain.Game) (version int64, _ error) {
	for fact, err := range e.cfg.Catalog.Facts(ctx, log, info, info.Base) {
		if err != nil {
			return 0, err
		}
		game.Apply(fact.Event, fact.At)
		version = fact.Version
	}
	if version == 0 {
		return 0, fmt.Errorf("stream %s %w: its events are missing", info.ID, eventstore.ErrDamaged)
	}
	return version, nil
}

// quarantine makes a stream refuse everything until the next start. The caller holds
// stream.mu.
func (s *stream) quarantine() {
	s.quarantined = true
	s.loaded.Store(true)
}

// catchPanic runs a game's code. A panic puts that one stream on hold until the
// next start, because its state can no longer be trusted.
func (e *Engine) catchPanic(s *stream, work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			e.cfg.Log.Error("a game panicked and is on hold until the next start", "stream", s.id, "panic", cause, "stack", string(debug.Stack()))
			s.quarantine()
			err = errQuarantined
		}
	}()
	work()
	return nil
}
