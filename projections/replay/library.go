// Package replay tells the history of a match or a season to its host or the
// admin. It reads the log and folds it with the games' own code, off the
// engine's loop.
//
// What may be shown is always judged by the game as it stands now, so a secret
// of a running game is withheld at every version.
package replay

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"parlor/domain"
	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/undercover"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// The bounds of the cache of decoded histories.
const (
	// maxCachedBytes is an estimate of memory. The history that was read last
	// stays even if it is larger, since seeking in it would otherwise be slow.
	maxCachedBytes = 128 << 20
	maxCached      = 64
	// cacheLife is how long a history stays after it was last read.
	cacheLife = 15 * time.Minute
	// maxLoading is how many histories are read from their start at once.
	maxLoading = 2
)

// kinds are the streams that have a replay. Accounts and tokens have none.
var kinds = []domain.Kind{ducks.Kind, undercover.Kind, democracy.Kind}

var catalog = engine.NewCatalog(kinds...)

// Library lends out histories, and keeps those that were read lately.
type Library struct {
	engine   *engine.Engine
	loading  chan struct{}
	maxBytes int

	mu      sync.Mutex
	shelves []*shelf // least recently read first
}

// shelf is the place of one stream's history in the cache.
type shelf struct {
	stream eventstore.Stream
	// turn is a lock that a reader can give up waiting for. It guards history.
	turn    chan struct{}
	history *History

	// Guarded by Library.mu.
	bytes  int
	readAt time.Time
}

// New returns a library of the engine's log.
func New(e *engine.Engine) *Library {
	return &Library{engine: e, loading: make(chan struct{}, maxLoading), maxBytes: maxCachedBytes}
}

// Read lends a history, up to the last commit, to its host or the admin. The
// function must not keep it, and other readers of it wait until it returns.
func (l *Library) Read(ctx context.Context, id string, viewer domain.Viewer, read func(*History) error) error {
	s, err := l.shelfFor(ctx, id, viewer)
	if err != nil {
		return err
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := l.refresh(ctx, s); err != nil {
		return err
	}
	if err := mayRead(s.history.present, viewer); err != nil {
		return err
	}
	return read(s.history)
}

func mayRead(game domain.Game, viewer domain.Viewer) error {
	m, isMatch := game.(match.Game)
	switch {
	case viewer.Admin:
		return nil
	case isMatch:
		_, err := m.Base().AsHost(viewer)
		return err
	case viewer.Anonymous():
		return domain.Refuse(domain.Unauthorized, "a season's replay needs the admin's token")
	}
	return domain.Refuse(domain.Forbidden, "only the admin can replay a season")
}

func (l *Library) shelfFor(ctx context.Context, id string, viewer domain.Viewer) (*shelf, error) {
	stream, err := l.engine.Log().Stream(ctx, id)
	if err != nil && !errors.Is(err, eventstore.ErrNotFound) {
		return nil, err
	}
	if !slices.ContainsFunc(kinds, func(k domain.Kind) bool { return k.Name == stream.Kind }) {
		return nil, engine.ErrNoStream
	}
	l.mu.Lock()
	cached := slices.ContainsFunc(l.shelves, shelfOf(id))
	l.mu.Unlock()
	// The live game turns strangers away before they can fill the cache.
	if !cached && !viewer.Admin {
		err := l.engine.Read(ctx, engine.ID(id), func(game domain.Game, _ time.Time) error { return mayRead(game, viewer) })
		if err != nil {
			return nil, err
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	s := &shelf{stream: stream, turn: make(chan struct{}, 1)}
	if i := slices.IndexFunc(l.shelves, shelfOf(id)); i >= 0 {
		s = l.shelves[i]
		l.shelves = slices.Delete(l.shelves, i, i+1)
	}
	s.readAt, l.shelves = l.engine.Now(), append(l.shelves, s)
	return s, nil
}

func shelfOf(id string) func(*shelf) bool { return func(s *shelf) bool { return s.stream.ID == id } }

// refresh brings a history up to the last commit. It needs the shelf's turn.
func (l *Library) refresh(ctx context.Context, s *shelf) (err error) {
	h := s.history
	s.history = nil // Until it is whole again.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("stream %s cannot be folded, and parlor verify can say where: %v", s.stream.ID, cause)
		}
		l.weigh(s)
	}()
	// Someone who drags the timeline abandons request after request, and none of
	// them may throw away the reading that the next one needs.
	work := context.WithoutCancel(ctx)
	if h != nil {
		err = h.extend(work, l.engine.Log())
	}
	if h == nil || errors.Is(err, errErased) {
		select {
		case l.loading <- struct{}{}:
			defer func() { <-l.loading }()
		case <-ctx.Done():
			return ctx.Err()
		}
		h = newHistory(s.stream)
		err = h.extend(work, l.engine.Log())
	}
	if err == nil {
		s.history = h
	}
	return err
}

// weigh notes a shelf's size, and drops the least recently read until all fit.
func (l *Library) weigh(s *shelf) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if s.bytes = 0; s.history != nil {
		s.bytes = s.history.bytes
	}
	total := 0
	for _, s := range l.shelves {
		total += s.bytes
	}
	for len(l.shelves) > maxCached || len(l.shelves) > 1 && total > l.maxBytes {
		total -= l.shelves[0].bytes
		l.shelves = slices.Delete(l.shelves, 0, 1)
	}
}

// Forget drops a history from memory. Read notices an erasure by itself, so
// this only saves the erased texts from lingering until then.
func (l *Library) Forget(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.shelves = slices.DeleteFunc(l.shelves, shelfOf(id))
}

// Sweep drops the histories that have not been read for cacheLife.
func (l *Library) Sweep() {
	l.mu.Lock()
	defer l.mu.Unlock()
	now := l.engine.Now()
	l.shelves = slices.DeleteFunc(l.shelves, func(s *shelf) bool { return now.Sub(s.readAt).Abs() >= cacheLife })
}
