package engine

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"

	"parlor/domain"
	"parlor/eventstore"
)

// Fold is a game that is read from the log, apart from the engine's live state.
// It holds no connection between calls, and is not safe for concurrent use.
type Fold struct {
	// Stream is as it was listed when the fold was made or last advanced.
	Stream eventstore.Stream
	// Parent is nil for a plain stream. It may be ahead of Game until that has caught up.
	Parent domain.State
	// Game has taken in every fact that Advance has yielded.
	Game domain.Aggregate

	catalog *Catalog
	log     *eventstore.Reader
	kind    domain.Kind
	seen    versions // by Game
	// parentVersion is that of the last event that Parent has taken in.
	parentVersion int64
}

// Fold is Begin with the parent read to the end, for a reader who looks at the game before that has caught up.
func (c *Catalog) Fold(ctx context.Context, log *eventstore.Reader, id string) (*Fold, error) {
	f, err := c.Begin(ctx, log, id)
	if err != nil {
		return nil, err
	}
	if err := f.readParent(ctx, math.MaxInt64); err != nil {
		return nil, err
	}
	return f, nil
}

// Begin returns a child or a plain stream before its first event, with its parent as it was
// then. Any other id, a parent's too, is eventstore.ErrNotFound.
func (c *Catalog) Begin(ctx context.Context, log *eventstore.Reader, id string) (*Fold, error) {
	info, err := log.Stream(ctx, id)
	if err != nil {
		return nil, err
	}
	if info.IsParent {
		return nil, eventstore.ErrNotFound
	}
	kind, err := c.Kind(info)
	if err != nil {
		return nil, err
	}
	f := &Fold{
		Stream:  info,
		catalog: c,
		log:     log,
		kind:    kind,
		seen:    versions{parent: info.ParentVersion},
	}
	if kind.Parent != nil {
		f.Parent = kind.Parent.New(info.Parent)
	}
	if err := f.readParent(ctx, info.ParentVersion); err != nil {
		return nil, err
	}
	f.Game = f.Blank()
	return f, nil
}

// Switch starts over with another child of the same parent, which is not read again.
// Any other id is eventstore.ErrNotFound.
func (f *Fold) Switch(ctx context.Context, id string) error {
	info, err := f.log.Stream(ctx, id)
	if err != nil {
		return err
	}
	if info.Parent == "" || info.Parent != f.Stream.Parent {
		return eventstore.ErrNotFound
	}
	f.Stream = info
	f.seen = versions{parent: info.ParentVersion}
	if err := f.readParent(ctx, info.ParentVersion); err != nil {
		return err
	}
	f.Game = f.Blank()
	return nil
}

// Blank returns another game before its first event, on the same Parent.
func (f *Fold) Blank() domain.Aggregate {
	if f.Parent == nil {
		return f.kind.New(f.Stream.ID)
	}
	return f.kind.NewChild(f.Parent, f.Stream.ID)
}

// Advance applies to Game each fact that it has not seen, and to Parent those of its own, and
// yields it. A child's facts are its own and its parent's later ones, in the order of the
// log. The caller may stop early, and call again. An error is the last thing yielded.
func (f *Fold) Advance(ctx context.Context) iter.Seq2[Fact, error] {
	return func(yield func(Fact, error) bool) {
		for fact, err := range f.Unseen(ctx) {
			if err == nil {
				f.apply(fact)
			}
			if !yield(fact, err) {
				return
			}
		}
	}
}

// Unseen yields the facts that Advance would, and applies none.
func (f *Fold) Unseen(ctx context.Context) iter.Seq2[Fact, error] {
	return func(yield func(Fact, error) bool) {
		cut, err := f.newCut(ctx)
		if err != nil {
			yield(Fact{}, err)
			return
		}
		facts := f.catalog.merge(ctx, f.log, f.Stream, f.seen, cut)
		facts(yield)
	}
}

// CatchUp is Advance for a caller that wants only the state at the end.
func (f *Fold) CatchUp(ctx context.Context) error {
	for _, err := range f.Advance(ctx) {
		if err != nil {
			return err
		}
	}
	return nil
}

// Skim is CatchUp without the events that a digest covers.
func (f *Fold) Skim(ctx context.Context) error {
	cut, err := f.newCut(ctx)
	if err != nil {
		return err
	}
	for fact, err := range f.catalog.skim(ctx, f.log, f.Stream, f.seen, cut) {
		if err != nil {
			return err
		}
		f.apply(fact)
	}
	return nil
}

