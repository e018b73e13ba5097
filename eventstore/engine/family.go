package engine

import (
	"log/slog"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// family is a parent with its children, or one plain stream, in memory.
type family struct {
	id string

	// mu guards the state. A job holds it from its start until its commit, so that
	// nobody reads state that might never be stored.
	mu          sync.RWMutex
	parent      *parent   // nil for a plain stream
	latest      *stream   // nil for a family that does not exist yet, or is not loaded
	earlier     []*stream // the few other children that are in memory
	summary     eventstore.Summary
	lastAt      time.Time // of its latest event
	beforeJob   progress  // as its latest job found it; a reload compares the log with this
	quarantined bool

	// These are for those who must not wait for mu.
	loaded      atomic.Bool
	latestID    atomic.Pointer[string]
	lockedByJob atomic.Bool
	waiting     atomic.Int64 // its part of queue.waiting

	// loadingEarlier is held by whoever reads an earlier child, so that a crowd has it read once.
	loadingEarlier semaphore

	residence residence // belongs to residency
	schedule  schedule  // belongs to the scheduler
}

func newFamily(id string) *family {
	return &family{
		id:             id,
		loadingEarlier: make(semaphore, 1),
		schedule:       schedule{heapIndex: notInHeap},
	}
}

// progress is how many events a family's parent and its latest child have.
type progress struct {
	parent   int64
	latest   int64
	latestID string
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

func (f *family) addEarlier(s *stream, now time.Time) {
	s.touch(now)
	f.earlier = append(f.earlier, s)
}

// isLatest needs no lock.
func (f *family) isLatest(id string) bool {
	latest := f.latestID.Load()
	return latest != nil && *latest == id
}

func (f *family) isOpen() bool { return f.latest != nil && f.latest.info.Ending == "" }

// betweenGames reports whether the family has children, and none that is being played.
func (f *family) betweenGames() bool {
	if f.latest == nil || f.latest.child == nil {
		return false
	}
	return !f.isOpen() || !f.latest.child.Started()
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

// ParkedUntil is when a family must be woken, given its deadline and the time of its latest event.
// It is the zero time if the deadline is so near that it may be a timer, and the family is not parked.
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

// catchPanic runs a game's code. A panic quarantines this one family, whose state
// can no longer be trusted. The caller holds family.mu.
func (f *family) catchPanic(logger *slog.Logger, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			logger.Error("a game panicked and is on hold until the next start", "stream", f.id, "panic", cause, "stack", string(debug.Stack()))
			f.quarantine()
			err = errQuarantined
		}
	}()
	return work()
}

// stream is a child or a plain stream in memory. Its family's lock guards it.
type stream struct {
	info    eventstore.Stream
	kind    domain.Kind
	types   eventTypes
	version int64
	game    domain.Aggregate
	child   domain.Child // the same game, or nil for a plain stream
	// published is its viewVersion as of the last commit.
	published int64

	// These decide when an earlier child is evicted, and need no lock.
	pins   atomic.Int64 // how many leases need it
	usedAt atomic.Int64 // Unix milliseconds
}

func (c *Catalog) newStream(kind domain.Kind, info eventstore.Stream) *stream {
	return &stream{info: info, kind: kind, types: c.types[kind.Name]}
}

// reset gives the stream its state before any event. The parent is nil for a plain stream.
func (s *stream) reset(p *parent) {
	if p == nil {
		s.game = s.kind.New(s.info.ID)
		return
	}
	s.child = s.kind.NewChild(p.state, s.info.ID)
	s.game = s.child
}

// viewVersion changes whenever the game's views may have.
func (s *stream) viewVersion() int64 {
	if s.child != nil {
		return s.child.Version()
	}
	return s.version
}

func (s *stream) touch(now time.Time) { s.usedAt.Store(now.UnixMilli()) }

// idleFor reports whether an earlier child has had no user for so long.
func (s *stream) idleFor(d time.Duration, now time.Time) bool {
	return s.pins.Load() == 0 && now.Sub(time.UnixMilli(s.usedAt.Load())).Abs() >= d
}

// parent is a parent stream in memory. Its family's lock guards it.
type parent struct {
	info    eventstore.Stream
	types   eventTypes
	version int64
	state   domain.State
}

func (c *Catalog) newParent(kind domain.ParentKind, info eventstore.Stream) *parent {
	return &parent{info: info, types: c.types[kind.Name], state: kind.New(info.ID)}
}
