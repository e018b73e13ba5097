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

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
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
)

// A history is large by the events of its stream and its room, or by that room's size.
const (
	largeEvents    = 2000
	largeRoomBytes = 1 << 20
)

// Library reads histories from the log, and caches those that were read lately.
type Library struct {
	engine    *engine.Engine
	catalog   *engine.Catalog
	narrators []Narrator
	maxBytes  int
	maxWhole  int64

	mu    sync.Mutex
	cache *simplelru.LRU[string, *cacheEntry] // by stream
}

// cacheEntry holds one stream's history.
type cacheEntry struct {
	stream   eventstore.Stream
	narrator Narrator
	// lock guards history and roomBytes. It is a channel so that a reader can stop waiting for it.
	lock      chan struct{}
	history   *History
	roomBytes int64

	// Guarded by Library.mu.
	bytes  int
	readAt time.Time
}

// New returns a library of the engine's log. The catalog has every kind of stream, and those with a narrator have a replay.
func New(e *engine.Engine, catalog *engine.Catalog, narrators []Narrator) *Library {
	cache, _ := simplelru.NewLRU[string, *cacheEntry](maxCached, nil) // It fails only for a size below 1.
	return &Library{
		engine:    e,
		catalog:   catalog,
		narrators: narrators,
		maxBytes:  maxCachedBytes,
		maxWhole:  maxWholeEvents,
		cache:     cache,
	}
}

