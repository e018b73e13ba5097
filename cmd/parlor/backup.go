package main

import (
	"context"
	"errors"
	"flag"

	"parlor/eventstore"
)

var backupCommand = command{
	name:     "backup",
	summary:  "copies the log to a new data folder, also while a server runs",
	examples: []string{"parlor backup --data ./parlor-data --to ./backups/monday"},
	setup: func(flags *flag.FlagSet) func(context.Context, console) error {
		var dir, to string
		dataFlag(flags, &dir)
		flags.StringVar(&to, "to", "", "the `folder` to copy to, which must be empty or missing")
		return func(ctx context.Context, con console) error { return backup(ctx, dir, to, con) }
	},
}

func backup(ctx context.Context, dir, to string, con console) error {
	if to == "" {
		return errors.New("say where the copy goes, with --to FOLDER")
	}
	events, err := eventstore.Backup(ctx, dir, to)
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted; no backup was made")
	}
	if err != nil {
		return err
	}
	con.printf("Copied %d events to %s, which parlor serve --data can open.\n", events, to)
	return nil
}
