package engine

import (
	"sync/atomic"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// stream is a child or a plain stream in memory. Its family's lock guards it.
type stream struct {
	info    eventstore.Stream
	kind    domain.Kind
	types   eventTypes
	version int64
	game    domain.Aggregate
	child   domain.Child // the same game, or nil for a plain stream
	// published is its viewVersion as of the last commit.
	published int64

	// These decide when an earlier child is evicted, and need no lock.
	pins   atomic.Int64 // how many leases need it
	usedAt atomic.Int64 // Unix milliseconds
}

func (c *Catalog) newStream(kind domain.Kind, info eventstore.Stream) *stream {
	return &stream{info: info, kind: kind, types: c.types[kind.Name]}
}

// reset gives the stream its state before any event. The parent is nil for a plain stream.
func (s *stream) reset(p *parent) {
	if p == nil {
		s.game = s.kind.New(s.info.ID)
		return
	}
	s.child = s.kind.NewChild(p.state, s.info.ID)
	s.game = s.child
}

// viewVersion changes whenever the game's views may have.
func (s *stream) viewVersion() int64 {
	if s.child != nil {
		return s.child.Version()
	}
	return s.version
}

func (s *stream) touch(now time.Time) { s.usedAt.Store(now.UnixMilli()) }

// idleFor reports whether an earlier child has had no user for so long.
func (s *stream) idleFor(d time.Duration, now time.Time) bool {
	return s.pins.Load() == 0 && now.Sub(time.UnixMilli(s.usedAt.Load())).Abs() >= d
}

// parent is a parent stream in memory. Its family's lock guards it.
type parent struct {
	info    eventstore.Stream
	types   eventTypes
	version int64
	state   domain.State
}

func (c *Catalog) newParent(kind domain.ParentKind, info eventstore.Stream) *parent {
	return &parent{info: info, types: c.types[kind.Name], state: kind.New(info.ID)}
}
