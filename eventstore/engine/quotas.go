package engine

import (
	"sync"
	"time"

	"parlor/eventstore"
)

// Bounds limit what the commands of children add to the log, in bytes. They neither
// count nor refuse what a game exempts, what a deadline leads to, a trusted family
// or the operator's commands. Zero is no bound.
type Bounds struct {
	// Room bounds a parent together with all its children.
	Room int64
	// Open bounds all open families together, and so the memory that they can take.
	Open int64
	// Daily bounds what all families add in a day. What was added is forgotten evenly over a day, and a start resets it.
	Daily int64
}

// Usage is how near the server is to its Bounds.
type Usage struct {
	Open  int64
	Daily int64
	// Refused counts the commands that a bound has refused since the start.
	Refused int64
}

// smallFamily is the size up to which a family may use the last quarter of the
// server's bounds, so that a few huge lobbies do not shut every party out.
const smallFamily = 1 << 20

// quotas is what jobs that run at once must agree on: how many families are open, how many
// bytes they add, and who gets an alias. It includes what jobs have decided and not yet
// committed, so that two of them cannot both take the last place. Any goroutine may use it.
type quotas struct {
	bounds  Bounds
	maxOpen int

	mu sync.Mutex
	// open has each open family's part of openBytes, as of its last commit.
	open map[string]int64
	// opening counts the places that are reserved for families that jobs are opening.
	opening int
	// aliases has the stream that each uncommitted alias is reserved for.
	aliases    map[string]string
	openBytes  int64 // against Bounds.Open
	dailyBytes int64 // against Bounds.Daily, as of decayedAt
	decayedAt  time.Time
	refused    int64
}

// demand is what one decision needs of the quotas.
type demand struct {
	family string
	// familySize is the family's size before the decision, and bytes what that adds against the bounds.
	familySize int64
	bytes      int64
	// needsPlace is set if the decision makes one more family open.
	needsPlace bool
	aliases    []eventstore.Alias
	// stream is the one that decided. Its aliases may pass to its successor.
	stream string
}

// reservation is what one job has been granted, until its commit succeeds or fails.
type reservation struct {
	places  int
	bytes   int64
	aliases []string
}

// ownerLookup returns the stream that has an alias in the log, or "".
type ownerLookup func(alias string) (string, error)

func newQuotas(bounds Bounds, maxOpen int) *quotas {
	return &quotas{
		bounds:  bounds,
		maxOpen: maxOpen,
		open:    map[string]int64{},
		aliases: map[string]string{},
	}
}

// reserve grants all of a demand and adds it to a reservation, or refuses all of it.
func (q *quotas) reserve(r *reservation, d demand, now time.Time, ownerInLog ownerLookup) error {
	if !d.needsPlace && d.bytes == 0 && len(d.aliases) == 0 {
		return nil // Most moves need nothing, and so take no lock.
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	if d.needsPlace && len(q.open)+q.opening >= q.maxOpen {
		return errTooManyOpen
	}
	if err := q.checkAliases(d, ownerInLog); err != nil {
		return err
	}
	if d.bytes > 0 {
		q.decay(now)
		if err := q.checkBounds(d); err != nil {
			q.refused++
			return err
		}
		q.openBytes += d.bytes
		q.dailyBytes += d.bytes
		r.bytes += d.bytes
	}
	if d.needsPlace {
		q.opening++
		r.places++
	}
	for _, alias := range d.aliases {
		q.aliases[alias.Name] = alias.Stream
		r.aliases = append(r.aliases, alias.Name)
	}
	return nil
}

// checkAliases refuses an alias that belongs to neither the claimant nor the stream that decided.
// The log is asked under the lock, or another job could commit and release the alias in between.
func (q *quotas) checkAliases(d demand, ownerInLog ownerLookup) error {
	for _, alias := range d.aliases {
		owner := q.aliases[alias.Name]
		if owner == "" {
			var err error
			owner, err = ownerInLog(alias.Name)
			if err != nil {
				return err
			}
		}
		if owner != "" && owner != alias.Stream && owner != d.stream {
			return ErrAliasTaken
		}
	}
	return nil
}

func (q *quotas) checkBounds(d demand) error {
	grown := d.familySize + d.bytes
	openBytes := q.openBytes + d.bytes
	if _, isOpen := q.open[d.family]; d.needsPlace && !isOpen {
		openBytes += d.familySize // An ended family that opens again brings all its bytes back.
	}
	switch {
	case q.bounds.Room > 0 && grown > q.bounds.Room:
		return errRoomFull
	case exceeds(openBytes, q.bounds.Open, grown):
		return errServerFull
	case exceeds(q.dailyBytes+d.bytes, q.bounds.Daily, grown):
		return errDayFull
	}
	return nil
}

// exceeds reports whether a total is over one of the server's bounds, for a family of some size.
func exceeds(total, bound, familySize int64) bool {
	if familySize > smallFamily {
		bound -= bound / 4
	}
	return bound > 0 && total > bound
}

// decay takes off dailyBytes the share of Bounds.Daily for the time that has passed.
func (q *quotas) decay(now time.Time) {
	const day = 24 * time.Hour
	passed := now.Sub(q.decayedAt)
	if passed.Abs() < time.Minute {
		return // The share of a moment would round to nothing, and be lost.
	}
	share := float64(min(max(passed, 0), day)) / float64(day)
	q.dailyBytes = max(0, q.dailyBytes-int64(share*float64(q.bounds.Daily)))
	q.decayedAt = now
}

// release ends a reservation. If its job was committed, setOpen must have counted the result already.
func (q *quotas) release(r reservation, committed bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, alias := range r.aliases {
		delete(q.aliases, alias)
	}
	q.opening -= r.places
	q.openBytes -= r.bytes
	if !committed {
		q.dailyBytes = max(0, q.dailyBytes-r.bytes)
	}
}

// setOpen counts a family among the open ones, at its committed size.
func (q *quotas) setOpen(id string, summary eventstore.Summary) {
	size := summary.Size
	if summary.Trusted {
		size = 0
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.openBytes += size - q.open[id]
	q.open[id] = size
}

func (q *quotas) setEnded(id string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.openBytes -= q.open[id]
	delete(q.open, id)
}

func (q *quotas) usage(now time.Time) Usage {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.decay(now)
	return Usage{Open: q.openBytes, Daily: q.dailyBytes, Refused: q.refused}
}
