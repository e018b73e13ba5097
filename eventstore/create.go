package eventstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// checkPresent refuses a log that is empty, or gone from beside its write-ahead
// log. SQLite would take either for a new file, and delete what is left.
func checkPresent(path string) error {
	file, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) {
		if HasWAL(path) {
			return fmt.Errorf("%s is missing, but %s is there: put the log back, or move that file away to start afresh", path, walName(path))
		}
		return fmt.Errorf("%s is not a Parlor data folder: %w", filepath.Dir(path), err)
	}
	if err != nil {
		return err
	}
	if file.Size() == 0 {
		return fmt.Errorf("%s %w", path, damaged(errors.New("it is empty")))
	}
	return nil
}

// HasWAL reports whether a log has a write-ahead log that is not empty.
func HasWAL(path string) bool {
	wal, err := os.Stat(path + "-wal")
	return err == nil && wal.Size() > 0
}

// SizeOf is the size of the log at a path, with its write-ahead log. A file that is missing counts nothing.
func SizeOf(path string) int64 {
	var size int64
	for _, suffix := range []string{"", "-wal"} {
		if file, err := os.Stat(path + suffix); err == nil {
			size += file.Size()
		}
	}
	return size
}

func walName(path string) string { return filepath.Base(path) + "-wal" }

// Create makes an empty log at a path, in WAL mode. It works under another name and moves
// the file into place whole, so that a crash leaves no half-made log for the next start to refuse.
func Create(ctx context.Context, path string) error {
	temporary := path + ".new"
	if err := RemoveFiles(temporary, "", "-journal", "-wal", "-shm"); err != nil {
		return err
	}
	// SQLite would let others read a file that it makes.
	if err := os.WriteFile(temporary, nil, 0o600); err != nil {
		return err
	}
	db, err := sql.Open("sqlite", DSN(temporary, "_pragma=synchronous(FULL)&_pragma=fullfsync(1)"))
	if err != nil {
		return err
	}
	// Switch to WAL mode last. Otherwise the schema would reach the file in the
	// checkpoint at Close, which does not report failure.
	const script = "BEGIN; %s PRAGMA application_id = %d; PRAGMA user_version = %d; COMMIT; PRAGMA journal_mode = WAL"
	_, err = db.ExecContext(ctx, fmt.Sprintf(script, schema+ownerSchema, applicationID, format))
	if err := errors.Join(explain(err), db.Close()); err != nil {
		return err
	}
	// SQLite syncs the folder, and so the new name, along with the first commit.
	return os.Rename(temporary, path)
}
