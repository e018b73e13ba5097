package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"golang.org/x/sync/errgroup"

	"parlor/cmd/internal/load"
	"parlor/cmd/internal/wire"
)

// neighbour is a host whose replies are too large for a caller.
type neighbour struct {
	*load.Host
	site *url.URL
}

func (n *neighbour) send(ctx context.Context, m load.Match, route string, body []byte) error {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, n.site.String()+m.Path(route), bytes.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "Bearer "+m.Token)
	req.Close = true
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	_, err = io.Copy(io.Discard, res.Body)
	if err == nil && res.StatusCode != http.StatusOK {
		err = fmt.Errorf("POST %s: status %d", route, res.StatusCode)
	}
	return err
}

// nuisance is something large that one host does while others play.
type nuisance struct {
	name string
	do   func(context.Context, *neighbour, load.Match) error
}

func (b *bench) nuisances() []nuisance {
	seats := 10 * b.ticketsAtOnce()
	post := func(route string, body []byte) func(context.Context, *neighbour, load.Match) error {
		return func(ctx context.Context, host *neighbour, m load.Match) error { return host.send(ctx, m, route, body) }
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
			return host.send(ctx, lobbies[i%len(lobbies)], "/links", fmt.Appendf(nil, `{"count":%d}`, b.ticketsAtOnce()))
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
	host := &neighbour{load.NewHost(s.Site, wire.Access{}), s.Site}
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

func (b *bench) fill(ctx context.Context, s *server, m load.Match, seats int) error {
	var group errgroup.Group
	for first := range b.connections {
		group.Go(func() error {
			c, err := call(ctx, s.Site, wire.Access{})
			if err != nil {
				return err
			}
			defer c.Close()
			for seat := first; seat < seats && err == nil; seat += b.connections {
				_, err = c.join(m, seat)
			}
			return err
		})
	}
	return group.Wait()
}

// playUntil keeps one request on its way at all times, and returns the longest wait for a reply.
func (d *duel) playUntil(done <-chan error) (longest time.Duration, _ error) {
	for {
		for _, request := range []func() error{
			func() error { return d.choose(0) }, func() error { return d.choose(1) },
			func() error { return d.command("/pause") }, func() error { return d.command("/resume") },
		} {
			began := time.Now()
			if err := request(); err != nil {
				return 0, err
			}
			longest = max(longest, time.Since(began))
		}
		d.round++
		select {
		case err := <-done:
			return longest, err
		default:
		}
	}
}
