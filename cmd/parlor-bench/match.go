package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"parlor/cmd/internal/child"
	"parlor/cmd/internal/load"
)

// options is a run of the load generator against an origin.
func (b *bench) options(s *server, players int) load.Options {
	o := load.Defaults()
	o.Sites = []*url.URL{s.Site}
	o.Servers = []*child.Process{s.Process}
	o.Players = players
	o.Rounds = b.rounds
	return o
}

// matchLines is the lines of a match that is played once.
func matchLines(title string, r load.Report) []line {
	count := r.Wrong + r.Backwards + r.Late + r.Dropped + r.MissedResults
	faults := report(title+": moves lost or late, streams dropped, results missed", float64(count))
	faults.Report = &r
	lines := []line{
		faults.must("none", r.Correct() && r.KeptUp()),
		report(fmt.Sprintf("  moves checked, in %d rounds", r.Rounds), float64(r.Moves)),
		report("  seating everyone, s", r.SeatingSeconds),
		report("  a move's reply, median, ms", r.MoveMs.Median),
		report("  a move's reply, 99th percentile, ms", r.MoveMs.P99),
		report("  a result to the last player, median, ms", r.ResultMs.Median),
	}
	for _, c := range r.Servers {
		lines = append(lines,
			report("  "+c.Name+": CPU for each move of the match, µs", r.MicrosPerMove(c)),
			report("  "+c.Name+": most memory, MiB", float64(c.PeakBytes>>20)))
	}
	return lines
}

func (b *bench) match(ctx context.Context) ([]line, error) {
	s, err := b.startParlor(ctx)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	r, err := load.Run(ctx, b.options(s, b.players))
	return matchLines(fmt.Sprintf("%d players", b.players), r), err
}

// cost is the samples of one shape of load.
type cost struct {
	micros samples
	kib    samples
}

func (b *bench) shapes(ctx context.Context) ([]line, error) {
	measure := func(into *cost, players, matches, rounds int) func() error {
		return func() error {
			s, err := b.startParlor(ctx)
			if err != nil {
				return err
			}
			defer s.stop()
			o := b.options(s, players)
			o.Matches = matches
			o.Rounds = cmp.Or(b.rounds, rounds)
			o.RoundSeconds = 2
			o.Think = time.Second
			r, err := load.Run(ctx, o)
			if err != nil {
				return err
			}
			if !r.Correct() {
				return fmt.Errorf("%s %q", r.Verdict(), r.Problems)
			}
			into.micros.add(r.MicrosPerMove(r.Servers[0]))
			into.kib.add(r.KiBPerPlayer(r.Servers[0]))
			return nil
		}
	}
	// With ghosts playing on, a big match's rounds are all alike. Small ones are
	// nearly all still on after four, and nearly all won after eight, by when
	// their finishes, statistics and idle streams count too.
	const rounds = 4
	const toTheEnd = 8
	var big, many, finished, tenth cost
	err := b.alternate(
		measure(&big, b.players, 1, rounds),
		measure(&many, b.players, b.players/10, rounds),
		measure(&finished, b.players, b.players/10, toTheEnd),
		measure(&tenth, b.players/10, 1, rounds),
	)
	if err != nil {
		return nil, err
	}
	fewer := fmt.Sprintf("%d players", b.players/10)
	return []line{
		compare(fmt.Sprintf("CPU a move, %d matches of ten, µs", b.players/10), many.micros, "one match", big.micros).atMost(2),
		compare("  played on until nearly all are won", finished.micros, "one match", big.micros).atMost(2),
		compare(fmt.Sprintf("CPU a move, %d players, µs", b.players), big.micros, fewer, tenth.micros).atMost(1.5),
		compare(fmt.Sprintf("Memory a player, %d players, KiB", b.players), big.kib, fewer, tenth.kib).atMost(1.5),
	}, nil
}

func (b *bench) reconnect(ctx context.Context) ([]line, error) {
	var left, ms samples
	err := b.alternate(func() error {
		s, err := b.startParlor(ctx)
		if err != nil {
			return err
		}
		defer s.stop()
		o := b.options(s, b.players)
		o.Rounds = 1
		o.RoundSeconds = 10
		o.Think = 3 * time.Second
		o.Servers = nil
		var killed time.Time
		var restartErr error
		o.Progress = func(p load.Progress) {
			if killed.IsZero() && p.Moves >= int64(b.players/4) {
				killed = time.Now()
				s.Kill()
				s.Process, restartErr = child.Parlor(ctx, "origin", o.Sites[0].Host, b.parlor, "serve", "--data", s.dir)
			}
		}
		r, err := load.Run(ctx, o)
		err = errors.Join(restartErr, err)
		if err != nil {
			return err
		}
		left.add(float64(max(b.players-r.Returns[1], b.players-r.Moves) + r.Wrong + r.Backwards))
		ms.add(milliseconds(r.LastReturn.Sub(killed)))
		return nil
	})
	if err != nil {
		return nil, err
	}
	return []line{
		report(fmt.Sprintf("Of %d players, left out of the round after a kill", b.players), left...).
			must("none, ever", slices.Max(left) == 0),
		report("  from the kill to the last stream's return, ms", ms...),
	}, nil
}

func (b *bench) edges(ctx context.Context) ([]line, error) {
	const edges = 3
	return b.overEdges(ctx, edges, func(o *load.Options) {
		o.Players = edges * b.players
		o.RoundSeconds = 10
		o.Think = 8 * time.Second // the game's own length of round
	})
}

// stadium has rounds as long as two cores need, when they also run every edge and every player.
func (b *bench) stadium(ctx context.Context) ([]line, error) {
	const edges = 6
	const playersPerSecond = 5200
	return b.overEdges(ctx, edges, func(o *load.Options) {
		o.Players = min(10*b.players, load.MaxPlayers)
		o.Rounds = cmp.Or(b.rounds, 3)
		think := 1 + o.Players/playersPerSecond
		o.Think = time.Duration(think) * time.Second
		o.RoundSeconds = think + 1 + think/5
	})
}

func (b *bench) overEdges(ctx context.Context, edges int, shape func(*load.Options)) ([]line, error) {
	nats, err := b.startNATS(ctx)
	if err != nil {
		return nil, err
	}
	defer nats.stop()
	bus := "nats://" + nats.Site.Host
	origin, err := b.startParlor(ctx, append([]string{"--nats", bus}, trustLoopback...)...)
	if err != nil {
		return nil, err
	}
	defer origin.stop()
	o := b.options(origin, 0)
	o.Sites = nil
	o.Servers = append(o.Servers, nats.Process)
	o.Processes = edges
	o.Sources = 4 * edges
	shape(&o)
	for i := range edges {
		edge, err := child.Parlor(ctx, fmt.Sprint("edge ", i+1), "", b.parlor, "edge", "--origin", origin.Site.String(), "--nats", bus)
		if err != nil {
			return nil, err
		}
		defer edge.Stop()
		o.Sites = append(o.Sites, edge.Site)
		o.Servers = append(o.Servers, edge)
	}
	r, err := load.Run(ctx, o)
	return matchLines(fmt.Sprintf("%d players over %d edges, rounds of %d s", o.Players, edges, o.RoundSeconds), r), err
}
