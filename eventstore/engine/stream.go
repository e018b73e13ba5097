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
	maxResting = 64
	restFor    = 2 * time.Minute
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
	holders  int
	kept     bool // open, and so never dropped from memory
	rest     *list.Element
	restedAt time.Time

	// Owned by the loop.
	touched, changed bool
	expiries         int // in this turn
	deadline         time.Time
	slot             int // in the heap of deadlines, or -1
}

func newStream(id string) *stream { return &stream{id: id, slot: -1} }

// hold keeps the stream with this id in memory until release.
func (e *Engine) hold(id string) *stream {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := e.streams[id]
	if s == nil {
		s = newStream(id)
		e.streams[id] = s
	}
	s.holders++
	if s.rest != nil {
		e.resting.Remove(s.rest)
		s.rest = nil
	}
	return s
}

// acquire holds a stream and reads it from disk if need be, off the loop.
func (e *Engine) acquire(ctx context.Context, ref Ref) (*stream, error) {
	id, err := e.resolve(ctx, ref)
	if err != nil {
		return nil, err
	}
	s := e.hold(id)
	if err := e.ready(ctx, s); err != nil {
		e.release(s)
		return nil, err
	}
	return s, nil
}

func (e *Engine) ready(ctx context.Context, s *stream) error {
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
	if s.holders--; s.holders > 0 || s.kept {
		return
	}
	// With no holder left, nobody else can be looking at version.
	if s.version == 0 {
		delete(e.streams, s.id)
		return
	}
	s.rest, s.restedAt = e.resting.PushBack(s), e.cfg.Now()
	e.dropResting(s.restedAt)
}

// dropResting needs Engine.mu.
func (e *Engine) dropResting(now time.Time) {
	for oldest := e.resting.Front(); oldest != nil; oldest = e.resting.Front() {
		s := oldest.Value.(*stream)
		if e.resting.Len() <= maxResting && now.Sub(s.restedAt).Abs() < restFor {
			return
		}
		e.resting.Remove(oldest)
		delete(e.streams, s.id)
	}
}

// load folds a stream from the log. It needs stream.mu.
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
		case e.loading <- struct{}{}:
			defer func() { <-e.loading }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	game, err := e.cfg.Catalog.New(info)
	if err != nil {
		return err
	}
	var version int64
	if panicked := e.guard(s, func() { version, err = e.fold(ctx, log, info, game) }); panicked != nil {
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

// quarantine needs stream.mu.
func (s *stream) quarantine() {
	s.quarantined = true
	s.loaded.Store(true)
}

// guard runs a game's code. A panic puts that one stream on hold until the
// next start, because its state can no longer be trusted.
func (e *Engine) guard(s *stream, work func()) (err error) {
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
