package engine

import (
	"context"
	"fmt"
	"iter"

	"parlor/domain"
	"parlor/eventstore"
)

// Fact is a stored event, decoded.
type Fact struct {
	eventstore.Record
	Event domain.Event
}

// Facts yields one stream's own events in order, starting at a version. The stream may be
// a parent. A missing version is an error, and an error is the last thing yielded.
func (c *Catalog) Facts(ctx context.Context, log *eventstore.Reader, s eventstore.Stream, from int64) iter.Seq2[Fact, error] {
	return func(yield func(Fact, error) bool) {
		cut, err := log.Cut(ctx, s.Family())
		if err != nil {
			yield(Fact{}, err)
			return
		}
		facts := c.interleave(ctx, newSource(log, s.ID, s.Kind, from-1, cut))
		facts(yield)
	}
}

// versions is how far a stream and its parent have been read.
type versions struct {
	own    int64
	parent int64
}

// merge yields the events of a stream and of its parent, if it has one, that lie after
// what has been seen and up to a cut, in the order of the log.
func (c *Catalog) merge(ctx context.Context, log *eventstore.Reader, s eventstore.Stream, seen versions, cut int64) iter.Seq2[Fact, error] {
	own := newSource(log, s.ID, s.Kind, seen.own, cut)
	if s.Parent == "" {
		return c.interleave(ctx, own)
	}
	return c.interleave(ctx, own, newSource(log, s.Parent, c.kinds[s.Kind].Parent.Name, seen.parent, cut))
}

// source is one stream that is being read.
type source struct {
	cursor *eventstore.Cursor
	kind   string
	seen   int64
}

func newSource(log *eventstore.Reader, id, kind string, seen, cut int64) *source {
	return &source{cursor: log.Cursor(id, seen, cut), kind: kind, seen: seen}
}

func (c *Catalog) interleave(ctx context.Context, sources ...*source) iter.Seq2[Fact, error] {
	return func(yield func(Fact, error) bool) {
		for {
			fact, err := c.nextFact(ctx, sources)
			if err != nil {
				yield(Fact{}, err)
				return
			}
			if fact.Event == nil || !yield(fact, nil) {
				return
			}
		}
	}
}

// nextFact takes the earliest event of any source. At the end it has no Event.
func (c *Catalog) nextFact(ctx context.Context, sources []*source) (Fact, error) {
	var from *source
	var next *eventstore.Record
	for _, s := range sources {
		rec, err := s.cursor.Peek(ctx)
		if err != nil {
			return Fact{}, err
		}
		if rec != nil && (next == nil || rec.Position < next.Position) {
			from = s
			next = rec
		}
	}
	if next == nil {
		return Fact{}, nil
	}
	from.cursor.Next()
	from.seen++
	if next.Version != from.seen {
		return Fact{}, fmt.Errorf("stream %s %w: version %d is missing before event %d", next.Stream, eventstore.ErrDamaged, from.seen, next.Position)
	}
	event, err := c.Decode(from.kind, *next)
	if err != nil {
		return Fact{}, err
	}
	return Fact{Record: *next, Event: event}, nil
}
