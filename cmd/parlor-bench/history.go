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
	"parlor/http/games"
	"parlor/projections/stats"
)

// history is a data folder with its statistics built.
type history struct {
	dir    string
	events int64
}

// generator plays through the real engine, on a clock of its own. It does
// nothing more after its first error.
type generator struct {
	ctx    context.Context //nolint:containedctx // It is the life of one generation.
	engine *engine.Engine
	random *rand.Rand
	clock  time.Time
	head   int64
	err    error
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
	store, err := eventstore.Open(dir)
	if err != nil {
		return err
	}
	g := &generator{ctx: ctx, random: rand.New(rand.NewPCG(1, 1)), clock: time.Now().AddDate(0, 0, -7)}
	g.engine, g.err = engine.New(ctx, engine.Config{
		Store:     store,
		Catalog:   engine.NewCatalog(games.All.Kinds()...),
		Rand:      g.random,
		Now:       func() time.Time { return g.clock },
		Committed: func(commit engine.Commit) { g.head = commit.Head },
	})
	play(g)
	return errors.Join(g.err, store.Close())
}

// step commits requests together. None may be refused.
func (g *generator) step(requests ...engine.Request) []engine.Result {
	g.err = cmp.Or(g.err, g.ctx.Err())
	if g.err != nil {
		return nil
	}
	results := g.engine.Step(g.ctx, g.clock, requests...)
	for _, result := range results {
		g.err = result.Err
		if g.err != nil {
			return nil
		}
	}
	return results
}
