package migrate

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"

	"parlor/eventstore"
)

// swap puts the new log in the old one's place.
func swap(ctx context.Context, migrated, path string) error {
	if err := eventstore.SyncFile(migrated); err != nil {
		return explainSpace(err)
	}
	// SQLite would apply the old write-ahead log to the new file, so it must be gone for good first.
	if err := checkpoint(ctx, path); err != nil {
		return explainSpace(err)
	}
	if err := eventstore.RemoveFiles(path, "-wal", "-shm"); err != nil {
		return err
	}
	if err := eventstore.SyncFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.Rename(migrated, path); err != nil {
		return err
	}
	return eventstore.SyncFolder(filepath.Dir(path))
}

// checkpoint moves all of a write-ahead log into its file.
func checkpoint(ctx context.Context, path string) error {
	db, err := sql.Open("sqlite", eventstore.DSN(path, "mode=rw&_pragma=busy_timeout(5000)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)"))
	if err != nil {
		return err
	}
	var busy, pages, moved int
	err = db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved)
	if err == nil && busy != 0 {
		err = errors.New("another process is reading it: start again once that is done")
	}
	return errors.Join(err, db.Close())
}
