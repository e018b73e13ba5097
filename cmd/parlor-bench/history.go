package main

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/sim"
	"parlor/http/games"
	"parlor/projections/stats"
)

// history is a data folder with its statistics built.
type history struct {
	dir    string
	events int64
}

// generator writes a history through the real engine.
type generator struct {
	*sim.Harness
	random *rand.Rand
	// head is the position of the log's last event.
	head int64
}

// history returns the folder of this name, and has play fill it if it is new.
func (b *bench) history(ctx context.Context, name string, play func(*generator)) (h history, _ error) {
	h.dir = filepath.Join(cmp.Or(b.histories, b.dir), name)
	if _, err := os.Stat(h.dir); err != nil {
		b.say("  generating %s", name)
		draft := h.dir + ".partial"
		if err := errors.Join(os.RemoveAll(draft), generate(ctx, draft, play)); err != nil {
			return h, err
		}
		if _, err := stats.Rebuild(ctx, draft, games.All.Schema(), nil); err != nil {
			return h, err
		}
		if err := os.Rename(draft, h.dir); err != nil {
			return h, err
		}
	}
	log, err := eventstore.OpenReader(h.dir)
	if err != nil {
		return h, err
	}
	h.events, err = log.Head(ctx)
	return h, errors.Join(err, log.Close())
}

func generate(ctx context.Context, dir string, play func(*generator)) error {
	g := &generator{random: rand.New(rand.NewPCG(1, 1))}
	var err error
	g.Harness, err = sim.Open(ctx, dir, time.Now().AddDate(0, 0, -7), engine.Config{
		Catalog:   games.All.Catalog(),
		Rand:      g.random,
		Committed: func(commit engine.Commit) { g.head = commit.Head },
	})
	if err != nil {
		return err
	}
	play(g)
	return errors.Join(g.Err(), g.Close())
}
