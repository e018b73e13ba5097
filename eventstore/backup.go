package eventstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// partialName is a backup's name until it is whole and on disk.
const partialName = FileName + ".partial"

// Backup copies the log in dir, as of one commit, into a folder that is empty
// or missing, and returns the position of its last event. A server may be
// running on dir. The copy keeps the log's format, and holds no erased text and no owner.
func Backup(ctx context.Context, dir, to string) (int64, error) {
	source, found, err := openAnyFormat(filepath.Join(dir, FileName))
	if err != nil {
		return 0, err
	}
	defer source.Close()
	if found == 0 {
		return 0, fmt.Errorf("%s is empty", source.path)
	}
	partial, err := createPartial(to)
	if err != nil {
		return 0, err
	}
	head, err := source.copyTo(ctx, partial, to)
	if err != nil {
		_ = os.Remove(partial + "-journal")
		_ = os.Remove(partial) // If it stays, Open refuses the folder.
		return 0, err
	}
	if err := SyncFolder(filepath.Dir(partial)); err != nil {
		return 0, err
	}
	return head, nil
}

// copyTo writes the log to the partial file, checks it, and gives it the log's name in
// the backup's folder. It returns the position of the copy's last event.
func (r *Reader) copyTo(ctx context.Context, partial, folder string) (int64, error) {
	if err := r.vacuumInto(ctx, partial); err != nil {
		return 0, fmt.Errorf("copying %s to %s: %w", r.path, folder, err)
	}
	if err := markCopy(ctx, partial); err != nil {
		return 0, fmt.Errorf("finishing the copy of %s: %w", r.path, explain(err))
	}
	head, err := checkCopy(ctx, partial)
	if err != nil {
		return 0, fmt.Errorf("checking the copy of %s: %w", r.path, explain(err))
	}
	if err := SyncFile(partial); err != nil {
		return 0, err
	}
	if err := os.Rename(partial, filepath.Join(folder, FileName)); err != nil {
		return 0, err
	}
	return head, nil
}

func (r *Reader) vacuumInto(ctx context.Context, path string) error {
	// The copy inherits secure_delete. Without it, texts that move while the copy
	// is built stay behind in free space, where no later erasure reaches them.
	_, err := r.db.ExecContext(ctx, "PRAGMA secure_delete = 1; VACUUM INTO ?", path)
	return explain(err)
}

// createPartial makes the file that a backup is written to, and returns its absolute path.
func createPartial(to string) (string, error) {
	if err := os.MkdirAll(to, 0o700); err != nil {
		return "", fmt.Errorf("making the backup's folder: %w", err)
	}
	entries, err := os.ReadDir(to)
	if err != nil {
		return "", err
	}
	// A newly formatted volume has a lost+found folder.
	if slices.ContainsFunc(entries, func(e os.DirEntry) bool { return e.Name() != "lost+found" }) {
		return "", fmt.Errorf("%s is not empty; a backup needs a folder of its own", to)
	}
	partial, err := filepath.Abs(filepath.Join(to, partialName))
	if err != nil {
		return "", err
	}
	file, err := os.OpenFile(partial, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return "", err
	}
	if err := file.Close(); err != nil {
		return "", err
	}
	return partial, nil
}

// markCopy notes in a copy how far it goes, for CopiedThrough, and takes out the owners and a cluster's mark.
func markCopy(ctx context.Context, path string) error {
	db, err := sql.Open("sqlite", DSN(path, "_pragma=secure_delete(1)"))
	if err != nil {
		return err
	}
	const mark = `DROP TABLE IF EXISTS copied;
		CREATE TABLE copied AS SELECT coalesce(max(position), 0) AS position FROM events;`
	_, err = db.ExecContext(ctx, "BEGIN;"+dropOwners+dropReplica+mark+"COMMIT")
	return errors.Join(err, db.Close())
}

// CopiedThrough is the position of the last event that came from a backup, and 0 in a log that
// was never restored. Whatever followed that event in the original, such as the end of a token, is lost.
func (r *Reader) CopiedThrough(ctx context.Context) (int64, error) {
	restored, err := r.hasTable(ctx, "copied")
	if err != nil || !restored {
		return 0, err
	}
	return r.position(ctx, "SELECT position FROM copied")
}

func checkCopy(ctx context.Context, path string) (int64, error) {
	db, err := sql.Open("sqlite", DSN(path, readOptions))
	if err != nil {
		return 0, err
	}
	defer db.Close()
	var result string
	if err := db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&result); err != nil {
		return 0, err
	}
	if result != "ok" {
		return 0, errors.New(result)
	}
	copied := &Reader{db: db, path: path}
	return copied.position(ctx, "SELECT max(position) FROM events")
}

// refuseUnfinished stops a backup that was cut short from passing for a new, empty folder.
func refuseUnfinished(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, partialName)); err == nil {
		return fmt.Errorf("%s is a backup that did not finish: use another", dir)
	}
	return nil
}
