package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"parlor/cmd/parlor/internal/app"
	"parlor/eventstore"
	"parlor/eventstore/migrate"
	"parlor/http/games"
	"parlor/projections/stats"
	"parlor/projections/verify"
)

var verifyCommand = command{
	name:     "verify",
	summary:  "works out every outcome again from the moves, and checks the statistics",
	examples: []string{"parlor verify --data ./parlor-data"},
	setup: func(flags *flag.FlagSet) func(context.Context, console) error {
		var dir string
		dataFlag(flags, &dir)
		return func(ctx context.Context, con console) error { return verifyFolder(ctx, dir, con) }
	},
}

// verifyFolder writes nothing to the folder and takes no lock, so a server may be running on it.
func verifyFolder(ctx context.Context, dir string, con console) (err error) {
	log, err := eventstore.OpenReader(dir)
	if errors.Is(err, eventstore.ErrOlder) {
		return verifyOlder(ctx, dir, con)
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, log.Close()) }()
	head, err := log.Head(ctx)
	if err != nil {
		return err
	}
	bar := newProgress(con, "Checking the log")
	report, err := verify.Log(ctx, log, app.Catalog, func(r verify.Report) { bar.set(min(r.Events, head), head) })
	bar.end()
	if err != nil {
		return err
	}
	con.printf("The log agrees with the rules: %d events in %d streams.\n", report.Events, report.Streams)
	if log.Frozen() {
		// SQLite cannot open the statistics where it cannot write.
		dir, err = copyStatistics(dir)
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
	}
	bar = newProgress(con, "Rebuilding the statistics")
	at, err := stats.Compare(ctx, dir, games.All.Schema(), log, bar.set)
	bar.end()
	_, differs := errors.AsType[*stats.Difference](err)
	switch {
	case differs:
		return errors.Join(err, errors.New("stop the server and run parlor rebuild to make the statistics again"))
	case errors.Is(err, os.ErrNotExist), errors.Is(err, stats.ErrOutdated):
		con.printf("There are no current statistics to compare; the server makes them when it starts.\n")
		return nil
	case err == nil:
		con.printf("The statistics agree with a fresh rebuild, up to event %d.\n", at.Position)
	}
	return err
}

// verifyOlder checks a log of an older format by migrating it into a temporary folder.
func verifyOlder(ctx context.Context, dir string, con console) error {
	scratch, err := os.MkdirTemp("", "parlor-verify-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	con.printf("The log has an older format, so a migrated copy of it is checked in %s (TMPDIR can name another place).\n", scratch)
	report, err := migrate.Copy(ctx, dir, scratch, app.MigrationOptions(new(logging).open(con.err)))
	if err != nil {
		return err
	}
	if len(report.Damage) > 0 {
		errs := []error{fmt.Errorf("the log in %s %w; a migration carries that over", dir, eventstore.ErrDamaged)}
		for _, fault := range report.Damage {
			errs = append(errs, fault)
		}
		return errors.Join(errs...)
	}
	con.printf("The log agrees with the rules: %d events once it is migrated.\n", report.Events)
	con.printf("There are no current statistics to compare; the server makes them when it starts.\n")
	return nil
}

// copyStatistics returns a temporary folder with the statistics' files, if there are any.
func copyStatistics(dir string) (string, error) {
	scratch, err := os.MkdirTemp("", "parlor-verify-")
	if err != nil {
		return "", err
	}
	for _, name := range []string{stats.FileName, stats.FileName + "-wal"} {
		if err := copyFile(filepath.Join(dir, name), filepath.Join(scratch, name)); err != nil && !errors.Is(err, os.ErrNotExist) {
			return "", errors.Join(err, os.RemoveAll(scratch))
		}
	}
	return scratch, nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
