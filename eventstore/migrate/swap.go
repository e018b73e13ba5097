package migrate

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"runtime"

	"parlor/eventstore"
)

// swap puts the new log in the old one's place.
func swap(ctx context.Context, migrated, path string) error {
	if err := syncPath(migrated, os.O_RDWR); err != nil {
		return explainSpace(err)
	}
	// SQLite would apply the old write-ahead log to the new file, so it must be gone for good first.
	if err := checkpoint(ctx, path); err != nil {
		return explainSpace(err)
	}
	if err := removeFiles(path, "-wal", "-shm"); err != nil {
		return err
	}
	if err := syncFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.Rename(migrated, path); err != nil {
		return err
	}
	return syncFolder(filepath.Dir(path))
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

func removeFiles(path string, suffixes ...string) error {
	for _, suffix := range suffixes {
		if err := os.Remove(path + suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}

func syncFolder(dir string) error {
	if runtime.GOOS == "windows" { // It cannot sync a folder.
		return nil
	}
	return syncPath(dir, os.O_RDONLY)
}

func syncPath(path string, mode int) error {
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
