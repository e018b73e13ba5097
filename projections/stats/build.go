package stats

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/undercover"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// batchEvents is how much of the log one transaction takes in. It bounds
// memory, and the work that a crash can lose.
const batchEvents = 10_000

var catalog = engine.NewCatalog(accounts.Kind, democracy.Kind, ducks.Kind, undercover.Kind)

// triggers are the types of event that change rows. A finished match and a
// closed day are read back from the log, so that nothing open is ever held,
// and SQLite skips all other events without their being decoded.
var triggers = map[string]func(*builder, *write, eventstore.Record){
	"MatchFinished":  (*builder).takeMatch,
	"TextsErased":    (*builder).takeErasure,
	"AccountCreated": (*builder).takeAccount,
	"ProfileSaved":   (*builder).takeAccount,
	"AccountDeleted": (*builder).takeAccount,
	"DayClosed":      (*builder).takeDay,
	"AccoladeEarned": (*builder).takeAftermath,
	"SeasonWon":      (*builder).takeAftermath,
	"SeasonOpened":   (*builder).takeAftermath,
}

// erasures are the triggers that wipe texts which earlier rows were made from.
var erasures = []string{"ProfileSaved", "AccountDeleted", "TextsErased"}

// builder carries a file on from its checkpoint. The rows depend on the log
// alone, and not on where the batches were cut.
type builder struct {
	*file
	log *eventstore.Reader
	at  Checkpoint
	// changedAt is the position of the last event that changed Democracy's rows.
	changedAt int64
	// zones holds the profiles' time zones, which are too telling for the file.
	// It is nil until needed.
	zones     map[string]string
	locations map[string]*time.Location
	// erased and unscrubbed are set while erased rows may linger in the file's
	// pages, and in its write-ahead log.
	erased, unscrubbed bool
}

func openBuilder(ctx context.Context, path string, log *eventstore.Reader) (*builder, error) {
	f, err := openFile(ctx, path)
	if err != nil {
		return nil, err
	}
	at, err := f.checkpointIn(ctx, log)
	if err != nil {
		return nil, errors.Join(err, f.db.Close())
	}
	// A crash may have come between an erasure and its scrubbing.
	return &builder{file: f, log: log, at: at, changedAt: at.Position, erased: at.Position > 0, locations: map[string]*time.Location{}}, nil
}

// advance takes in the log up to a position, and tells of each batch.
func (b *builder) advance(ctx context.Context, through int64, committed func()) error {
	for b.at.Position < through {
		if err := b.batch(ctx, min(through, b.at.Position+batchEvents)); err != nil {
			b.zones = nil // It may hold what was rolled back.
			return err
		}
		committed()
	}
	return nil
}

func (b *builder) batch(ctx context.Context, through int64) error {
	last, err := b.log.At(ctx, through)
	if err != nil {
		return err
	}
	w, err := begin(ctx, b.db)
	if err != nil {
		return err
	}
	b.take(w, b.at.Position, through, slices.Sorted(maps.Keys(triggers)))
	w.exec("UPDATE _checkpoint SET position = ?, event_id = ?", last.Position, last.ID)
	if err := w.commit(); err != nil {
		return err
	}
	b.at.Position, b.at.EventID = last.Position, last.ID
	return nil
}

func (b *builder) take(w *write, after, through int64, types []string) {
	// They are gathered first, so that one of the log's few connections is enough.
	var records []eventstore.Record
	for rec, err := range b.log.After(w.ctx, after, through, types...) {
		if w.fail(err) {
			return
		}
		records = append(records, rec)
	}
	for _, rec := range records {
		if !w.fail(w.ctx.Err()) {
			b.takeOne(w, rec)
		}
	}
}

// takeOne keeps a log that contradicts itself from stopping the server.
func (b *builder) takeOne(w *write, rec eventstore.Record) {
	defer func() {
		if fault := recover(); fault != nil {
			w.fail(fmt.Errorf("event %d (%s) does not follow from those before it: %v", rec.Position, rec.Type, fault))
		}
	}()
	triggers[rec.Type](b, w, rec)
}

// decode returns nil after a failure.
func (w *write) decode(kind domain.Kind, rec eventstore.Record) domain.Event {
	e, err := catalog.Decode(kind.Name, rec)
	if w.fail(err) {
		return nil
	}
	return e
}

// scrub removes the last traces of erased rows, as far as readers allow.
func (b *builder) scrub(ctx context.Context) error {
	if b.erased {
		if err := b.rewrite(ctx); err != nil {
			return err
		}
		b.erased, b.unscrubbed = false, true
	}
	if !b.unscrubbed {
		return nil
	}
	done, err := b.truncate(ctx)
	b.unscrubbed = !done
	return err
}