// Read calls read with a history up to the last commit, for its host or the admin.
// read must not keep the history, whose other readers wait until it returns.
func (l *Library) Read(ctx context.Context, id string, viewer domain.Viewer, read func(*History) error) error {
	entry, err := l.entryFor(ctx, id, viewer)
	if err != nil {
		return err
	}
	select {
	case entry.lock <- struct{}{}:
		defer func() { <-entry.lock }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := l.refresh(ctx, entry); err != nil {
		return err
	}
	if err := mayRead(entry.history.present, viewer); err != nil {
		return err
	}
	return read(entry.history)
}

// Reader lends one history to a function, as Library.Read does.
type Reader func(read func(*History) error) error

// Read returns what a function makes of a reader's history.
func Read[T any](reader Reader, read func(*History) (T, error)) (T, error) {
	var value T
	err := reader(func(h *History) (err error) {
		value, err = read(h)
		return err
	})
	if err != nil {
		return *new(T), err
	}
	return value, nil
}

func mayRead(game domain.Aggregate, viewer domain.Viewer) error {
	m, isMatch := game.(match.Game)
	switch {
	case viewer.Admin:
		return nil
	case isMatch:
		_, err := m.Base().Room.AsHost(viewer)
		return err
	case viewer.Anonymous():
		return domain.Refuse(domain.Unauthorized, "api.seasonReplayNeedsToken")
	}
	return domain.Refuse(domain.Forbidden, "api.seasonReplayAdminOnly")
}

// IsLarge reports whether a history is costly to read. It refuses whoever may not read it.
func (l *Library) IsLarge(ctx context.Context, id string, viewer domain.Viewer) (bool, error) {
	stream, _, err := l.find(ctx, id)
	if err != nil {
		return false, err
	}
	if err := l.checkAccess(ctx, id, viewer); err != nil {
		return false, err
	}
	events, err := countEvents(ctx, l.engine.Log(), stream)
	if err != nil || events >= largeEvents {
		return true, err
	}
	size, err := l.roomSize(ctx, stream)
	return size >= largeRoomBytes, err
}

// roomSize is what the quotas count for a stream's room, or 0 without one. Unlike
// a count of events, it has the memory of guests who are stored in groups.
func (l *Library) roomSize(ctx context.Context, stream eventstore.Stream) (int64, error) {
	summary, err := l.engine.Log().Summary(ctx, stream.Parent)
	if errors.Is(err, eventstore.ErrNotFound) {
		return 0, nil
	}
	return summary.Size, err
}

// countEvents counts those of a stream and of its room.
func countEvents(ctx context.Context, log *eventstore.Reader, stream eventstore.Stream) (int64, error) {
	own, err := log.LastVersion(ctx, stream.ID)
	if err != nil || stream.Parent == "" {
		return own, err
	}
	shared, err := log.LastVersion(ctx, stream.Parent)
	return own + shared, err
}

// find describes a stream that has a replay.
func (l *Library) find(ctx context.Context, id string) (eventstore.Stream, Narrator, error) {
	stream, err := l.engine.Log().Stream(ctx, id)
	if errors.Is(err, eventstore.ErrNotFound) || err == nil && stream.IsParent {
		err = engine.ErrNoStream
	}
	if err != nil {
		return eventstore.Stream{}, Narrator{}, err
	}
	if _, err := l.catalog.Kind(stream); err != nil {
		return eventstore.Stream{}, Narrator{}, err
	}
	i := slices.IndexFunc(l.narrators, func(n Narrator) bool { return n.Kind.Name == stream.Kind })
	if i < 0 {
		return eventstore.Stream{}, Narrator{}, engine.ErrNoStream // Accounts and tokens have no replay.
	}
	return stream, l.narrators[i], nil
}

// checkAccess asks the live room, which needs no history.
func (l *Library) checkAccess(ctx context.Context, id string, viewer domain.Viewer) error {
	if viewer.Admin {
		return nil
	}
	return engine.Check(ctx, l.engine, engine.Latest(id), func(game domain.Aggregate, _ time.Time) error { return mayRead(game, viewer) })
}

func (l *Library) entryFor(ctx context.Context, id string, viewer domain.Viewer) (*cacheEntry, error) {
	stream, narrator, err := l.find(ctx, id)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	cached := l.cache.Contains(id)
	l.mu.Unlock()
	// Strangers must not fill the cache.
	if !cached {
		if err := l.checkAccess(ctx, id, viewer); err != nil {
			return nil, err
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	entry, ok := l.cache.Get(id)
	if !ok {
		entry = &cacheEntry{stream: stream, narrator: narrator, lock: make(chan struct{}, 1)}
		l.cache.Add(id, entry)
	}
	entry.readAt = l.engine.Now()
	return entry, nil
}

// refresh brings a history up to the last commit. The caller holds the entry's lock.
func (l *Library) refresh(ctx context.Context, entry *cacheEntry) (err error) {
	h := entry.history
	entry.history = nil // A failure or a panic must not leave a half-read history cached.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("stream %s cannot be folded, and parlor verify can say where: %v", entry.stream.ID, cause)
		}
		l.evict(entry)
	}()
	// Dragging the timeline cancels request after request. Finish reading all the
	// same, because the next request needs the result.
	work := context.WithoutCancel(ctx)
	if h != nil {
		err = h.extend(work)
	}
	if h == nil || errors.Is(err, errErased) {
		h, err = readHistory(work, l.engine.Log(), l.catalog, entry.stream.ID, entry.narrator)
	}
	if err != nil {
		return err
	}
	entry.roomBytes, err = l.roomSize(work, entry.stream)
	if err != nil {
		return err
	}
	entry.history = h
	return nil
}

// evict notes an entry's size, and drops the least recently read until all fit.
func (l *Library) evict(entry *cacheEntry) {
	l.mu.Lock()
	defer l.mu.Unlock()
	entry.bytes = 0
	if entry.history != nil {
		entry.bytes = entry.history.bytes + int(entry.roomBytes)
	}
	total := 0
	for _, cached := range l.cache.Values() {
		total += cached.bytes
	}
	for l.cache.Len() > 1 && total > l.maxBytes {
		_, oldest, _ := l.cache.RemoveOldest()
		total -= oldest.bytes
	}
}

// Forget drops the histories of a room's matches from memory. Read notices an erasure
// by itself, so this only saves the erased texts from lingering until then.
func (l *Library) Forget(roomID string) {
	parent := room.StreamID(roomID)
	l.drop(func(entry *cacheEntry) bool { return entry.stream.Parent == parent })
}

// Sweep drops the histories that have not been read for cacheLife.
func (l *Library) Sweep() {
	now := l.engine.Now()
	l.drop(func(entry *cacheEntry) bool { return now.Sub(entry.readAt).Abs() >= cacheLife })
}

func (l *Library) drop(unwanted func(*cacheEntry) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, entry := range l.cache.Values() {
		if unwanted(entry) {
			l.cache.Remove(entry.stream.ID)
		}
	}
}
