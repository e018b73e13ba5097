package main

import (
	"context"
	"fmt"
	"slices"
	"time"
)

const (
	resultMark = `"phase":"results"`
	// Each server sends one result to warm up, and then this many, whose median is its sample.
	timedResults = 9
	// quietGap is the quiet before each result.
	quietGap = 200 * time.Millisecond
)

// fanOut is the samples of one way to broadcast.
type fanOut struct {
	ms  samples
	kib samples
}

func (b *bench) broadcast(ctx context.Context) ([]line, error) {
	var parlor, nchan, stalled, baseline fanOut
	var payload []byte
	stalls := max(1, b.players/100)
	err := b.alternate(
		func() (err error) { payload, err = b.broadcastParlor(ctx, &parlor, plain, 0); return err },
		func() error { return b.broadcastNchan(ctx, &nchan, plain, payload) },
		func() error { _, err := b.broadcastParlor(ctx, &stalled, plain, stalls); return err },
		b.onBaseline(func(b *bench) error { _, err := b.broadcastParlor(ctx, &baseline, plain, 0); return err }),
	)
	if err != nil {
		return nil, err
	}
	result := fmt.Sprintf("A result of %d bytes to the last of %d clients, ms", len(payload), b.players)
	return slices.Concat(
		compare(result, parlor.ms, "nchan", nchan.ms).atMost(1).besideBaseline(baseline.ms),
		[]line{compare(fmt.Sprintf("The same, with %d more that do not read, ms", stalls), stalled.ms, "without them", parlor.ms).atMost(1.2)},
		compare("Memory for each idle stream, KiB", parlor.kib, "nchan", nchan.kib).atMost(1).besideBaseline(baseline.kib),
	), nil
}

// secure is broadcast over TLS 1.3, with each client on a connection of its own.
func (b *bench) secure(ctx context.Context) (lines []line, _ error) {
	for _, c := range []struct {
		over       protocol
		mostMemory float64
	}{{http1, 0.5}, {http2, 1.25}} {
		var parlor, nchan fanOut
		var payload []byte
		err := b.alternate(
			func() (err error) { payload, err = b.broadcastParlor(ctx, &parlor, c.over, 0); return err },
			func() error { return b.broadcastNchan(ctx, &nchan, c.over, payload) },
		)
		if err != nil {
			return nil, err
		}
		lines = append(lines,
			compare(fmt.Sprintf("A result to the last of %d clients, %s, ms", b.players, c.over), parlor.ms, "nchan", nchan.ms).atMost(0.9),
			compare("  memory for each idle stream, KiB", parlor.kib, "nchan", nchan.kib).atMost(c.mostMemory))
	}
	return lines, nil
}

// watch connects the audience, notes what that cost, and times some results.
func (b *bench) watch(ctx context.Context, s *server, over protocol, path string, into *fanOut, result func(*audience) (time.Duration, error)) error {
	pause(ctx, quietGap)
	before := s.Proportional()
	a, err := connectAudience(ctx, b.access(over).Dialer(), s.Site, path, b.players)
	defer a.closeAll()
	if err != nil {
		return err
	}
	a.listen()
	pause(ctx, b.settle)
	into.kib.add(float64(s.Proportional()-before) / 1024 / float64(b.players))
	var times samples
	for range 1 + timedResults {
		took, err := result(a)
		if err != nil {
			return err
		}
		times.add(milliseconds(took))
	}
	into.ms.add(times[1:].median())
	return nil
}

// broadcastParlor starts its clock before the move that closes a round is
// sent, so the commit is inside Parlor's time. It returns a result's frame.
func (b *bench) broadcastParlor(ctx context.Context, into *fanOut, over protocol, stalls int) (payload []byte, _ error) {
	s, err := b.startParlorOver(ctx, over)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	d, err := startDuel(ctx, s.Site, b.access(over))
	if err != nil {
		return nil, err
	}
	defer d.Close()
	stalled, err := stall(ctx, s.Site, d, stalls)
	defer stalled.closeAll()
	if err != nil {
		return nil, err
	}
	err = b.watch(ctx, s, over, d.Path("/stream"), into, func(a *audience) (took time.Duration, err error) {
		pause(ctx, quietGap)
		err = d.choose(0)
		if err == nil {
			took, payload, err = a.timeDelivery(ctx, resultMark, func() error { return d.choose(1) })
		}
		if err == nil {
			_, _, err = a.timeDelivery(ctx, `"phase":"choosing"`, d.nextRound)
		}
		return took, err
	})
	if err != nil {
		return nil, err
	}
	return payload, stalled.confirm(d)
}

func (b *bench) broadcastNchan(ctx context.Context, into *fanOut, over protocol, payload []byte) error {
	s, err := b.startNchan(ctx, over)
	if err != nil {
		return err
	}
	defer s.stop()
	publisher, err := call(ctx, s.Site, b.access(over))
	if err != nil {
		return err
	}
	defer publisher.Close()
	return b.watch(ctx, s, over, "/stream", into, func(a *audience) (time.Duration, error) {
		pause(ctx, quietGap)
		took, _, err := a.timeDelivery(ctx, resultMark, func() error { _, err := publisher.post("/publish", "", payload); return err })
		return took, err
	})
}
