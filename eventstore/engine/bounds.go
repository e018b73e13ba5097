package engine

import (
	"sync"
	"time"

	"parlor/domain"
)

// Bounds limit what the commands of children add to the log, in bytes. They neither
// count nor refuse what a game exempts, what a deadline leads to, a trusted family
// or the operator's commands. Zero is no bound.
type Bounds struct {
	// Room bounds a parent together with all its children.
	Room int64
	// Open bounds all open families together, and so the memory that they can take.
	Open int64
	// Daily bounds what all families add in a day. It eases evenly, and a start resets it.
	Daily int64
}

// Usage is how near the server is to its Bounds.
type Usage struct {
	Open, Daily int64
	// Refused counts the commands that a bound has refused since the start.
	Refused int64
}

// smallFamily is the size up to which a family may use the last quarter of the
// server's bounds, so that a few huge lobbies do not shut every party out.
const smallFamily = 1 << 20

var (
	errRoomFull   = domain.Refuse(domain.Conflict, "refusal.roomQuota")
	errServerFull = domain.Refuse(domain.Unavailable, "refusal.seatQuota")
	errDayFull    = domain.Refuse(domain.Unavailable, "refusal.dailyQuota")
)

// ledger is what jobs that run at once must agree on. It includes what they
// have decided and not yet stored.
type ledger struct {
	ledgerMu sync.Mutex
	open     map[string]*family // only the loop changes it
	opening  int
	aliases  map[string]string // claimed, and not yet stored
	held     int64             // against Bounds.Open
	written  int64             // against Bounds.Daily, as of easedAt
	easedAt  time.Time
	refused  int64
}

// Usage reports what counts against the bounds.
func (e *Engine) Usage() Usage {
	e.ledgerMu.Lock()
	defer e.ledgerMu.Unlock()
	e.ease(e.Now())
	return Usage{Open: e.held, Daily: e.written, Refused: e.refused}
}

func (e *Engine) ease(now time.Time) {
	if passed := now.Sub(e.easedAt); passed.Abs() >= time.Minute {
		const day = 24 * time.Hour
		share := float64(min(max(passed, 0), day)) / float64(day)
		e.written = max(0, e.written-int64(share*float64(e.cfg.Bounds.Daily)))
		e.easedAt = now
	}
}

// checkBounds refuses to let a family grow by so many bytes. The caller holds ledgerMu.
func (e *Engine) checkBounds(f *family, size int64, reopens bool) error {
	grown := f.summary.Size + size
	past := func(used, bound int64) bool {
		if grown > smallFamily {
			bound -= bound / 4
		}
		return bound > 0 && used+size > bound
	}
	held := e.held
	if reopens {
		held += f.summary.Size
	}
	switch b := e.cfg.Bounds; {
	case b.Room > 0 && grown > b.Room:
		return errRoomFull
	case past(held, b.Open):
		return errServerFull
	case past(e.written, b.Daily):
		return errDayFull
	}
	return nil
}
