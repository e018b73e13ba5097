package account

import (
	"context"
	"runtime"
	"sync"

	"parlor/domain"
)

// Limits on the work of hashing passwords. Those in flight are running or waiting,
// and sign-ups are counted apart from members.
const (
	maxHashesAtOnce     = 4
	maxHashesPerAddress = 1000
	maxHashesInFlight   = 2000
)

// hashQueue bounds the memory and the cores that hashing takes from the games.
// Addresses take turns, so that a flood from one does not keep the others out.
type hashQueue struct {
	running chan struct{}

	mu        sync.Mutex
	inFlight  int
	addresses map[string]*addressQueue
}

// addressQueue is one address's queue. Only its front queues with the others.
type addressQueue struct {
	front    chan struct{}
	inFlight int
}

func newHashQueue() *hashQueue {
	atOnce := min(maxHashesAtOnce, max(1, runtime.GOMAXPROCS(0)/2))
	return &hashQueue{running: make(chan struct{}, atOnce), addresses: map[string]*addressQueue{}}
}

// sharingCores returns a queue with room of its own, which takes turns with this one for the same cores.
func (q *hashQueue) sharingCores() *hashQueue {
	return &hashQueue{running: q.running, addresses: map[string]*addressQueue{}}
}

var errHashQueueFull = domain.Refuse(domain.Unavailable, "refusal.loginsBusy")

// do runs work in its turn.
func (q *hashQueue) do(ctx context.Context, address string, work func() error) error {
	done, err := q.wait(ctx, address)
	if err != nil {
		return err
	}
	defer done()
	return work()
}

// wait returns when it is the caller's turn. Calling done ends the turn.
func (q *hashQueue) wait(ctx context.Context, address string) (done func(), err error) {
	own := q.join(address)
	if own == nil {
		return nil, errHashQueueFull
	}
	select {
	case own.front <- struct{}{}:
	case <-ctx.Done():
		q.leave(address, own)
		return nil, ctx.Err()
	}
	leave := func() {
		<-own.front
		q.leave(address, own)
	}
	select {
	case q.running <- struct{}{}:
	case <-ctx.Done():
		leave()
		return nil, ctx.Err()
	}
	return func() {
		<-q.running
		leave()
	}, nil
}

// join returns nil if there is no room.
func (q *hashQueue) join(address string) *addressQueue {
	q.mu.Lock()
	defer q.mu.Unlock()
	own := q.addresses[address]
	if own == nil {
		own = &addressQueue{front: make(chan struct{}, cap(q.running))}
	}
	if q.inFlight >= maxHashesInFlight || own.inFlight >= maxHashesPerAddress {
		return nil
	}
	q.addresses[address] = own
	q.inFlight++
	own.inFlight++
	return own
}

func (q *hashQueue) leave(address string, own *addressQueue) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.inFlight--
	own.inFlight--
	if own.inFlight == 0 {
		delete(q.addresses, address)
	}
}
