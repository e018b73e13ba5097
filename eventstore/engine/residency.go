package engine

import (
	"cmp"
	"container/list"
	"math"
	"slices"
	"sync"
	"time"
)

const (
	// An ended family stays in memory for a while, because its players all ask for their
	// results and prizes just after the end. The sizes are those of eventstore.Summary.
	maxEnded     = 64
	maxEndedSize = 64 << 20
	endedLife    = 2 * time.Minute
	// The large ones are kept apart, or each look at a small one would evict them.
	largeEnded        = maxEndedSize / 2
	maxLargeEndedSize = 256 << 20
	// So does a parked one, whose lobby may be filling. The size is for a server without Bounds.Open.
	defaultParkedSize = 128 << 20
	parkedLife        = 10 * time.Minute
	// A trusted family over hugeSize would be evicted by any other, and takes many seconds to read
	// again. So a few of those stay for parkedLife, whatever their size.
	hugeSize = 64 << 20
	maxHuge  = 2
	// maxEarlier is how many earlier children a family keeps, beside those in use.
	maxEarlier = 3
)

// residency knows which families are in memory, and evicts those that nobody needs. A family
// stays while it is retained, pinned by the quotas or quarantined. Any goroutine may use it.
//
// Take family.mu before residency.mu. The other way round, only TryLock is safe.
type residency struct {
	now func() time.Time

	mu sync.Mutex
	// families are found by their own ids, and by those of the children that were asked for.
	families map[string]*family
	// withEarlier are the families that may have earlier children in memory.
	withEarlier map[*family]bool
	ended       idleList
	endedLarge  idleList
	// parked also has the families that are being played, but are not pinned.
	parked idleList
	// huge has both ended and open ones.
	huge idleList
}

// residence is what residency knows of one family, under its lock.
type residence struct {
	ids  []string // its keys in residency.families
	refs int
	// permanent is set for a family that is pinned or quarantined.
	permanent bool
	open      bool
	// parked is written only by the loop, which may therefore read it without the lock.
	parked bool

	// These are set while it is in an idleList.
	idleIn    *idleList
	idleEntry *list.Element
	idleSince time.Time
}

func newResidency(now func() time.Time) *residency {
	return &residency{
		now:         now,
		families:    map[string]*family{},
		withEarlier: map[*family]bool{},
		ended:       idleList{maxFamilies: maxEnded, maxSize: maxEndedSize, life: endedLife},
		endedLarge:  idleList{maxFamilies: maxEnded, maxSize: maxLargeEndedSize, life: endedLife},
		parked:      idleList{maxFamilies: DefaultMaxOpen, maxSize: defaultParkedSize, life: parkedLife},
		huge:        idleList{maxFamilies: maxHuge, maxSize: math.MaxInt64, life: parkedLife},
	}
}

// retain keeps a family that is in memory there, until release.
func (r *residency) retain(f *family) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.retainLocked(f)
}

// retainKnown retains the family of a stream, or returns nil if only the log can tell which it is.
func (r *residency) retainKnown(streamID string) *family {
	r.mu.Lock()
	defer r.mu.Unlock()
	f := r.families[streamID]
	if f != nil {
		r.retainLocked(f)
	}
	return f
}

func (r *residency) isLoaded(id string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	f := r.families[id]
	return f != nil && f.loaded.Load()
}

// retainAs retains the family with an id, which is made if need be, and notes that a stream belongs to it.
func (r *residency) retainAs(id, streamID string) *family {
	r.mu.Lock()
	defer r.mu.Unlock()
	f := r.families[id]
	if f == nil {
		f = newFamily(id)
		r.addStreamLocked(f, id)
	}
	r.addStreamLocked(f, streamID)
	r.retainLocked(f)
	return f
}

func (r *residency) retainLocked(f *family) {
	f.residence.refs++
	if f.residence.idleIn != nil {
		f.residence.idleIn.remove(f)
	}
}

// addStream lets a retained family be found by the id of one of its streams.
func (r *residency) addStream(f *family, id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.addStreamLocked(f, id)
}

func (r *residency) addStreamLocked(f *family, id string) {
	if r.families[id] == nil {
		r.families[id] = f
		f.residence.ids = append(f.residence.ids, id)
	}
}

// release undoes one retain. After the last, a family that is not permanent may be evicted.
func (r *residency) release(f *family) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f.residence.refs--
	if f.residence.refs > 0 || f.residence.permanent {
		return
	}
	// With no reference left nobody else can reach the family's state, so it needs no lock.
	if f.latest == nil {
		if !f.residence.open {
			r.forgetLocked(f)
		}
		return
	}
	now := r.now()
	switch {
	case f.summary.Trusted && f.summary.Size > hugeSize:
		r.huge.add(f, now)
	case f.residence.open:
		r.parked.add(f, now)
	case f.summary.Size > largeEnded:
		r.endedLarge.add(f, now)
	default:
		r.ended.add(f, now)
	}
	r.evictFamiliesLocked(now)
}

// classify notes what may become of a family once it is released. The caller holds family.mu.
func (r *residency) classify(f *family, open, pinned bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	f.residence.open = open
	f.residence.parked = open && !f.summary.ParkedUntil.IsZero()
	f.residence.permanent = pinned || f.quarantined
}

// resizeCache sets how much memory the open families that are not pinned may take.
func (r *residency) resizeCache(size int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.parked.maxSize = size
}

// cachedSize is how much they do take.
func (r *residency) cachedSize() int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.parked.size
}

func (r *residency) forgetLocked(f *family) {
	for _, id := range f.residence.ids {
		delete(r.families, id)
	}
	delete(r.withEarlier, f)
}

// evictIdle drops the families and earlier children that have not been used for a while.
func (r *residency) evictIdle() {
	r.mu.Lock()
	defer r.mu.Unlock()
	now := r.now()
	r.evictFamiliesLocked(now)
	r.evictEarlierLocked(now)
}

func (r *residency) evictFamiliesLocked(now time.Time) {
	for _, idle := range [...]*idleList{&r.ended, &r.endedLarge, &r.parked, &r.huge} {
		for f := range idle.overflow(now) {
			if f.residence.open {
				f.unload() // It is not forgotten, because the scheduler has its deadline.
			} else {
				r.forgetLocked(f)
			}
		}
	}
}

func (r *residency) evictEarlierLocked(now time.Time) {
	for f := range r.withEarlier {
		// The loop must not wait, so a family that is in use is left for the next time.
		if !f.mu.TryLock() {
			continue
		}
		f.earlier = slices.DeleteFunc(f.earlier, func(s *stream) bool { return s.idleFor(endedLife, now) })
		if len(f.earlier) == 0 {
			delete(r.withEarlier, f)
		}
		f.mu.Unlock()
	}
}

// trimEarlier evicts the earlier children that are too many, least recently used first, and has
// evictIdle watch the rest. The caller holds family.mu, and has published every child that changed.
func (r *residency) trimEarlier(f *family) {
	if len(f.earlier) == 0 {
		return
	}
	if len(f.earlier) > maxEarlier {
		slices.SortStableFunc(f.earlier, func(a, b *stream) int { return cmp.Compare(a.usedAt.Load(), b.usedAt.Load()) })
	}
	for len(f.earlier) > maxEarlier {
		i := slices.IndexFunc(f.earlier, func(s *stream) bool { return s.pins.Load() == 0 })
		if i < 0 {
			break
		}
		f.earlier = slices.Delete(f.earlier, i, i+1)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.withEarlier[f] = true
}
