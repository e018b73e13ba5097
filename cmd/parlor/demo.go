package main

import (
	"context"
	"flag"
	"fmt"
	"strconv"
	"strings"
	"time"

	"parlor/cmd/parlor/internal/demo"
)

var demoCommand = command{
	name:     "demo",
	summary:  "fills an empty folder with simulated history",
	examples: []string{"parlor demo --data ./parlor-demo && parlor serve --data ./parlor-demo"},
	setup: func(flags *flag.FlagSet) func(context.Context, console) error {
		o := demo.Standard(time.Now())
		// Not the server's default: simulated play cannot be taken out of a log again.
		dir := flags.String("data", "parlor-demo", "the empty or missing `folder` to fill")
		zoneFlag(flags, &o.Zone)
		flags.IntVar(&o.Days, "days", o.Days, "how many days of Democracy to play")
		flags.IntVar(&o.Players, "players", o.Players, "how many players to make up")
		flags.IntVar(&o.Matches, "matches", o.Matches, "how many matches to play of Ducks, and as many of Undercover")
		flags.Uint64Var(&o.Seed, "seed", o.Seed, "another `number` gives other play")
		return func(ctx context.Context, con console) error { return simulate(ctx, *dir, o, con) }
	},
}

func simulate(ctx context.Context, dir string, o demo.Options, con console) error {
	bar := newProgress(con, "Simulating days")
	o.Progress = bar.set
	err := demo.Fill(ctx, dir, o)
	bar.end()
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("interrupted; delete %s before trying again", dir)
	}
	if err != nil {
		return err
	}
	if err := rebuild(ctx, dir, con); err != nil {
		return err
	}
	if strings.ContainsAny(dir, " '&()") {
		dir = strconv.Quote(dir)
	}
	if o.Zone != nil {
		dir += " --zone " + o.Zone.String()
	}
	con.printf("Simulated %d days of Democracy with %d players, and %d matches each of Ducks and Undercover. To look at them, run\n\n"+
		"  parlor serve --data %s\n\nand open http://localhost:8000/democracy/statistics\n", o.Days, o.Players, o.Matches, dir)
	return nil
}
