package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/eventstore"
	"parlor/eventstore/engine"
	"parlor/projections/stats"
)

// history is a data folder with its statistics built.
type history struct {
	dir    string
	events int64
}

// chronicle plays through the real engine, on a clock of its own. It does
// nothing more after its first error.
type chronicle struct {
	ctx    context.Context //nolint:containedctx // It is the life of one generation.
	engine *engine.Engine
	random *rand.Rand
	clock  time.Time
	head   int64
	err    error
}

// history returns the folder of this name, and has play fill it if it is new.
func (b *bench) history(ctx context.Context, name string, play func(*chronicle)) (h history, _ error) {
	h.dir = filepath.Join(cmp.Or(b.histories, b.dir), name)
	if _, err := os.Stat(h.dir); err != nil {
		b.say("  generating %s", name)
		draft := h.dir + ".partial"
		if err := errors.Join(os.RemoveAll(draft), generate(ctx, draft, play)); err != nil {
			return h, err
		}
		if _, err := stats.Rebuild(ctx, draft, nil); err != nil {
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

func generate(ctx context.Context, dir string, play func(*chronicle)) error {
	store, err := eventstore.Open(dir)
	if err != nil {
		return err
	}
	c := &chronicle{ctx: ctx, random: rand.New(rand.NewPCG(1, 1)), clock: time.Now().AddDate(0, 0, -7)}
	c.engine, c.err = engine.New(ctx, engine.Config{
		Store: store, Catalog: engine.NewCatalog(ducks.Kind, accounts.Kind, democracy.Kind), Rand: c.random,
		Now: func() time.Time { return c.clock }, Committed: func(commit engine.Commit) { c.head = commit.Head },
	})
	play(c)
	return errors.Join(c.err, store.Close())
}

// step commits requests together. None may be refused.
func (c *chronicle) step(requests ...engine.Request) []engine.Result {
	if c.err = cmp.Or(c.err, c.ctx.Err()); c.err != nil {
		return nil
	}
	results := c.engine.Step(c.ctx, c.clock, requests...)
	for _, result := range results {
		if c.err = result.Err; c.err != nil {
			return nil
		}
	}
	return results
}

func (c *chronicle) view(ref engine.Ref, by domain.Viewer) (v ducks.View) {
	if c.err == nil {
		var shown domain.View
		shown, c.err = c.engine.View(c.ctx, ref, by)
		v, _ = shown.(ducks.View)
	}
	return v
}

// matches is a history of at least so many events, all in finished matches of a hundred.
func (b *bench) matches(ctx context.Context, events int) (history, error) {
	host, players := domain.Holder("host"), make([]domain.Viewer, 100)
	for i := range players {
		players[i] = domain.Holder(fmt.Sprint("player ", i))
	}
	return b.history(ctx, fmt.Sprint("matches-", events), func(c *chronicle) {
		for c.head < int64(events) && c.err == nil {
			// Several are played at once, as on a busy server, and share their commits.
			open := make([]engine.Ref, min(20, 1+events/20_000))
			for i := range open {
				open[i] = c.startMatch(host, players)
			}
			for len(open) > 0 && c.err == nil {
				open = c.playRound(open, players)
			}
		}
	})
}

func (c *chronicle) startMatch(host domain.Viewer, players []domain.Viewer) engine.Ref {
	ref := engine.OrNew(ducks.Kind, domain.Env{Now: c.clock, Rand: c.random}.NewID())
	create := ducks.Create{Setup: match.Setup{Name: "History", HostKey: host.Keys[0]}, Pace: ducks.Pace{RoundSeconds: 2, FullRounds: true}}
	if results := c.step(engine.Request{To: ref, By: host, Command: create}); results == nil && errors.Is(c.err, engine.ErrAliasTaken) {
		c.err = nil
		return c.startMatch(host, players)
	}
	code := c.view(ref, host).Code
	var requests []engine.Request
	for i, by := range players {
		keys := match.Keys{Token: by.Keys[0], Recovery: domain.KeyOf(string(by.Keys[0]))}
		requests = append(requests, engine.Request{To: ref, By: by, Command: match.Join{Secret: code, Name: fmt.Sprint("Player ", i), Keys: keys}})
	}
	c.step(append(requests, engine.Request{To: ref, By: host, Command: match.Start{}})...)
	return ref
}

// playRound returns the matches that were not yet over.
func (c *chronicle) playRound(matches []engine.Ref, players []domain.Viewer) (open []engine.Ref) {
	var requests []engine.Request
	for _, ref := range matches {
		v := c.view(ref, domain.Viewer{})
		if v.Over() {
			continue
		}
		open = append(open, ref)
		for _, by := range players {
			requests = append(requests, engine.Request{To: ref, By: by, Command: ducks.Choose{Round: v.Round, Choice: string(ducks.Options[c.random.IntN(7)/2])}})
		}
	}
	c.step(requests...)
	c.clock = c.clock.Add(2 * time.Second)
	c.step()
	return open
}

// seasonVoters vote every day and never spend, so that nobody wins the season.
const seasonVoters = 500

// season is a history of one season that has been open for so many days.
func (b *bench) season(ctx context.Context, days int) (history, error) {
	return b.history(ctx, fmt.Sprint("season-", days), func(c *chronicle) {
		c.clock = time.Now().UTC().AddDate(0, 0, -days)
		people, season := engine.OrNew(accounts.Kind, accounts.StreamID), engine.OrNew(democracy.Kind, democracy.StreamID(1))
		c.step(engine.Request{To: people, Command: accounts.Open{}}, engine.Request{To: season, Command: democracy.Open{}})
		requests := make([]engine.Request, seasonVoters)
		for i := range requests {
			requests[i] = engine.Request{To: people, Command: accounts.SignUp{Username: fmt.Sprint("voter", i)}}
		}
		for i, result := range c.step(requests...) {
			requests[i] = engine.Request{To: season, By: domain.Viewer{Account: result.Events[0].(*accounts.AccountCreated).Account}, Command: democracy.Enrol{}}
		}
		for range days + 1 {
			c.step(requests...)
			for i := range requests {
				requests[i].Command = democracy.CastVote{Shape: domain.Shapes[c.random.IntN(len(domain.Shapes))]}
			}
			c.clock = c.clock.AddDate(0, 0, 1)
		}
	})
}
