package stats

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	sqlite3 "modernc.org/sqlite/lib"

	"parlor/eventstore"
)

const (
	readOptions = "mode=ro&_pragma=busy_timeout(5000)"
	// A power cut may cost the last commits, which the log gives back, so they
	// need no sync. The busy timeout is how long scrubbing waits for readers.
	writeOptions = "_txlock=immediate&_pragma=busy_timeout(500)&_pragma=journal_mode(WAL)&_pragma=synchronous(NORMAL)" +
		"&_pragma=secure_delete(1)&_pragma=temp_store(MEMORY)&_pragma=cache_size(-8192)&_pragma=journal_size_limit(16777216)"
	scratchOptions = "_pragma=journal_mode(MEMORY)&_pragma=synchronous(OFF)&_pragma=temp_store(MEMORY)&_pragma=cache_size(-8192)"
)

// purpose is what a file is for.
type purpose int

const (
	forServing purpose = iota
	// forComparing is a file that is read once in the order of its keys, and then deleted.
	forComparing
)

// ErrOutdated is a sound file that another release wrote.
var ErrOutdated = errors.New("was written by another version of Parlor")

// ErrUnfit is a file that cannot be updated, and must be rebuilt.
var ErrUnfit = errors.New("does not fit the log")

// unfit reports whether an error is the file's fault, so that a new file cures it.
func unfit(err error) bool {
	if errors.Is(err, ErrUnfit) || errors.Is(err, ErrOutdated) {
		return true
	}
	code := eventstore.ResultCode(err)
	return !errors.Is(err, eventstore.ErrDamaged) &&
		(code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || code == sqlite3.SQLITE_CONSTRAINT)
}

// file is the one connection that writes a statistics file.
type file struct {
	db       *sql.DB
	path     string
	identity os.FileInfo
	schema   *Schema
	use      purpose
}

// openFile opens a statistics file, and makes it if it is missing or empty.
func openFile(ctx context.Context, path string, schema *Schema, use purpose) (*file, error) {
	identity, err := os.Stat(path)
	if errors.Is(err, os.ErrNotExist) {
		// Made here, because SQLite would let other users read it. A leftover
		// write-ahead log belongs to some earlier file.
		err = errors.Join(removeFile(path), os.WriteFile(filepath.Clean(path), nil, 0o600))
		if err == nil {
			identity, err = os.Stat(path)
		}
	}
	if err != nil {
		return nil, err
	}
	options := writeOptions
	if use == forComparing {
		options = scratchOptions
	}
	db, err := sql.Open("sqlite", eventstore.DSN(path, options))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	var objects int
	err = db.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema").Scan(&objects)
	if err == nil && objects == 0 {
		_, err = db.ExecContext(ctx, "BEGIN;"+schema.SQL()+"COMMIT")
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return &file{db: db, path: path, identity: identity, schema: schema, use: use}, nil
}

func removeFile(path string) error { return eventstore.RemoveFiles(path, "", "-wal", "-shm") }

// checkpointIn returns the checkpoint, if the file is of this version and this log.
func (f *file) checkpointIn(ctx context.Context, log *eventstore.Reader) (Checkpoint, error) {
	c, err := ReadCheckpoint(ctx, f.db)
	switch {
	case ctx.Err() != nil:
		return c, ctx.Err()
	case err != nil:
		return c, fmt.Errorf("%w: %w", ErrUnfit, err)
	case c.Version != f.schema.version():
		return c, ErrOutdated
	}
	for _, t := range f.schema.Tables {
		var same bool
		err := f.db.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema WHERE sql = ?", t.Create()).Scan(&same)
		if err != nil {
			return c, err
		}
		if !same {
			return c, fmt.Errorf("%w: its table %s is missing or altered", ErrUnfit, t.Name)
		}
	}
	if c.Position == 0 {
		return c, nil
	}
	rec, err := log.At(ctx, c.Position)
	if errors.Is(err, eventstore.ErrNotFound) || (err == nil && rec.ID != c.EventID) {
		return c, fmt.Errorf("%w: it ends at event %d (%s), which the log does not have", ErrUnfit, c.Position, c.EventID)
	}
	return c, err
}

// inPlace fails if the file was deleted or replaced while open.
func (f *file) inPlace() error {
	now, err := os.Stat(f.path)
	if errors.Is(err, os.ErrNotExist) || (err == nil && !os.SameFile(now, f.identity)) {
		return fmt.Errorf("%w: it was deleted or replaced", ErrUnfit)
	}
	return nil
}

// inspect has SQLite read every page.
func (f *file) inspect(ctx context.Context) error {
	var verdict string
	if err := f.db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return fmt.Errorf("%w: it is damaged (%s)", ErrUnfit, strings.Join(strings.Fields(verdict), " "))
}
