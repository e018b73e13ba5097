package http

import (
	"context"
	"runtime"
	"sync"

	"parlor/domain"
)

// Limits on the work of hashing passwords. Those in hand are running or waiting.
const (
	maxHashesAtOnce     = 4
	maxHashesPerAddress = 1000
	maxHashesInHand     = 2000
)

// hashGate bounds the memory and the cores that hashing takes from the games.
// Addresses take turns, so that a flood from one does not keep the others out.
type hashGate struct {
	running chan struct{}

	mu     sync.Mutex
	inHand int
	lanes  map[string]*hashLane
}

// hashLane is one address's queue. Only its front queues with the others.
type hashLane struct {
	front  chan struct{}
	inHand int
}

func newHashGate() *hashGate {
	atOnce := min(maxHashesAtOnce, max(1, runtime.GOMAXPROCS(0)/2))
	return &hashGate{running: make(chan struct{}, atOnce), lanes: map[string]*hashLane{}}
}

var errHashQueueFull = domain.Refuse(domain.Unavailable, "many people are logging in just now; try again in a moment")

// do runs work in its turn.
func (g *hashGate) do(ctx context.Context, address string, work func() error) error {
	lane := g.join(address)
	if lane == nil {
		return errHashQueueFull
	}
	defer g.leave(address, lane)
	for _, places := range []chan struct{}{lane.front, g.running} {
		select {
		case places <- struct{}{}:
			defer func() { <-places }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return work()
}

// join returns nil if there is no room.
func (g *hashGate) join(address string) *hashLane {
	g.mu.Lock()
	defer g.mu.Unlock()
	lane := g.lanes[address]
	if lane == nil {
		lane = &hashLane{front: make(chan struct{}, cap(g.running))}
	}
	if g.inHand >= maxHashesInHand || lane.inHand >= maxHashesPerAddress {
		return nil
	}
	g.lanes[address] = lane
	g.inHand++
	lane.inHand++
	return lane
}

func (g *hashGate) leave(address string, lane *hashLane) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.inHand--
	if lane.inHand--; lane.inHand == 0 {
		delete(g.lanes, address)
	}
}
