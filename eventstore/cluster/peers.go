package cluster

import (
	"context"
	"sync"
	"sync/atomic"
)

// nobody is the place of a leader that is not known.
const nobody = -1

// peers is what this node has last heard of the others, by their places.
type peers struct {
	leader atomic.Int64

	mu   sync.Mutex
	list []peer
	// changed is closed and replaced at each piece of news.
	changed chan struct{}
}

type peer struct {
	// last is the latest greeting, which stays when the node goes away.
	last greeting
	up   bool
	// objection is set while the node answers and is refused.
	objection error
	// logged is the last objection that was logged.
	logged string
	// contact ends when the node stops answering.
	contact context.Context //nolint:containedctx // Connections to the node hang on it.
	cut     context.CancelFunc
}

func newPeers(addrs []string) *peers {
	p := &peers{list: make([]peer, len(addrs)), changed: make(chan struct{})}
	p.leader.Store(nobody)
	return p
}

func (p *peers) hear(place int, g greeting) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.list[place].last = g
	p.list[place].up = true
	p.list[place].objection = nil
	if g.Leading {
		p.leader.Store(int64(place))
	} else {
		p.leader.CompareAndSwap(int64(place), nobody)
	}
	p.announceLocked()
}

// lose notes that a node is away or refused, and breaks the connections to it.
func (p *peers) lose(place int, objection error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	lost := &p.list[place]
	lost.up = false
	lost.objection = objection
	if lost.cut != nil {
		lost.cut()
		lost.contact = nil
		lost.cut = nil
	}
	p.leader.CompareAndSwap(int64(place), nobody)
	p.announceLocked()
}

func (p *peers) announce() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.announceLocked()
}

func (p *peers) announceLocked() {
	close(p.changed)
	p.changed = make(chan struct{})
}

// news is closed when something more is heard.
func (p *peers) news() <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.changed
}

func (p *peers) contact(place int) context.Context {
	p.mu.Lock()
	defer p.mu.Unlock()
	to := &p.list[place]
	if to.contact == nil {
		to.contact, to.cut = context.WithCancel(context.Background())
	}
	return to.contact
}

func (p *peers) isNewObjection(place int, objection error) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	isNew := p.list[place].logged != objection.Error()
	p.list[place].logged = objection.Error()
	return isNew
}

func (p *peers) at(place int) peer {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.list[place]
}

// agreeing returns the greetings of the other nodes that answer and are not refused.
func (p *peers) agreeing() []greeting {
	p.mu.Lock()
	defer p.mu.Unlock()
	var greetings []greeting
	for _, other := range p.list {
		if other.up {
			greetings = append(greetings, other.last)
		}
	}
	return greetings
}

// Others lists the places of the other nodes.
func (n *Node) Others() []int {
	var places []int
	for place := range n.cfg.Peers {
		if place != n.place {
			places = append(places, place)
		}
	}
	return places
}
