package engine

import (
	"sync/atomic"
	"time"
)

// clock is the time by which games are played. Any goroutine may use it.
type clock struct {
	source func() time.Time
	// isSystem is false for the clock of a test or a simulation. That one may jump or stand
	// still, so the time that really passes says nothing about it.
	isSystem  bool
	stoppedAt atomic.Pointer[time.Time]
}

// newClock uses the system's clock if source is nil.
func newClock(source func() time.Time) *clock {
	if source == nil {
		return &clock{source: time.Now, isSystem: true}
	}
	return &clock{source: source}
}

func (c *clock) now() time.Time {
	if stopped := c.stoppedAt.Load(); stopped != nil {
		return *stopped
	}
	return toLogPrecision(c.source())
}

func (c *clock) stop() { c.stoppedAt.Store(new(c.now())) }

func toLogPrecision(t time.Time) time.Time { return t.Truncate(time.Millisecond).UTC() }

// isDue reports whether a deadline has come. The zero time is no deadline.
func isDue(deadline, now time.Time) bool { return !deadline.IsZero() && !deadline.After(now) }