func (f *Fold) apply(fact Fact) {
	if fact.Stream == f.Stream.ID {
		f.seen.own = fact.Version
	} else {
		f.seen.parent = fact.Version
		f.applyToParent(fact)
	}
	f.Game.Apply(fact.Event, fact.At)
}

func (f *Fold) applyToParent(fact Fact) {
	if fact.Version > f.parentVersion {
		f.Parent.Apply(fact.Event, fact.At)
		f.parentVersion = fact.Version
	}
}

// newCut lists the stream anew, and returns the position up to which its family can be read now.
func (f *Fold) newCut(ctx context.Context) (int64, error) {
	info, err := f.log.Stream(ctx, f.Stream.ID)
	if err != nil {
		return 0, err
	}
	f.Stream = info
	return f.log.Cut(ctx, info.Family())
}

// readParent brings Parent up to a version, or to its end.
func (f *Fold) readParent(ctx context.Context, through int64) error {
	if f.Parent == nil || f.parentVersion >= through {
		return nil
	}
	parent := eventstore.Stream{ID: f.Stream.Parent, Kind: f.kind.Parent.Name}
	for fact, err := range f.catalog.Facts(ctx, f.log, parent, f.parentVersion+1) {
		if err != nil {
			return err
		}
		f.applyToParent(fact)
		if fact.Version == through {
			break
		}
	}
	return nil
}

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
		facts := c.interleave(ctx, c.newSource(log, s.ID, s.Kind, from-1, cut))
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
	return c.withParent(ctx, log, s, c.newSource(log, s.ID, s.Kind, seen.own, cut), seen, cut)
}

// skim is merge for a reader of the final state, who gets a domain.Skipped for each run that a digest covers.
func (c *Catalog) skim(ctx context.Context, log *eventstore.Reader, s eventstore.Stream, seen versions, cut int64) iter.Seq2[Fact, error] {
	return func(yield func(Fact, error) bool) {
		runs, err := c.coveredRuns(ctx, log, s, cut)
		if err != nil {
			yield(Fact{}, err)
			return
		}
		own := c.newSource(log, s.ID, s.Kind, seen.own, cut)
		for _, run := range runs {
			if run.First > seen.own {
				own.skipped = append(own.skipped, eventstore.Span{First: run.First, Last: run.First + run.Count - 1})
			}
		}
		own.cursor.Skip(own.skipped)
		facts := c.withParent(ctx, log, s, own, seen, cut)
		facts(yield)
	}
}

func (c *Catalog) coveredRuns(ctx context.Context, log *eventstore.Reader, s eventstore.Stream, cut int64) ([]domain.Run, error) {
	if s.Ending == "" || c.digests[s.Kind] == "" {
		return nil, nil
	}
	rec, err := log.Closing(ctx, s, c.digests[s.Kind], cut)
	if errors.Is(err, eventstore.ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	event, err := c.Decode(s.Kind, rec)
	if err != nil {
		return nil, err
	}
	return event.(domain.Digest).Covers(), nil
}

func (c *Catalog) withParent(ctx context.Context, log *eventstore.Reader, s eventstore.Stream, own *source, seen versions, cut int64) iter.Seq2[Fact, error] {
	if s.Parent == "" {
		return c.interleave(ctx, own)
	}
	return c.interleave(ctx, own, c.newSource(log, s.Parent, c.kinds[s.Kind].Parent.Name, seen.parent, cut))
}

// source is one stream that is being read.
type source struct {
	cursor *eventstore.Cursor
	kind   string
	seen   int64
	// skipped are the spans that the cursor passes over, and that are still to come.
	skipped []eventstore.Span
}

func (c *Catalog) newSource(log *eventstore.Reader, id, kind string, seen, cut int64) *source {
	cursor := log.Cursor(id, seen, cut)
	cursor.Textless(c.types[kind].textless)
	return &source{cursor: cursor, kind: kind, seen: seen}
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
	var skipped *domain.Skipped
	if len(from.skipped) > 0 && from.skipped[0].First == from.seen {
		skipped = &domain.Skipped{Count: from.skipped[0].Last - from.seen + 1}
		from.seen = from.skipped[0].Last
		from.skipped = from.skipped[1:]
	}
	if next.Version != from.seen {
		return Fact{}, fmt.Errorf("stream %s %w: version %d is missing before event %d; run parlor verify, and restore a backup",
			next.Stream, eventstore.ErrDamaged, from.seen, next.Position)
	}
	if skipped != nil {
		return Fact{Record: *next, Event: skipped}, nil
	}
	event, err := c.Decode(from.kind, *next)
	if err != nil {
		return Fact{}, err
	}
	return Fact{Record: *next, Event: event}, nil
}
