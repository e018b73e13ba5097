package verify

import (
	"context"
	"errors"

	"parlor/domain"
	"parlor/eventstore"
)

// stream is one stream, audited so far.
type stream struct {
	*checker
	listed eventstore.Stream
	cursor *eventstore.Cursor
	state  domain.State
	game   domain.Aggregate // the same state, or nil for a parent
	// row is what the table of streams should say.
	row eventstore.Stream
	// These events are kept so that a finding can point at the one at fault.
	opening  eventstore.Record
	last     eventstore.Record
	ending   eventstore.Record
	handover eventstore.Record
	// claims has, for each alias, the event that claimed it.
	claims map[string]eventstore.Record
}

func (c *checker) newStream(listed eventstore.Stream, cut int64) *stream {
	return &stream{
		checker: c,
		listed:  listed,
		cursor:  c.log.Cursor(listed.ID, 0, cut),
		row:     eventstore.Stream{Base: 1},
		claims:  map[string]eventstore.Record{},
	}
}

func (s *stream) setGame(game domain.Aggregate) {
	s.state = game
	s.game = game
}

// read moves past the event that the cursor is at, and decodes it.
func (s *stream) read(rec eventstore.Record) (domain.Event, error) {
	s.cursor.Next()
	switch {
	case rec.Version != s.last.Version+1:
		return nil, finding(rec, "version %d is missing before it", s.last.Version+1)
	case rec.Position < s.last.Position:
		return nil, finding(rec, "it lies before version %d", s.last.Version)
	}
	return s.decode(s.listed.Kind, rec)
}

func (c *checker) decode(kind string, rec eventstore.Record) (domain.Event, error) {
	event, err := c.catalog.Decode(kind, rec)
	if err != nil {
		return nil, finding(rec, "%v", errors.Unwrap(err))
	}
	return event, nil
}

// step audits and applies a game's own event, which the cursor is at.
func (s *stream) step(rec eventstore.Record) error {
	event, err := s.read(rec)
	if err != nil {
		return err
	}
	if err := s.audit(event, rec); err != nil {
		return err
	}
	return s.applyOwn(event, rec)
}

func (s *stream) audit(event domain.Event, rec eventstore.Record) error {
	return guard(rec, func() error { return s.state.Audit(event, rec.At) })
}

// apply folds in any event. One that may end the game is checked against the table of streams.
func (s *stream) apply(event domain.Event, rec eventstore.Record, mayEnd bool) error {
	return guard(rec, func() error {
		s.state.Apply(event, rec.At)
		if mayEnd && s.game.Ending() != s.row.Ending {
			s.ending = rec
			s.row.Ending = s.game.Ending()
			s.row.EndedAt = rec.At
		}
		if s.handover.Position == 0 && s.successor() != "" {
			s.handover = rec
		}
		return nil
	})
}

func (s *stream) applyOwn(event domain.Event, rec eventstore.Record) error {
	// The record is kept only to point at, and its data may be large.
	rec.Data = nil
	rec.Texts = nil
	if err := s.apply(event, rec, s.game != nil); err != nil {
		return err
	}
	s.report.Events++
	s.last = rec
	if rec.Version == 1 {
		s.opening = rec
	}
	if _, ok := event.(domain.Restatement); ok && s.game != nil {
		s.row.Base = rec.Version
	}
	if aliased, ok := event.(domain.Aliased); ok {
		for _, alias := range aliased.Aliases() {
			s.claims[alias] = rec
		}
	}
	return nil
}

// compareTables checks a stream that has taken in its last event.
func (s *stream) compareTables(ctx context.Context, cut int64) error {
	listed := s.listed
	switch {
	case s.last.Version == 0:
		return noEvents(listed)
	case !listed.OpenedAt.Equal(s.opening.At):
		return finding(s.opening, "the table of streams has another opening time")
	case listed.ParentVersion != s.row.ParentVersion:
		return finding(s.opening, "it follows version %d of its parent, but the table of streams has %d", s.row.ParentVersion, listed.ParentVersion)
	case s.row.Ending == "" && listed.Ending != "":
		return finding(s.last, "the table of streams has its stream as %s, but no event ends it", listed.Ending)
	case listed.Ending != s.row.Ending || !listed.EndedAt.Equal(s.row.EndedAt):
		return s.blame(finding(s.ending, "it leaves its stream %s, but the table of streams has another ending or time", s.row.Ending))
	case listed.Base != s.row.Base:
		return finding(s.last, "the table of streams loads its stream from version %d, not %d", listed.Base, s.row.Base)
	}
	return s.compareAliases(ctx, cut)
}

// blame makes a finding this stream's, though it may point at an event of the parent.
func (s *stream) blame(err error) error {
	f, ok := errors.AsType[*Finding](err)
	if ok && f.Stream != s.listed.ID {
		f.Parent = f.Stream
		f.Stream = s.listed.ID
	}
	return err
}

func (s *stream) checkPlain(ctx context.Context, cut int64) error {
	kind, err := s.catalog.Kind(s.listed)
	if err != nil {
		return rowFinding(s.listed.ID, "%v", err)
	}
	s.setGame(kind.New(s.listed.ID))
	for {
		rec, err := s.cursor.Peek(ctx)
		if err != nil {
			return err
		}
		if rec == nil {
			break
		}
		if err := s.step(*rec); err != nil {
			return err
		}
	}
	if err := s.compareTables(ctx, cut); err != nil {
		return err
	}
	return s.checkPlainSuccessor(ctx)
}

func (s *stream) unreported() []domain.Event {
	if reporter, ok := s.state.(domain.Reporter); ok {
		return reporter.Report()
	}
	return nil
}
