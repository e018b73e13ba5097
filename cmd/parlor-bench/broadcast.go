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
	// frame is Parlor's last result, which nchan is then given to send.
	frame []byte
}

// resultSender has a server send one result, and returns how long it took to reach the whole audience.
type resultSender func(*audience) (time.Duration, error)

func (b *bench) broadcast(ctx context.Context) ([]line, error) {
	var parlor, nchan, stalled, baseline fanOut
	stalls := max(1, b.players/100)
	err := b.alternate(
		func() error { return b.broadcastParlor(ctx, &parlor, plain, 0) },
		func() error { return b.broadcastNchan(ctx, &nchan, plain, parlor.frame) },
		func() error { return b.broadcastParlor(ctx, &stalled, plain, stalls) },
		b.onBaseline(func(b *bench) error { return b.broadcastParlor(ctx, &baseline, plain, 0) }),
	)
	if err != nil {
		return nil, err
	}
	result := fmt.Sprintf("A result of %d bytes to the last of %d clients, ms", len(parlor.frame), b.players)
	withStalled := fmt.Sprintf("The same, with %d more that do not read, ms", stalls)
	return slices.Concat(
		compare(result, parlor.ms, "nchan", nchan.ms).atMost(1).besideBaseline(baseline.ms),
		[]line{compare(withStalled, stalled.ms, "without them", parlor.ms).atMost(1.2)},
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
		err := b.alternate(
			func() error { return b.broadcastParlor(ctx, &parlor, c.over, 0) },
			func() error { return b.broadcastNchan(ctx, &nchan, c.over, parlor.frame) },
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
func (b *bench) watch(ctx context.Context, s *server, over protocol, path string, into *fanOut, result resultSender) error {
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
// sent, so the commit is inside Parlor's time.
func (b *bench) broadcastParlor(ctx context.Context, into *fanOut, over protocol, stalls int) error {
	s, err := b.startParlorOver(ctx, over)
	if err != nil {
		return err
	}
	defer s.stop()
	d, err := startDuel(ctx, s.Site, b.access(over))
	if err != nil {
		return err
	}
	defer d.Close()
	stalled, err := stall(ctx, s.Site, d, stalls)
	defer stalled.closeAll()
	if err != nil {
		return err
	}
	playRound := func(a *audience) (time.Duration, error) {
		pause(ctx, quietGap)
		if err := d.choose(0); err != nil {
			return 0, err
		}
		took, frame, err := a.timeDelivery(ctx, resultMark, func() error { return d.choose(1) })
		if err != nil {
			return 0, err
		}
		into.frame = frame
		_, _, err = a.timeDelivery(ctx, `"phase":"choosing"`, d.nextRound)
		return took, err
	}
	if err := b.watch(ctx, s, over, d.Path("/stream"), into, playRound); err != nil {
		return err
	}
	return stalled.confirm(d)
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
	publish := func() error {
		_, err := publisher.post("/publish", "", payload)
		return err
	}
	return b.watch(ctx, s, over, "/stream", into, func(a *audience) (time.Duration, error) {
		pause(ctx, quietGap)
		took, _, err := a.timeDelivery(ctx, resultMark, publish)
		return took, err
	})
}
