package verify

import (
	"context"
	"errors"
	"fmt"

	"parlor/domain"
	"parlor/eventstore"
)

// fold is one stream, audited so far.
type fold struct {
	*checker
	game domain.Game
	// row is what the table of streams should say.
	row eventstore.Stream
	// These events are kept so that a finding can point at the one at fault.
	opening, last, ending, handover eventstore.Record
	// claims has, for each alias, the event that claimed it.
	claims map[string]eventstore.Record
	// next is the id of the successor, if there is one.
	next string
}

func (c *checker) stream(ctx context.Context, listed eventstore.Stream) error {
	game, err := c.catalog.New(listed)
	if err != nil {
		return &Finding{Problem: err.Error()}
	}
	f := &fold{checker: c, game: game, claims: map[string]eventstore.Record{}, row: eventstore.Stream{ID: listed.ID, Kind: listed.Kind, Base: 1}}
	if err := f.extend(ctx); err != nil {
		return err
	}
	if f.last.Version == 0 {
		return &Finding{Problem: fmt.Sprintf("stream %s is listed, but has no events", listed.ID)}
	}
	// A running server may have moved the tables on since the events were read.
	// They disagree only if no further event has come.
	for {
		mismatch, version := f.compareTables(ctx), f.last.Version
		if mismatch == nil {
			return f.checkSuccessor(ctx)
		}
		if err := f.extend(ctx); err != nil {
			return err
		}
		if f.last.Version == version {
			return mismatch
		}
	}
}

func (f *fold) extend(ctx context.Context) error {
	for rec, err := range f.log.Events(ctx, f.row.ID, f.last.Version+1) {
		if err != nil {
			return err
		}
		switch {
		case rec.Version != f.last.Version+1:
			return finding(rec, "version %d is missing before it", f.last.Version+1)
		case rec.Position < f.last.Position:
			return finding(rec, "it lies before version %d", f.last.Version)
		}
		event, err := f.decode(f.row.Kind, rec)
		if err != nil {
			return err
		}
		if err := guard(rec, func() error { return f.apply(event, rec) }); err != nil {
			return err
		}
		f.report.Events++
	}
	return nil
}

func (c *checker) decode(kind string, rec eventstore.Record) (domain.Event, error) {
	event, err := c.catalog.Decode(kind, rec)
	if err != nil {
		return nil, finding(rec, "%v", errors.Unwrap(err))
	}
	return event, nil
}

// guard turns a game's objection into a finding. Games trust their events, so
// a forged one can also make them panic.
func guard(rec eventstore.Record, audit func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = finding(rec, "the game cannot take it in (%v)", cause)
		}
	}()
	if err := audit(); err != nil {
		return finding(rec, "%v", err)
	}
	return nil
}

func (f *fold) apply(event domain.Event, rec eventstore.Record) error {
	if err := f.game.Audit(event, rec.At); err != nil {
		return err
	}
	f.game.Apply(event, rec.At)
	rec.Data, rec.Texts = nil, nil
	if f.last = rec; rec.Version == 1 {
		f.opening, f.row.OpenedAt = rec, rec.At
	}
	if ending := f.game.Ending(); ending != f.row.Ending {
		f.ending, f.row.Ending, f.row.EndedAt = rec, ending, rec.At
	}
	if _, ok := event.(domain.Restatement); ok {
		f.row.Base = rec.Version
	}
	if aliased, ok := event.(domain.Aliased); ok {
		for _, alias := range aliased.Aliases() {
			f.claims[alias] = rec
		}
	}
	if handover, ok := event.(domain.Handover); ok {
		f.handover, f.next = rec, handover.SuccessorID()
	}
	return nil
}

func (f *fold) compareTables(ctx context.Context) error {
	row, err := f.log.Stream(ctx, f.row.ID)
	switch {
	case err != nil:
		return err
	case !row.OpenedAt.Equal(f.row.OpenedAt):
		return finding(f.opening, "the table of streams has another opening time")
	case f.row.Ending == "" && row.Ending != "":
		return finding(f.last, "the table of streams has its stream as %s, but no event ends it", row.Ending)
	case row.Ending != f.row.Ending || !row.EndedAt.Equal(f.row.EndedAt):
		return finding(f.ending, "it leaves its stream %s, but the table of streams has another ending or time", f.row.Ending)
	case row.Base != f.row.Base:
		return finding(f.last, "the table of streams loads its stream from version %d, not %d", row.Base, f.row.Base)
	}
	return f.compareAliases(ctx)
}
