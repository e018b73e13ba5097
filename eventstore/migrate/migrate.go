// Package migrate rewrites a log of format 1 or 2 as one of today's format. No other
// package knows the old formats, in which each match of a room was a full copy of the last.
//
// It works in three steps, in a folder beside the log. It plans each room's stream from
// that room's matches, copies the log by that plan, and checks the copy. Only then does
// the copy take the log's place.
package migrate

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// workSuffix names the folder that holds a migration's files until it is done.
const workSuffix = ".migrating"

// Options is what a migration needs from the layers above it.
type Options struct {
	Log *slog.Logger
	// Catalog has every kind of stream.
	Catalog *engine.Catalog
	Check   Check
	// Derived names the SQLite files in a data folder that are made from the log, and go with it.
	Derived []string
}

// Report says what a migration made.
type Report struct {
	Events int64
	Rooms  int64
	// Damage is what was wrong before the migration.
	Damage []Fault
}

// Folder migrates a data folder's log if that has an old format, and holds the folder's
// lock meanwhile. However it ends, the folder has the whole old log or the whole new one.
func Folder(ctx context.Context, dir string, o Options) error {
	path, err := filepath.EvalSymlinks(filepath.Join(dir, eventstore.FileName))
	if err != nil {
		return nil //nolint:nilerr // Opening the store makes a missing log, or says what is wrong.
	}
	lock, err := eventstore.Lock(dir)
	if err != nil {
		return err
	}
	defer lock.Close()
	work := path + workSuffix
	if err := os.RemoveAll(work); err != nil {
		return fmt.Errorf("removing what an earlier migration left: %w", err)
	}
	format, err := eventstore.FormatOf(dir)
	if err != nil || format == eventstore.Format() {
		return err
	}
	defer os.RemoveAll(work) // What stays is removed at the next start.

	began := time.Now()
	o.Log.Info("migrating the log; it is safe to interrupt this", "file", path, "from", format, "to", eventstore.Format())
	report, err := Copy(ctx, dir, work, o)
	if err != nil {
		return fmt.Errorf("%s was not migrated, and is unchanged: %w", path, err)
	}
	for _, fault := range report.Damage {
		o.Log.Warn("the log was damaged before the migration, and is carried over", "stream", fault.Stream, "damage", fault.Error())
	}
	o.Log.Info("replacing the log with its migrated copy; the statistics will be made anew")
	for _, name := range o.Derived {
		if err := eventstore.RemoveFiles(filepath.Join(dir, name), "-journal", "-wal", "-shm", ""); err != nil {
			return err
		}
	}
	if err := swap(ctx, filepath.Join(work, eventstore.FileName), path); err != nil {
		return fmt.Errorf("replacing %s with its migrated copy: %w", path, err)
	}
	o.Log.Info("migrated the log",
		"events", report.Events,
		"rooms", report.Rooms,
		"damaged", len(report.Damage),
		"took", time.Since(began).Round(time.Millisecond),
	)
	return nil
}

// Copy writes the old log in dir to another folder in today's format, and checks it. It changes
// nothing in dir, where a server may be running. After an error the caller removes the folder.
func Copy(ctx context.Context, dir, to string, o Options) (Report, error) {
	format, err := eventstore.FormatOf(dir)
	if err != nil {
		return Report{}, err
	}
	if err := os.MkdirAll(to, 0o700); err != nil {
		return Report{}, explainSpace(err)
	}
	from := filepath.Join(dir, eventstore.FileName)
	if err := checkSpace(from, to); err != nil {
		return Report{}, err
	}
	m, err := begin(ctx, from, format, to, o)
	if err != nil {
		return Report{}, explainSpace(err)
	}
	err = m.run(ctx)
	err = errors.Join(err, m.close())
	if ctx.Err() != nil {
		return Report{}, ctx.Err()
	}
	if err != nil {
		return Report{}, explainSpace(err)
	}
	return m.report, nil
}

func (m *migration) run(ctx context.Context) error {
	steps := []func(context.Context) error{
		m.readStaged,
		m.listMatches,
		m.planRooms,
		m.copyEvents,
		m.copyTables,
		m.commit,
		m.check,
		m.recordResults,
		m.park,
		m.finish,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}
