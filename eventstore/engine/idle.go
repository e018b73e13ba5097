package engine

import (
	"container/list"
	"time"
)

// idleList has families that nothing retains, oldest first. The lock of residency guards it.
type idleList struct {
	maxFamilies int
	maxSize     int64
	life        time.Duration

	families list.List
	size     int64
}

func (l *idleList) add(f *family, now time.Time) {
	f.residence.idleIn = l
	f.residence.idleEntry = l.families.PushBack(f)
	f.residence.idleSince = now
	l.size += f.summary.Size
}

func (l *idleList) remove(f *family) {
	l.families.Remove(f.residence.idleEntry)
	l.size -= f.summary.Size
	f.residence.idleIn = nil
	f.residence.idleEntry = nil
}

// overflows reports whether the oldest family must go.
func (l *idleList) overflows(now time.Time) bool {
	count := l.families.Len()
	if count == 0 {
		return false
	}
	tooMany := count > l.maxFamilies
	// One family may stay whatever its size, or a huge one would be read for every request.
	tooLarge := l.size > l.maxSize && count > 1
	tooOld := now.Sub(l.oldest().residence.idleSince).Abs() >= l.life
	return tooMany || tooLarge || tooOld
}

func (l *idleList) oldest() *family { return l.families.Front().Value.(*family) }

func (l *idleList) popOldest() *family {
	f := l.oldest()
	l.remove(f)
	return f
}
