package stats

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"parlor/eventstore"
)

// Progress hears how many of the log's events are done. It may be nil.
type Progress func(done, total int64)

// Rebuild throws a data folder's statistics away and makes them again. It
// fails with eventstore.ErrLocked while a server holds the folder. If it is
// interrupted, the next server carries on from where it stopped.
func Rebuild(ctx context.Context, dir string, schema *Schema, progress Progress) (at Checkpoint, err error) {
	// Opening a store would make an empty log in a mistyped folder.
	if _, err := os.Stat(filepath.Join(dir, eventstore.FileName)); err != nil {
		_, err = eventstore.OpenReader(dir)
		return at, err
	}
	// The folder may be a cluster's, and must stay one.
	store, err := eventstore.OpenReplica(dir)
	if err != nil {
		return at, err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	path := filepath.Join(dir, FileName)
	head, err := store.Head(ctx)
	if err != nil {
		return at, err
	}
	if err := removeFile(path); err != nil {
		return at, err
	}
	b, err := build(ctx, path, schema, store.Reader, forServing, head, progress)
	if err != nil {
		return at, err
	}
	return b.at, b.db.Close()
}

// build fills a new file up to a position, and leaves it open.
func build(ctx context.Context, path string, schema *Schema, log *eventstore.Reader, use purpose, through int64, progress Progress) (*builder, error) {
	b, err := openBuilder(ctx, path, schema, log, use)
	if err != nil {
		return nil, err
	}
	err = b.advance(ctx, through, func() {
		if progress != nil {
			progress(b.at.Position, through)
		}
	})
	if err != nil {
		return nil, errors.Join(err, b.db.Close())
	}
	return b, nil
}
