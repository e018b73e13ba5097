package engine

import (
	"time"

	"parlor/eventstore"
)

// cost is what families take of the server.
type cost struct {
	// places counts the open families.
	places int64
	// memory is the size of those that stay in memory, and disk that of all.
	memory int64
	disk   int64
}

func (c cost) plus(other cost) cost {
	return cost{places: c.places + other.places, memory: c.memory + other.memory, disk: c.disk + other.disk}
}

func (c cost) negated() cost { return cost{places: -c.places, memory: -c.memory, disk: -c.disk} }

// account is a family's line in the ledger, as of its last commit.
type account struct {
	owner string
	cost  cost
	// pinned is set while it stays in memory.
	pinned bool
	// expires is when an ended family leaves the ledger.
	expires time.Time
}

func accountOf(summary eventstore.Summary) account {
	a := account{owner: summary.Owner, expires: summary.OwnerExpires}
	if !summary.Trusted {
		a.cost.disk = summary.Size
	}
	return a
}

// ledger sums the costs of the open families and of those that have just ended, for each
// owner and in all. Families without an owner count as one owner's. The lock of quotas guards it.
type ledger struct {
	families map[string]account
	owners   map[string]cost
	total    cost
}

func newLedger() ledger {
	return ledger{families: map[string]account{}, owners: map[string]cost{}}
}

func (l *ledger) charge(owner string, c cost) {
	l.total = l.total.plus(c)
	l.owners[owner] = l.owners[owner].plus(c)
	if l.owners[owner] == (cost{}) {
		delete(l.owners, owner)
	}
}

func (l *ledger) add(id string, a account) {
	l.families[id] = a
	l.charge(a.owner, a.cost)
}

// remove returns the account that a family had, or the zero value.
func (l *ledger) remove(id string) account {
	a := l.families[id]
	delete(l.families, id)
	l.charge(a.owner, a.cost.negated())
	return a
}

func (l *ledger) removeExpired(now time.Time) {
	for id, a := range l.families {
		if isDue(a.expires, now) {
			l.remove(id)
		}
	}
}
