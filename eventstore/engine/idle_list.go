package engine

import (
	"container/list"
	"iter"
	"time"
)

// idleList has families that nothing retains, oldest first. The lock of residency guards it.
type idleList struct {
	maxFamilies int
	maxSize     int64
	life        time.Duration

	families list.List
	size     int64
	// ownerSizes has each owner's part of size.
	ownerSizes map[string]int64
}

func (l *idleList) add(f *family, now time.Time) {
	f.residence.idleIn = l
	f.residence.idleEntry = l.families.PushBack(f)
	f.residence.idleSince = now
	l.resize(f.summary.Owner, f.summary.Size)
}

func (l *idleList) remove(f *family) {
	l.families.Remove(f.residence.idleEntry)
	l.resize(f.summary.Owner, -f.summary.Size)
	f.residence.idleIn = nil
	f.residence.idleEntry = nil
}

func (l *idleList) resize(owner string, change int64) {
	if l.ownerSizes == nil {
		l.ownerSizes = map[string]int64{}
	}
	l.size += change
	l.ownerSizes[owner] += change
	if l.ownerSizes[owner] == 0 {
		delete(l.ownerSizes, owner)
	}
}

// overflow removes and yields the families that must go.
func (l *idleList) overflow(now time.Time) iter.Seq[*family] {
	return func(yield func(*family) bool) {
		for f := l.nextToGo(now); f != nil; f = l.nextToGo(now) {
			l.remove(f)
			if !yield(f) {
				return
			}
		}
	}
}

// nextToGo returns nil if all may stay. The newest is never too large, or a
// huge one would be read for every request.
func (l *idleList) nextToGo(now time.Time) *family {
	count := l.families.Len()
	if count == 0 {
		return nil
	}
	if f := l.displacedBy(l.families.Back().Value.(*family)); f != nil {
		return f
	}
	oldest := l.families.Front().Value.(*family)
	tooMany := count > l.maxFamilies
	tooLarge := l.size > l.maxSize && count > 1
	tooOld := now.Sub(oldest.residence.idleSince).Abs() >= l.life
	if tooMany || tooLarge || tooOld {
		return oldest
	}
	return nil
}

// displacedBy is the oldest family of the newest one's owner, if that owner has over its share
// of the list. So whoever cycles through large families evicts their own, and nobody else's.
func (l *idleList) displacedBy(newest *family) *family {
	owner := newest.summary.Owner
	held := l.ownerSizes[owner]
	if owner == "" || held == newest.summary.Size || fits(held, l.maxSize, bulkShare) {
		return nil
	}
	for e := l.families.Front(); e != nil; e = e.Next() {
		if f := e.Value.(*family); f.summary.Owner == owner {
			return f
		}
	}
	return nil
}
