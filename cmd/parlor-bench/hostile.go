package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"sync"
	"time"

	"parlor/cmd/internal/child"
	"parlor/cmd/internal/load"
)

const (
	mostMiBUnderFlood = 768
	// hoardedLobbies take two requests each.
	hoardedLobbies = 75
	// retryGap keeps a flood of refused requests from taking the clients' share of the cores.
	retryGap = 500 * time.Millisecond
)

// flood is one anonymous host who does all they can to end the server.
type flood struct {
	*visitor
	players int
	// lobbies are those that have guests, and tickets is a room with many links.
	lobbies []load.Match
	tickets load.Match
	running sync.WaitGroup
}

// hostile has a second address host one evening after another during a flood, and one more after a restart.
func (b *bench) hostile(ctx context.Context) ([]line, error) {
	s, err := b.startParlor(ctx)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	f := &flood{visitor: newVisitor(s.Site, net.IPv4(127, 0, 0, 2)), players: b.players}
	if err := f.prepare(ctx); err != nil {
		return nil, err
	}
	b.say("  %d lobbies have their guests, at %d MiB", len(f.lobbies), s.Usage().Peak>>20)
	logo, err := deepPNG(500)
	if err != nil {
		return nil, err
	}
	other := newVisitor(s.Site, net.IPv4(127, 0, 0, 3))
	var evenings samples
	refusals := 0
	hostEvening := func() {
		began := time.Now()
		if err := other.hostEvening(ctx, logo); err != nil {
			b.say("  %v", err)
			refusals++
		}
		evenings.add(milliseconds(time.Since(began)))
	}

	flooding, stop := context.WithCancel(ctx)
	err = f.start(flooding)
	mostEvenings := min(b.players/10, 25) // An address may upload 30 logos at once.
	for i := 0; err == nil && i < mostEvenings; i++ {
		time.Sleep(b.settle / 2)
		hostEvening()
	}
	peak := float64(s.Usage().Peak) / (1 << 20)
	stop()
	f.running.Wait()
	if err != nil {
		return nil, err
	}

	s.Kill()
	s.Process, err = child.Parlor(ctx, "origin", s.Site.Host, b.parlor, "serve", "--data", s.dir)
	if err != nil {
		return nil, err
	}
	hostEvening()
	return []line{
		report("Most memory under one host's flood, MiB", peak).must(fmt.Sprint("under ", mostMiBUnderFlood), peak < mostMiBUnderFlood),
		report("Another address's evenings that met a refusal", float64(refusals)).must("none", refusals == 0),
		report("All the requests of one such evening, ms", evenings...),
	}, nil
}

// prepare makes the tickets, and imports guests into lobbies a year ahead until that is refused.
func (f *flood) prepare(ctx context.Context) (err error) {
	settings := fmt.Sprintf(`{"name":"Next year","startingTime":%q}`, time.Now().AddDate(0, 0, 364).Format(time.RFC3339))
	f.tickets, err = f.create(ctx, settings)
	if err != nil {
		return err
	}
	for range 5 {
		count := fmt.Appendf(nil, `{"count":%d}`, min(f.players, 10_000)-1)
		if err := f.tell(ctx, f.tickets, "/links", count); err != nil {
			return err
		}
	}
	list := guestList(min(5*f.players, 50_000), 0)
	for range min(f.players/10, hoardedLobbies) {
		m, err := f.create(ctx, settings)
		if err == nil {
			err = f.tell(ctx, m, "/guests", list)
		}
		if err != nil && len(f.lobbies) == 0 {
			return err
		}
		if err != nil {
			break
		}
		f.lobbies = append(f.lobbies, m)
	}
	return nil //nolint:nilerr // The flood goes on until its share is refused.
}

// start sets off every kind of heavy request, until ctx ends.
func (f *flood) start(ctx context.Context) error {
	swollen, listErr := swollenLists(f.players)
	side := int(math.Sqrt(1690 * float64(min(f.players, 10_000)))) // With 10,000 players, as large as is allowed.
	deep, logoErr := deepPNG(side)
	if err := errors.Join(listErr, logoErr); err != nil {
		return err
	}
	f.upload(ctx, 10, "/guests/preview", swollen...)
	f.upload(ctx, 6, "/logo", progressiveJPEG(side), deep)
	f.repeat(ctx, 14, func(i int) error { return f.replay(ctx, f.lobby(i)) })
	f.upload(ctx, max(1, f.players/100), "/guests", guestList(min(5*f.players, 50_000), 280))
	for i := range max(2, f.players/100) {
		route := []string{"/links", "/links.csv"}[i%2]
		head := fmt.Appendf(nil, "GET %s HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\n\r\n", f.tickets.Path(route), f.tickets.Token)
		if err := f.hold(ctx, head); err != nil {
			return err
		}
	}
	f.running.Go(func() { f.stallBodies(ctx) })
	return nil
}

func (f *flood) lobby(i int) load.Match { return f.lobbies[i%len(f.lobbies)] }

func (f *flood) upload(ctx context.Context, atOnce int, route string, files ...[]byte) {
	f.repeat(ctx, atOnce, func(i int) error { return f.tell(ctx, f.lobby(i), route, files[i%len(files)]) })
}

// repeat keeps so many requests going. Each sender has its number.
func (f *flood) repeat(ctx context.Context, senders int, send func(number int) error) {
	for number := range senders {
		f.running.Go(func() {
			for ctx.Err() == nil {
				if send(number) != nil {
					time.Sleep(retryGap)
				}
			}
		})
	}
}

// stallBodies opens nearly as many connections as a limit of 20,000 files allows, and leaves
// each body a byte short. One in twenty is as large as a body may be.
func (f *flood) stallBodies(ctx context.Context) {
	stalled := func(size int) []byte {
		head := fmt.Appendf(nil, "POST /api/newMatch HTTP/1.1\r\nHost: x\r\nContent-Length: %d\r\n\r\n", size)
		return append(head, bytes.Repeat([]byte(" "), size-1)...)
	}
	small := stalled(100)
	large := stalled(256 << 10)
	for i := 0; i < min(f.players, 10_000)*19/10 && ctx.Err() == nil; i++ {
		request := small
		if i%20 == 0 {
			request = large
		}
		_ = f.hold(ctx, request) // The server may hang up.
	}
}
