package main

import (
	"context"
	"net/url"
	"time"

	"parlor/cmd/internal/load"
	"parlor/cmd/internal/wire"
)

// duel is a running match that never ends, because its two players always choose alike.
type duel struct {
	load.Match
	caller
	tokens [2]string
	round  int
}

func startDuel(ctx context.Context, site *url.URL, access wire.Access) (d *duel, err error) {
	host := load.NewHost(site, access)
	defer host.Close()
	d = &duel{round: 1}
	d.Match, err = host.Create(ctx, "", load.Pace{RoundSeconds: 120, ResultSeconds: 30})
	if err != nil {
		return nil, err
	}
	d.caller, err = call(ctx, site, access)
	if err != nil {
		return nil, err
	}
	for i := range d.tokens {
		d.tokens[i], err = d.join(d.Match, i)
		if err != nil {
			return nil, err
		}
	}
	return d, d.command("/start")
}

func (d *duel) command(routes ...string) error {
	for _, route := range routes {
		if _, err := d.post(d.Path(route), d.Token, nil); err != nil {
			return err
		}
	}
	return nil
}

func (d *duel) choose(player int) error {
	_, err := d.post(d.Path("/choice"), d.tokens[player], load.ChoiceBody(d.round, "rock"))
	return err
}

// nextRound cuts the showing of a result short.
func (d *duel) nextRound() error {
	d.round++
	return d.command("/pause", "/resume")
}

// playUntil keeps one request on its way at all times, and returns the longest wait for a reply.
func (d *duel) playUntil(done <-chan error) (longest time.Duration, _ error) {
	for {
		for _, request := range []func() error{
			func() error { return d.choose(0) },
			func() error { return d.choose(1) },
			func() error { return d.command("/pause") },
			func() error { return d.command("/resume") },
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
