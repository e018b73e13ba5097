package engine

import (
	"sync"
	"time"

	"parlor/eventstore"
)

// Bounds limit what the commands of children add to the log, in bytes. They neither
// count nor refuse what a game exempts, what a deadline leads to, a trusted family
// or the operator's commands. Zero is no bound.
//
// A family's owner is the address that opened it, and pays for all that anybody adds to it.
// An owner gets a share of Open, of Daily and of Config.MaxOpen.
type Bounds struct {
	// Room bounds a parent together with all its children.
	Room int64
	// Open bounds the open families that are in memory. Those being played come first,
	// and parked ones are cached in the rest. A family grows only if it could then be played.
	Open int64
	// Daily bounds what all families add in a day. What was added is forgotten evenly over a day, and
	// a start resets it. An owner's share of it covers its families until a day after they have ended.
	Daily int64
}

// Usage is how near the server is to its Bounds.
type Usage struct {
	Open  int64
	Daily int64
	// Refused counts the commands that a bound has refused since the start.
	Refused int64
}

// An owner's share is a part of what the others leave, so something is always left for a
// newcomer. Small decisions get more: whoever has imported all they can must still seat those guests.
const (
	bulkShare  = 0.5
	smallShare = 0.75
	// smallBytes is the most that a small decision adds.
	smallBytes = 16 << 10
	// leastPlaces are within any owner's share, so that a very low MaxOpen is still of use.
	leastPlaces = 3
)

const day = 24 * time.Hour

// quotas is what jobs that run at once must agree on: how many families are open, how many
// bytes they add, and who gets an alias. It includes what jobs have decided and not yet
// committed, so that two of them cannot both take the last place. Any goroutine may use it.
type quotas struct {
	bounds  Bounds
	maxOpen int64

	mu     sync.Mutex
	ledger ledger
	// aliases has the stream that each uncommitted alias is reserved for.
	aliases    map[string]string
	dailyBytes int64 // against Bounds.Daily, as of decayedAt
	decayedAt  time.Time
	refused    int64
}

// demand is what one decision needs of the quotas.
type demand struct {
	family string
	owner  string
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
	// costs are by owner.
	costs   map[string]cost
	bytes   int64
	aliases []string
}

// aliasLookup returns the stream that has an alias in the log, or "".
type aliasLookup func(alias string) (string, error)

func newQuotas(bounds Bounds, maxOpen int) *quotas {
	return &quotas{
		bounds:  bounds,
		maxOpen: int64(maxOpen),
		ledger:  newLedger(),
		aliases: map[string]string{},
	}
}

