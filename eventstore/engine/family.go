package engine

import (
	"container/list"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"parlor/eventstore"
)

// family is a parent with its children, or one plain stream, in memory.
type family struct {
	id string

	// mu is held from the start of a family's job until its commit, so that
	// nobody reads state that might never be stored.
	mu          sync.RWMutex
	loaded      atomic.Bool
	parent      *parent   // nil for a plain stream
	latest      *stream   // nil for a family that does not exist yet, or is not loaded
	earlier     []*stream // the few other children that are in memory
	summary     eventstore.Summary
	lastAt      time.Time // of its latest event
	beforeJob   progress  // as its latest job found it
	quarantined bool

	latestID atomic.Pointer[string] // for those who must not wait for mu
	locked   atomic.Bool            // by a job
	waiting  atomic.Int64           // its calls that no job has taken
	// loading is held by whoever reads an earlier child, so that a crowd has it read once.
	loading semaphore

	// Guarded by Engine.mu.
	members    []string // its keys in Engine.families
	refs       int
	pinned     bool // quarantined, or open and not parked, and so never dropped from memory
	parked     bool // open, with state that may be dropped from memory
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

func newFamily(id string) *family {
	return &family{id: id, heapIndex: -1, loading: make(semaphore, 1)}
}

// progress is how many events a family's parent and its latest child have.
type progress struct {
	parent, latest int64
	latestID       string
}

func (f *family) progress() progress {
	if f.latest == nil {
		return progress{}
	}
	p := progress{latest: f.latest.version, latestID: f.latest.info.ID}
	if f.parent != nil {
		p.parent = f.parent.version
	}
	return p
}

// find returns a child that is in memory, or nil. No id means the latest.
func (f *family) find(id string) *stream {
	if id == "" || id == f.latest.info.ID {
		return f.latest
	}
	for _, s := range f.earlier {
		if s.info.ID == id {
			return s
		}
	}
	return nil
}

// readable is find for a reader, who holds family.mu.
func (f *family) readable(id string) (*stream, error) {
	switch {
	case !f.loaded.Load():
		return nil, errReloaded
	case f.quarantined:
		return nil, errQuarantined
	case f.latest == nil:
		return nil, ErrNoStream
	}
	s := f.find(id)
	if s == nil {
		return nil, errReloaded
	}
	return s, nil
}

func (f *family) setLatest(s *stream) {
	f.latest = s
	f.latestID.Store(new(s.info.ID))
}

// isLatest needs no lock.
func (f *family) isLatest(id string) bool {
	latest := f.latestID.Load()
	return latest != nil && *latest == id
}

func (f *family) isOpen() bool { return f.latest != nil && f.latest.info.Ending == "" }

// betweenGames reports whether the family has children, and none that is being played.
func (f *family) betweenGames() bool {
	return f.latest != nil && f.latest.child != nil && (!f.isOpen() || !f.latest.child.Started())
}

// unload drops a family's state. The caller holds family.mu, or the only reference.
func (f *family) unload() {
	f.loaded.Store(false)
	f.latestID.Store(nil)
	f.parent = nil
	f.latest = nil
	f.earlier = nil
}

// nextDeadline asks the latest game of a loaded family.
func (f *family) nextDeadline() time.Time {
	if !f.isOpen() {
		return time.Time{}
	}
	return f.latest.game.Deadline()
}

// ParkedUntil is the value for the summary of a family with this deadline and this time of
// its latest event: the deadline if no timer runs, and otherwise the zero time.
func ParkedUntil(deadline, lastAt time.Time) time.Time {
	const longestTimer = time.Hour
	if deadline.Sub(lastAt) <= longestTimer {
		return time.Time{}
	}
	// Rounding down would wake it before anything is due.
	return toLogPrecision(deadline.Add(time.Millisecond - 1))
}

// quarantine makes a family refuse everything until the next start. The caller holds
// family.mu.
func (f *family) quarantine() {
	f.quarantined = true
	f.loaded.Store(true)
}

// catchPanic runs a game's code. A panic puts that one family on hold until the
// next start, because its state can no longer be trusted.
func (e *Engine) catchPanic(f *family, work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			e.cfg.Log.Error("a game panicked and is on hold until the next start", "stream", f.id, "panic", cause, "stack", string(debug.Stack()))
			f.quarantine()
			err = errQuarantined
		}
	}()
	work()
	return nil
}
