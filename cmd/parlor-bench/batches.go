package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"parlor/cmd/internal/child"
	"parlor/cmd/internal/load"
	"parlor/cmd/internal/wire"
)

// trustLoopback are the flags of an origin whose edges run beside it.
var trustLoopback = []string{"--trusted-proxies", "127.0.0.1"}

// hopCost is the samples of the CPU that a move through an edge takes, in microseconds.
type hopCost struct {
	origin samples
	edge   samples
}

func (b *bench) hop(ctx context.Context) ([]line, error) {
	var own, baseline hopCost
	err := b.alternate(
		func() error { return b.moveThroughEdge(ctx, &own) },
		b.onBaseline(func(b *bench) error { return b.moveThroughEdge(ctx, &baseline) }),
	)
	if err != nil {
		return nil, err
	}
	origin := fmt.Sprintf("The origin's CPU a move through an edge, %d connections, µs", b.connections)
	const edge = "  the edge's"
	if b.baseline == "" {
		return []line{report(origin, own.origin...), report(edge, own.edge...)}, nil
	}
	return []line{
		compare(origin, own.origin, "baseline", baseline.origin).atMost(0.2),
		compare(edge, own.edge, "baseline", baseline.edge).atMost(0.6),
	}, nil
}

// moveThroughEdge sends the load of the benchmark choices to a real edge.
func (b *bench) moveThroughEdge(ctx context.Context, into *hopCost) error {
	nats, err := b.startNATS(ctx)
	if err != nil {
		return err
	}
	defer nats.stop()
	bus := "nats://" + nats.Site.Host
	origin, err := b.startParlor(ctx, append([]string{"--nats", bus}, trustLoopback...)...)
	if err != nil {
		return err
	}
	defer origin.stop()
	edge, err := child.Parlor(ctx, "edge", "", b.parlor, "edge", "--origin", origin.Site.String(), "--nats", bus)
	if err != nil {
		return err
	}
	defer edge.Stop()
	defer context.AfterFunc(ctx, edge.Kill)()
	requests := &choiceLoad{tokens: make([][playersEach]string, b.connections)}
	return withCallers(ctx, edge.Site, b.connections, func(callers []caller) error {
		return requests.play(ctx, edge.Site, callers, func() error {
			originBefore := origin.Usage().CPU
			edgeBefore := edge.Usage().CPU
			_, err := requests.send(callers, choicesEach, requests.post())
			moves := b.connections * playersEach * choicesEach
			into.origin.add(microsEach(origin.Usage().CPU-originBefore, moves))
			into.edge.add(microsEach(edge.Usage().CPU-edgeBefore, moves))
			return err
		})
	})
}

func microsEach(total time.Duration, count int) float64 {
	return float64(total.Microseconds()) / float64(count)
}

func (b *bench) batches(ctx context.Context) ([]line, error) {
	const target = 100_000
	players := 5 * b.players
	var parlor, single, pipelined samples
	requests := &choiceLoad{tokens: make([][playersEach]string, b.connections)}
	onRedis := func(connections int, measure func([]caller) error) func() error {
		return func() error {
			s, err := b.startRedis(ctx)
			if err != nil {
				return err
			}
			defer s.stop()
			defer context.AfterFunc(ctx, s.Kill)()
			return withCallers(ctx, s.Site, connections, measure)
		}
	}
	err := b.alternate(
		func() error { return b.feedMoves(ctx, players, &parlor) },
		onRedis(b.connections, func(callers []caller) error { return requests.peer(callers, &single, xadd) }),
		onRedis(feederLanes, func(callers []caller) error { return pipeline(ctx, callers, players*choicesEach, &pipelined) }),
	)
	if err != nil {
		return nil, err
	}
	measure := fmt.Sprintf("Durable moves a second, %d batches of %d under way", feederLanes, feederDepth)
	return []line{
		report(measure, parlor...).must(fmt.Sprint("at least ", target), parlor.median() >= target),
		compare("  against one command a request", parlor, "Redis XADD", single),
		compare("  against pipelines as deep", parlor, "Redis XADD", pipelined),
	}, nil
}

// feedMoves has each player change their mind again and again, so that every request is a new event.
func (b *bench) feedMoves(ctx context.Context, players int, into *samples) error {
	s, err := b.startParlor(ctx, trustLoopback...)
	if err != nil {
		return err
	}
	defer s.stop()
	host := load.NewHost(s.Site, wire.Access{})
	defer host.Close()
	f := newFeeder(s.Site)
	defer f.close()
	m, err := host.Create(ctx, "", load.Pace{RoundSeconds: 120, FullRounds: true})
	if err != nil {
		return err
	}
	seats, err := f.join(ctx, m, players)
	if err != nil {
		return err
	}
	order := rand.Perm(players) //nolint:gosec // Moves come in no order.
	return startAndCount(ctx, host, m, players*choicesEach, func() error {
		began := time.Now()
		for n := range choicesEach {
			if err := f.choose(ctx, m, seats, order, func(int) []byte { return bodies[n%2] }); err != nil {
				return err
			}
		}
		into.add(float64(players*choicesEach) / time.Since(began).Seconds())
		return nil
	})
}

// pipeline sends Redis as many commands at a time as a feeder has requests.
func pipeline(ctx context.Context, callers []caller, count int, into *samples) error {
	began := time.Now()
	err := inLanes(ctx, count, func(_ context.Context, lane, from, to int) error {
		var commands []byte
		for i := from; i < to; i++ {
			commands = appendXADD(commands, bodies[i%2])
		}
		c := callers[lane]
		_, err := c.Write(commands)
		for i := from; i < to && err == nil; i++ {
			err = readXADD(c)
		}
		return err
	})
	into.add(float64(count) / time.Since(began).Seconds())
	return err
}
