package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"parlor/cmd/internal/load"
	"parlor/cmd/internal/wire"
)

// neighbour is a host whose replies are too large for a caller.
type neighbour struct {
	*load.Host
	*visitor
}

// nuisance is something large that one host does while others play.
type nuisance struct {
	name string
	do   func(context.Context, *neighbour, load.Match) error
}

func (b *bench) nuisances() []nuisance {
	seats := 10 * b.ticketsAtOnce()
	post := func(route string, body []byte) func(context.Context, *neighbour, load.Match) error {
		return func(ctx context.Context, host *neighbour, m load.Match) error { return host.tell(ctx, m, route, body) }
	}
	words := make([]string, 1000)
	for i := range words {
		words[i] = fmt.Sprint("denied", i, "word")
	}
	denyList, _ := json.Marshal(map[string][]string{"denyList": words}) // It always encodes.
	return []nuisance{
		{fmt.Sprintf("16 requests for %d tickets", b.ticketsAtOnce()), b.makeTickets},
		{fmt.Sprintf("a deny list of 1000 over %d seats", seats), post("/names", denyList)},
		{fmt.Sprintf("made-up names for %d seats", seats), post("/names", []byte(`{"generatedNames":true}`))},
		{fmt.Sprintf("Play again with %d seats", seats), func(ctx context.Context, host *neighbour, m load.Match) error {
			return errors.Join(host.Tell(ctx, m, "/cancel"), host.Tell(ctx, m, "/rematch"))
		}},
	}
}

func (b *bench) ticketsAtOnce() int { return min(b.players, 10_000) }

// makeTickets asks for tickets four times in each of four lobbies, all at once.
func (b *bench) makeTickets(ctx context.Context, host *neighbour, _ load.Match) (err error) {
	var lobbies [4]load.Match
	for i := range lobbies {
		lobbies[i], err = host.Create(ctx, "", load.Pace{RoundSeconds: 10})
		if err != nil {
			return err
		}
	}
	var group errgroup.Group
	for i := range 16 {
		group.Go(func() error {
			return host.tell(ctx, lobbies[i%len(lobbies)], "/links", fmt.Appendf(nil, `{"count":%d}`, b.ticketsAtOnce()))
		})
	}
	err = group.Wait()
	for _, m := range lobbies {
		err = errors.Join(err, host.Tell(ctx, m, "/cancel"))
	}
	return err
}

func (b *bench) neighbours(ctx context.Context) (lines []line, _ error) {
	nuisances := b.nuisances()
	own := make([]samples, len(nuisances))
	baseline := make([]samples, len(nuisances))
	err := b.alternate(
		func() error { return b.disturb(ctx, nuisances, own) },
		b.onBaseline(func(b *bench) error { return b.disturb(ctx, nuisances, baseline) }),
	)
	if err != nil {
		return nil, err
	}
	for i, n := range nuisances {
		measure := "Longest wait of a move during " + n.name + ", ms"
		if b.baseline == "" {
			lines = append(lines, report(measure, own[i]...))
		} else {
			lines = append(lines, compare(measure, own[i], "baseline", baseline[i]))
		}
	}
	return lines, nil
}

// disturb fills a large lobby, and plays a duel beside each nuisance.
func (b *bench) disturb(ctx context.Context, nuisances []nuisance, waits []samples) error {
	s, err := b.startParlor(ctx)
	if err != nil {
		return err
	}
	defer s.stop()
	defer context.AfterFunc(ctx, s.Kill)()
	host := &neighbour{Host: load.NewHost(s.Site, wire.Access{}), visitor: newVisitor(s.Site, nil)}
	defer host.Close()
	m, err := host.Create(ctx, "", load.Pace{RoundSeconds: 10})
	if err != nil {
		return err
	}
	if err := b.fill(ctx, s, m, 10*b.ticketsAtOnce()); err != nil {
		return err
	}
	d, err := startDuel(ctx, s.Site, wire.Access{})
	if err != nil {
		return err
	}
	defer d.Close()
	for i, n := range nuisances {
		done := make(chan error, 1)
		go func() { done <- n.do(ctx, host, m) }()
		longest, err := d.playUntil(done)
		if err != nil {
			return fmt.Errorf("%s: %w", n.name, err)
		}
		waits[i].add(milliseconds(longest))
	}
	return nil
}