// reserve grants all of a demand and adds it to a reservation, or refuses all of it.
func (q *quotas) reserve(r *reservation, d demand, now time.Time, holderInLog aliasLookup) error {
	if !d.needsPlace && d.bytes == 0 && len(d.aliases) == 0 {
		return nil // Most moves need nothing, and so take no lock.
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.decay(now)
	if err := q.checkPlace(d); err != nil {
		return err
	}
	if err := q.checkAliases(d, holderInLog); err != nil {
		return err
	}
	needed := q.costOf(d, r)
	if err := q.checkBounds(d, needed); err != nil {
		q.refused++
		return err
	}
	q.ledger.charge(d.owner, needed)
	q.dailyBytes += d.bytes
	if r.costs == nil {
		r.costs = map[string]cost{}
	}
	r.costs[d.owner] = r.costs[d.owner].plus(needed)
	r.bytes += d.bytes
	for _, alias := range d.aliases {
		q.aliases[alias.Name] = alias.Stream
		r.aliases = append(r.aliases, alias.Name)
	}
	return nil
}

// costOf is what a demand adds to the ledger. A job's first bytes bring with them
// whatever of its family the ledger does not count yet.
func (q *quotas) costOf(d demand, r *reservation) cost {
	needed := cost{memory: d.bytes, disk: d.bytes}
	if d.needsPlace {
		needed.places = 1
	}
	if d.bytes > 0 && r.bytes == 0 {
		counted := q.ledger.families[d.family].cost
		needed.memory += d.familySize - counted.memory
		needed.disk += d.familySize - counted.disk
	}
	return needed
}

func (q *quotas) checkPlace(d demand) error {
	if !d.needsPlace {
		return nil
	}
	free := q.maxOpen - q.ledger.total.places
	held := q.ledger.owners[d.owner].places
	switch {
	case free <= 0:
		return errTooManyOpen
	case d.owner != "" && held >= leastPlaces && !fits(held+1, held+free, bulkShare):
		return errShareFull
	}
	return nil
}

// checkAliases refuses an alias that belongs to neither the claimant nor the stream that decided.
// The log is asked under the lock, or another job could commit and release the alias in between.
func (q *quotas) checkAliases(d demand, holderInLog aliasLookup) error {
	for _, alias := range d.aliases {
		holder := q.aliases[alias.Name]
		if holder == "" {
			var err error
			holder, err = holderInLog(alias.Name)
			if err != nil {
				return err
			}
		}
		if holder != "" && holder != alias.Stream && holder != d.stream {
			return ErrAliasTaken
		}
	}
	return nil
}

func (q *quotas) checkBounds(d demand, needed cost) error {
	share := smallShare
	if d.bytes > smallBytes {
		share = bulkShare
	}
	switch {
	case d.bytes == 0:
		return nil
	case exceeds(d.familySize+d.bytes, q.bounds.Room):
		return errRoomFull
	case exceeds(q.ledger.total.memory+needed.memory, q.bounds.Open):
		return errServerFull
	case exceeds(q.dailyBytes+d.bytes, q.bounds.Daily):
		return errDayFull
	case !q.fitsMemory(d.owner, needed.memory, share), !q.fitsDisk(d.owner, needed.disk, share):
		return errShareFull
	}
	return nil
}

func (q *quotas) fitsMemory(owner string, more int64, share float64) bool {
	held := q.ledger.owners[owner].memory
	others := q.ledger.total.memory - held
	return q.bounds.Open == 0 || fits(held+more, q.bounds.Open-others, share)
}

func (q *quotas) fitsDisk(owner string, more int64, share float64) bool {
	held := q.ledger.owners[owner].disk
	others := max(0, q.dailyBytes-held)
	return q.bounds.Daily == 0 || fits(held+more, q.bounds.Daily-others, share)
}

// fits reports whether an amount is within a share of what the other owners leave.
func fits(amount, left int64, share float64) bool { return float64(amount) <= share*float64(left) }

func exceeds(total, bound int64) bool { return bound > 0 && total > bound }

// decay takes off dailyBytes the part of Bounds.Daily for the time that has passed,
// and off the ledger what has expired.
func (q *quotas) decay(now time.Time) {
	passed := now.Sub(q.decayedAt)
	if passed.Abs() < time.Minute {
		return // The part for a moment would round to nothing, and be lost.
	}
	part := float64(min(max(passed, 0), day)) / float64(day)
	q.dailyBytes = max(0, q.dailyBytes-int64(part*float64(q.bounds.Daily)))
	q.decayedAt = now
	q.ledger.removeExpired(now)
}

// release ends a reservation. If its job was committed, setOpen or setEnded must have counted the result already.
func (q *quotas) release(r reservation, committed bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, alias := range r.aliases {
		delete(q.aliases, alias)
	}
	for owner, reserved := range r.costs {
		q.ledger.charge(owner, reserved.negated())
	}
	if !committed {
		q.dailyBytes = max(0, q.dailyBytes-r.bytes)
	}
}

// setOpen counts a family among the open ones, at its committed size, and reports whether it is
// to stay in memory. Nothing can refuse a start, so a family that begins to play beyond its
// owner's share is only cached, as a parked one is.
func (q *quotas) setOpen(id string, summary eventstore.Summary, reserved reservation) (pinned bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	before := q.ledger.remove(id)
	a := accountOf(summary)
	a.cost.places = 1
	if summary.ParkedUntil.IsZero() {
		// The ledger still has its job's reservation, which would otherwise count twice.
		more := a.cost.disk - reserved.costs[a.owner].memory
		a.pinned = before.pinned || a.cost.disk == 0 || q.fitsMemory(a.owner, more, smallShare)
	}
	if a.pinned {
		a.cost.memory = a.cost.disk
	}
	q.ledger.add(id, a)
	return a.pinned
}

// setEnded frees a family's place and memory. Its size counts for as long as it has an owner.
func (q *quotas) setEnded(id string, summary eventstore.Summary) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.ledger.remove(id)
	if q.bounds.Daily > 0 && !summary.OwnerExpires.IsZero() {
		q.ledger.add(id, accountOf(summary))
	}
}

// cacheSize is how much memory is left for the open families that are not pinned.
func (q *quotas) cacheSize() int64 {
	if q.bounds.Open == 0 {
		return defaultParkedSize
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.bounds.Open - q.ledger.total.memory
}

// usage leaves out the cached families, which residency counts.
func (q *quotas) usage(now time.Time) Usage {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.decay(now)
	return Usage{Open: q.ledger.total.memory, Daily: q.dailyBytes, Refused: q.refused}
}
