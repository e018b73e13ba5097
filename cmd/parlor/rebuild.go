package main

import (
	"context"
	"errors"
	"flag"
	"fmt"

	"parlor/cmd/parlor/internal/app"
	"parlor/eventstore"
	"parlor/eventstore/migrate"
	"parlor/http/games"
	"parlor/projections/stats"
)

var rebuildCommand = command{
	name:     "rebuild",
	summary:  "makes the statistics again from the log, while no server runs",
	examples: []string{"parlor rebuild --data ./parlor-data"},
	setup: func(flags *flag.FlagSet) func(context.Context, console) error {
		var dir string
		dataFlag(flags, &dir)
		return func(ctx context.Context, con console) error { return rebuild(ctx, dir, con) }
	},
}

func rebuild(ctx context.Context, dir string, con console) error {
	// A folder that is in use gets its advice below.
	err := migrate.Folder(ctx, dir, app.MigrationOptions(new(logging).open(con.err)))
	if err != nil && !errors.Is(err, eventstore.ErrLocked) {
		return err
	}
	bar := newProgress(con, "Building statistics")
	at, err := stats.Rebuild(ctx, dir, games.All.Schema(), bar.set)
	bar.end()
	switch {
	case errors.Is(err, eventstore.ErrLocked):
		return fmt.Errorf("%w: stop the server first, or delete %s and it rebuilds the file itself", err, stats.FileName)
	case err != nil && ctx.Err() != nil:
		return errors.New("interrupted; the next parlor serve finishes the statistics")
	case err != nil:
		return err
	}
	con.printf("Built the statistics from %d events.\n", at.Position)
	return nil
}
