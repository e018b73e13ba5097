package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"parlor/cmd/internal/load"
)

// hall is the samples of whole phones that join, play a round and follow Play again.
type hall struct {
	kib      samples
	mib      samples
	seating  samples
	again    samples
	micros   samples
	resultMs samples
}

func (b *bench) playHall(ctx context.Context, into *hall, over protocol, phones, connections int) error {
	s, err := b.startParlorOver(ctx, over)
	if err != nil {
		return err
	}
	defer s.stop()
	o := b.options(s, phones)
	o.Phones = true
	o.Connections = connections
	o.Access = b.access(over)
	o.Rounds = cmp.Or(b.rounds, 1)
	o.RoundSeconds = 4
	o.Think = 3 * time.Second
	r, err := load.Run(ctx, o)
	if err != nil {
		return err
	}
	if !r.Correct() {
		return fmt.Errorf("%s %q", r.Verdict(), r.Problems)
	}
	if !r.KeptUp() {
		b.say("  %s over %s: %d moves were late, and %d streams dropped", b.parlor, over, r.Late, r.Dropped)
	}
	into.kib.add(r.KiBPerPlayer(r.Servers[0]))
	into.mib.add(float64(r.Servers[0].PeakBytes >> 20))
	into.micros.add(r.MicrosPerMove(r.Servers[0]))
	into.seating.add(r.SeatingSeconds)
	into.again.add(r.AgainSeconds)
	into.resultMs.add(r.ResultMs.Median)
	return nil
}

// phones takes each program over the protocol that it would choose for a browser.
func (b *bench) phones(ctx context.Context) ([]line, error) {
	return b.compareHalls(ctx, (*bench).preferred)
}

func (b *bench) plainPhones(ctx context.Context) ([]line, error) {
	return b.compareHalls(ctx, func(*bench, context.Context) (protocol, error) { return plain, nil })
}

func (b *bench) compareHalls(ctx context.Context, choose func(*bench, context.Context) (protocol, error)) ([]line, error) {
	phones := b.players * 4 / 5 // Each has two connections.
	var own, baseline hall
	var ownProtocol, baselineProtocol protocol
	play := func(b *bench, into *hall, over *protocol) (err error) {
		*over, err = choose(b, ctx)
		if err != nil {
			return err
		}
		return b.playHall(ctx, into, *over, phones, 2)
	}
	err := b.alternate(
		func() error { return play(b, &own, &ownProtocol) },
		b.onBaseline(func(b *bench) error { return play(b, &baseline, &baselineProtocol) }),
	)
	if err != nil {
		return nil, err
	}
	row := func(measure string, own, against samples, most float64) line {
		if len(against) == 0 {
			return report(measure, own...)
		}
		l := compare(measure, own, "baseline over "+string(baselineProtocol), against)
		if most > 0 {
			l = l.atMost(most)
		}
		return l
	}
	return []line{
		row(fmt.Sprintf("%d whole phones over %s: most memory for each, KiB", phones, ownProtocol), own.kib, baseline.kib, 0.4),
		row("  from Play again until the last is live, s", own.again, baseline.again, 0.35),
		row("  the server's most memory, MiB", own.mib, baseline.mib, 0),
		row("  seating them all, s", own.seating, baseline.seating, 0),
		row("  CPU a move, µs", own.micros, baseline.micros, 0),
		row("  a result to the last, ms", own.resultMs, baseline.resultMs, 0),
	}, nil
}

// protocols is what the choice of a protocol over TLS rests on. Over HTTP/1.1 a browser
// opens up to six connections for a page's assets, and keeps them.
func (b *bench) protocols(ctx context.Context) ([]line, error) {
	phones := b.players / 5
	var one, two, six hall
	err := b.alternate(
		func() error { return b.playHall(ctx, &one, http2, phones, 1) },
		func() error { return b.playHall(ctx, &two, http1, phones, 2) },
		func() error { return b.playHall(ctx, &six, http1, phones, 6) },
	)
	if err != nil {
		return nil, err
	}
	rows := func(h hall, connections int) []line {
		title := fmt.Sprintf("%d whole phones over %s with %d connections: most memory for each, KiB", phones, http1, connections)
		return []line{
			compare(title, h.kib, string(http2), one.kib),
			compare("  seating them all, s", h.seating, string(http2), one.seating),
			compare("  CPU a move, µs", h.micros, string(http2), one.micros),
		}
	}
	return slices.Concat(rows(two, 2), rows(six, 6)), nil
}
