package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"parlor/eventstore"
	"parlor/projections/verify"
)

const (
	// backupLayout names a good backup's folder by its time. The names are all that the schedule remembers.
	backupLayout = "parlor-2006-01-02T150405Z"
	// unfinished ends the name of a folder that is being made or removed.
	unfinished = ".partial"
	// BackupRetry is the longest wait after a backup has failed.
	BackupRetry = 15 * time.Minute
)

// Backups is the schedule of backups. Without Dir there are none.
type Backups struct {
	Dir   string
	Every time.Duration
	Keep  int
}

// days is how long a backup is kept, rounded up, or 0 without backups.
func (b Backups) days() int {
	if b.Dir == "" {
		return 0
	}
	const day = 24 * 60 * 60
	return int((int64(b.Every.Seconds())*int64(b.Keep) + day - 1) / day)
}

func (b Backups) path(at time.Time) string {
	return filepath.Join(b.Dir, at.UTC().Format(backupLayout))
}

// list returns the times of the good backups, oldest first, and the paths of unfinished ones.
func (b Backups) list() (good []time.Time, leftovers []string, err error) {
	entries, err := os.ReadDir(b.Dir)
	for _, entry := range entries {
		name, partial := strings.CutSuffix(entry.Name(), unfinished)
		at, err := time.Parse(backupLayout, name)
		if err != nil || !entry.IsDir() {
			continue
		}
		if partial {
			leftovers = append(leftovers, filepath.Join(b.Dir, entry.Name()))
		} else if _, err := os.Stat(filepath.Join(b.path(at), eventstore.FileName)); err == nil {
			good = append(good, at)
		}
	}
	return good, leftovers, err
}

// make copies the log, and gives the copy its name once every outcome in it agrees with the rules.
func (b Backups) make(ctx context.Context, data string, at time.Time) (events int64, err error) {
	_, leftovers, _ := b.list() // The copy reports a folder that cannot be used.
	for _, path := range leftovers {
		_ = os.RemoveAll(path) // The next backup tries again.
	}
	partial := b.path(at) + unfinished
	defer os.RemoveAll(partial)
	events, err = eventstore.Backup(ctx, data, partial)
	if err != nil {
		return 0, err
	}
	copied, err := eventstore.OpenReader(partial)
	if err != nil {
		return 0, err
	}
	_, err = verify.Log(ctx, copied, Catalog, func(verify.Report) {})
	if err := errors.Join(err, copied.Close()); err != nil {
		return 0, fmt.Errorf("verifying the copy: %w", err)
	}
	if err := os.Rename(partial, b.path(at)); err != nil {
		return 0, err
	}
	// The name must be on disk before an older backup goes.
	folder, err := os.Open(b.Dir)
	if err != nil {
		return 0, err
	}
	_ = folder.Sync() // Windows cannot sync a folder.
	return events, folder.Close()
}

// rotate removes the oldest backups. The one just made stays, even if the clock has gone back.
func (b Backups) rotate(made time.Time) error {
	others, _, err := b.list()
	others = slices.DeleteFunc(others, made.Equal)
	for _, at := range others[:max(0, len(others)-(b.Keep-1))] {
		err = errors.Join(err, removeBackup(b.path(at)))
	}
	return err
}

func removeBackup(path string) error {
	lock := flock.New(filepath.Join(path, "lock"))
	free, err := lock.TryLock()
	if err := errors.Join(err, lock.Close()); err != nil {
		return err
	}
	if !free {
		return fmt.Errorf("a server is running on %s", path)
	}
	if err := os.Rename(path, path+unfinished); err != nil {
		return err
	}
	return os.RemoveAll(path + unfinished)
}

// PlanBackups checks the folder, and returns the work that keeps the schedule.
func (a *App) PlanBackups() (func(context.Context), error) {
	b := a.Options.Backups
	clock := a.Options.Clock()
	if b.Dir == "" {
		return func(context.Context) {}, nil
	}
	err := makeWritable(b.Dir)
	good, _, listErr := b.list()
	if err != nil || listErr != nil {
		return nil, fmt.Errorf("--backup-dir: %w", errors.Join(err, listErr))
	}
	var failures atomic.Int64
	var tried time.Time
	for _, at := range good {
		if !at.After(clock()) {
			tried = at
			a.latestBackup.Store(at.Unix())
		}
	}
	a.Metrics.Gauge("parlor_backup_last_success_timestamp_seconds", "When the latest good backup began, or 0 if there is none.",
		func() int { return int(a.latestBackup.Load()) })
	a.Metrics.Counter("parlor_backup_failures_total", "Scheduled backups that failed.", failures.Load)
	return func(ctx context.Context) { a.keepSchedule(ctx, tried, &failures) }, nil
}

// keepSchedule makes each backup when it is due. The last one was tried at the given time.
func (a *App) keepSchedule(ctx context.Context, tried time.Time, failures *atomic.Int64) {
	every := a.Options.Backups.Every
	clock := a.Options.Clock()
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	wait := every
	for {
		if now := clock().Truncate(time.Second); now.Sub(tried).Abs() >= wait {
			tried = now
			wait = every
			if err := a.backUp(ctx, now); err == nil {
				a.latestBackup.Store(now.Unix())
				a.backupFailing.Store(false)
			} else if ctx.Err() == nil {
				wait = min(every, BackupRetry)
				a.Log.Error("a backup failed, and the earlier ones are kept", "error", err)
				failures.Add(1)
				a.backupFailing.Store(true)
			}
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

func (a *App) backUp(ctx context.Context, now time.Time) error {
	b := a.Options.Backups
	events, err := b.make(ctx, a.Options.Data, now)
	if err != nil {
		return err
	}
	a.Log.Info("made and verified a backup", "folder", b.path(now), "events", events)
	if err := b.rotate(now); err != nil {
		a.Log.Warn("cannot remove an old backup", "error", err)
	}
	return nil
}
