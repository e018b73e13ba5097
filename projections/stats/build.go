package stats

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"parlor/eventstore"
)

// batchEvents is how much of the log one transaction takes in. It bounds
// memory, and the work that a crash can lose.
const batchEvents = 100_000

// builder updates a file from its checkpoint on. The rows depend on the log
// alone, and not on where the batches were cut.
type builder struct {
	*file
	log *eventstore.Reader
	at  Checkpoint
	// changedAt becomes Status.Revision. A trigger sets it to its event's position
	// if pages cache the rows that it changed.
	changedAt int64
	triggers  []Trigger
	// needsRewrite is set while erased rows may linger in the file's pages, and
	// needsTruncate while they may linger in its write-ahead log.
	needsRewrite  bool
	needsTruncate bool
}

func openBuilder(ctx context.Context, path string, schema *Schema, log *eventstore.Reader, use purpose) (*builder, error) {
	f, err := openFile(ctx, path, schema, use)
	if err != nil {
		return nil, err
	}
	at, err := f.checkpointIn(ctx, log)
	if err != nil {
		return nil, errors.Join(err, f.db.Close())
	}
	// A crash may have come between an erasure and its scrubbing.
	return &builder{
		file:         f,
		log:          log,
		at:           at,
		changedAt:    at.Position,
		triggers:     schema.newTriggers(),
		needsRewrite: at.Position > 0,
	}, nil
}

// advance applies the log up to a position, and calls committed after each batch.
func (b *builder) advance(ctx context.Context, through int64, committed func()) error {
	for b.at.Position < through {
		if err := b.batch(ctx, min(through, b.at.Position+batchEvents)); err != nil {
			b.triggers = b.schema.newTriggers() // Their caches may hold what was rolled back.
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
	w, err := b.begin(ctx)
	if err != nil {
		return err
	}
	b.apply(w, b.at.Position, through, b.triggers)
	w.Exec("UPDATE _checkpoint SET position = ?, event_id = ?", last.Position, last.ID)
	if err := w.commit(); err != nil {
		return err
	}
	b.at.Position = last.Position
	b.at.EventID = last.ID
	return nil
}

// apply runs some of the triggers over a stretch of the log.
func (b *builder) apply(w *Write, after, through int64, wanted []Trigger) {
	var types []string
	for _, t := range wanted {
		types = append(types, t.EventType)
	}
	// Collect the records first, so that only one of the log's few connections is in use at a time.
	// They are soon read, and the driver would watch the context anew for each row.
	var records []eventstore.Record
	for rec, err := range b.log.After(context.WithoutCancel(w.Ctx), after, through, types...) {
		if w.Fail(err) {
			return
		}
		records = append(records, rec)
	}
	kinds := map[string]string{} // by stream
	for _, rec := range records {
		if kinds[rec.Stream] == "" {
			kinds[rec.Stream] = b.kindOf(w, rec.Stream)
		}
		for _, t := range wanted {
			if t.EventType == rec.Type && t.Kind == kinds[rec.Stream] && !w.Fail(w.Ctx.Err()) {
				b.applyOne(w, t, rec)
			}
		}
	}
}

// kindOf fails for a stream of a game that is missing from sources.
func (b *builder) kindOf(w *Write, id string) string {
	stream, err := b.log.Stream(w.Ctx, id)
	if !w.Fail(err) && !slices.ContainsFunc(b.triggers, func(t Trigger) bool { return t.Kind == stream.Kind }) {
		w.Fail(fmt.Errorf("stream %s is of the game %q, which the statistics do not know", id, stream.Kind))
	}
	return stream.Kind
}

// applyOne turns a panic into an error, so that a log that contradicts itself cannot stop the server.
func (b *builder) applyOne(w *Write, t Trigger, rec eventstore.Record) {
	defer func() {
		if fault := recover(); fault != nil {
			w.Fail(fmt.Errorf("event %d (%s) does not follow from those before it: %v", rec.Position, rec.Type, fault))
		}
	}()
	t.Apply(w, rec)
}
