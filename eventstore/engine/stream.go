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

// stream is one game in memory.
type stream struct {
	id string

	// mu is held from the start of a stream's job until its commit, so that
	// nobody reads state that might never be stored.
	mu          sync.RWMutex
	loaded      atomic.Bool
	game        domain.Game // nil for a stream that does not exist yet, or is not loaded
	info        eventstore.Stream
	summary     eventstore.Summary
	version     int64
	lastAt      time.Time // of its latest event
	published   int64     // its version before its latest job
	quarantined bool

	locked  atomic.Bool  // by a job
	waiting atomic.Int64 // its calls that no job has taken

	// Guarded by Engine.mu.
	refs       int
	pinned     bool // quarantined, or open and not parked, and so never dropped from memory
	parked     bool // open, with a game that may be dropped from memory
	cache      *cache
	cacheEntry *list.Element
	cachedAt   time.Time

	// Owned by the loop.
	backlog     []*call
	ready, busy bool      // in Engine.ready, and in a job
	interrupted bool      // its next job begins with domain.Interrupted
	stale       bool      // its next job reads it again
	due         time.Time // its deadline as of the last commit
	held        int64     // its part of ledger.held
	deadline    time.Time // in the heap, which it leaves while a job is on its way
	heapIndex   int       // or -1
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
	if s.cache != nil {
		s.cache.remove(s)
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
	return e.load(ctx, s)
}

func (e *Engine) release(s *stream) {
	e.mu.Lock()
	defer e.mu.Unlock()
	// With no reference left, nobody else can be looking at the stream's state.
	switch s.refs--; {
	case s.refs > 0, s.pinned, s.parked && s.game == nil:
	case s.parked:
		e.keep(&e.parked, s)
	case s.version == 0:
		delete(e.streams, s.id)
	default:
		e.keep(&e.ended, s)
	}
}

// adopt takes in an open stream at the start.
func (e *Engine) adopt(ctx context.Context, info eventstore.Stream) error {
	s := e.retain(info.ID)
	defer e.release(s)
	summary, err := e.Log().Summary(ctx, s.id)
	if err != nil && !errors.Is(err, eventstore.ErrNotFound) {
		return err
	}
	s.summary = summary
	if summary.ParkedUntil.IsZero() {
		if err := e.load(ctx, s); err != nil && !errors.Is(err, errQuarantined) {
			return err
		}
	} else if _, err := e.cfg.Catalog.New(info); err != nil {
		return err
	}
	if s.summary != summary && !s.quarantined {
		e.unsaved = append(e.unsaved, s.summary)
	}
	if !s.summary.ParkedUntil.IsZero() && !s.quarantined {
		s.unload()
	}
	e.place(s, true, s.summary.ParkedUntil)
	return nil
}

// load folds a stream from the log. The caller holds stream.mu.
func (e *Engine) load(ctx context.Context, s *stream) error {
	s.game, s.version, s.info, s.lastAt = nil, 0, eventstore.Stream{}, time.Time{}
	info, err := e.Log().Stream(ctx, s.id)
	if errors.Is(err, eventstore.ErrNotFound) {
		s.summary = eventstore.Summary{}
		s.loaded.Store(true)
		return nil
	} else if err != nil {
		return err
	}
	s.summary, err = e.Log().Summary(ctx, s.id)
	summarized := err == nil
	if !summarized && !errors.Is(err, eventstore.ErrNotFound) {
		return err
	}
	if info.Ending != "" || s.summary.Size > smallMatch {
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
	if panicked := e.catchPanic(s, func() { err = e.fold(ctx, s, info, game, summarized) }); panicked != nil {
		return panicked
	}
	s.loaded.Store(err == nil)
	return err
}

// fold also works out the summary of a hosted game, if the log has none.
func (e *Engine) fold(ctx context.Context, s *stream, info eventstore.Stream, game domain.Game, summarized bool) error {
	hosted, measure := game.(domain.Hosted)
	measure = measure && !summarized
	var last Fact
	var size int64
	for fact, err := range e.cfg.Catalog.Facts(ctx, e.Log(), info, info.Base) {
		if err != nil {
			return err
		}
		if measure && !hosted.Spares([]domain.Event{fact.Event}) {
			size += sizeOf(&fact.Record)
		}
		game.Apply(fact.Event, fact.At)
		last = fact
	}
	if last.Version == 0 {
		return fmt.Errorf("stream %s %w: its events are missing", info.ID, eventstore.ErrDamaged)
	}
	s.game, s.version, s.info, s.lastAt = game, last.Version, info, last.At
	if measure {
		s.summary = eventstore.Summary{Stream: s.id, Size: size, ParkedUntil: s.parkedUntil(s.nextDeadline())}
	}
	return nil
}

// unload drops a stream's game. The caller holds stream.mu, or the only reference.
func (s *stream) unload() {
	s.game = nil
	s.loaded.Store(false)
}

// nextDeadline asks the game of a loaded stream.
func (s *stream) nextDeadline() time.Time {
	if s.version == 0 || s.info.Ending != "" {
		return time.Time{}
	}
	return s.game.Deadline()
}

// parkedUntil is the deadline of a hosted game in which no timer runs, or the zero time.
func (s *stream) parkedUntil(deadline time.Time) time.Time {
	const longestTimer = time.Hour
	if deadline.Sub(s.lastAt) <= longestTimer {
		return time.Time{}
	}
	// Rounding down would wake it before anything is due.
	return toLogPrecision(deadline.Add(time.Millisecond - 1))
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
