package main

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"parlor/cmd/internal/child"
	"parlor/cmd/internal/load"
	"parlor/cmd/internal/wire"
)

// manyMatches is the length of the long room.
const manyMatches = 50

// guest is the reply to a join.
type guest struct {
	PlayerID     string `json:"playerId"`
	RecoveryCode string `json:"recoveryCode"`
}

// personalCommand is a request about one person, which holds in every match of their room.
type personalCommand struct {
	name  string
	route string
	body  func(guest) string
}

var personalCommands = []personalCommand{
	{"A recovery", "/recover", func(g guest) string { return fmt.Sprintf(`{"code":%q}`, g.RecoveryCode) }},
	{"A rename", "/rename", func(g guest) string { return fmt.Sprintf(`{"playerId":%q,"name":"Renamed"}`, g.PlayerID) }},
	{"An erasure", "/erase", func(g guest) string { return fmt.Sprintf(`{"playerId":%q}`, g.PlayerID) }},
}

// playedRoom is a server with one room, all of whose matches are finished.
type playedRoom struct {
	*server
	program string
	// first is the match that requests name, since it is the furthest from memory.
	first load.Match
	// guests have not been the subject of a request yet.
	guests []guest
	// warm and cold have the milliseconds of each personal command, the second just after a start.
	warm []samples
	cold []samples
}

func (b *bench) rooms(ctx context.Context) ([]line, error) {
	var all []*playedRoom
	var measurements []func() error
	add := func(program string, matches int) error {
		r, err := b.playRoom(ctx, program, matches)
		if err != nil {
			return err
		}
		all = append(all, r)
		measurements = append(measurements, func() error { return r.measure(ctx, b.settle) })
		return nil
	}
	defer func() {
		for _, r := range all {
			r.stop()
		}
	}()
	if err := add(b.parlor, manyMatches); err != nil {
		return nil, err
	}
	if err := add(b.parlor, 1); err != nil {
		return nil, err
	}
	if err := b.onBaseline(func(b *bench) error { return add(b.parlor, manyMatches) })(); err != nil {
		return nil, err
	}
	if err := b.alternate(measurements...); err != nil {
		return nil, err
	}
	var lines []line
	for i, command := range personalCommands {
		measure := fmt.Sprintf("%s in a room of %d matches of %d, ms", command.name, manyMatches, b.players)
		lines = append(lines, roomLines(measure, all, func(r *playedRoom) samples { return r.warm[i] })...)
		lines = append(lines, roomLines("  the first after a restart", all, func(r *playedRoom) samples { return r.cold[i] })...)
	}
	return lines, nil
}

// roomLines compares the long room with the short one, and with the baseline's if there is one.
func roomLines(measure string, all []*playedRoom, pick func(*playedRoom) samples) []line {
	l := compare(measure, pick(all[0]), "one match", pick(all[1])).atMost(2)
	if len(all) == 2 {
		return []line{l}
	}
	return l.besideBaseline(pick(all[2]))
}

// playRoom fills a room, and finishes so many matches in it by the draw. It leaves the server stopped.
func (b *bench) playRoom(ctx context.Context, program string, matches int) (*playedRoom, error) {
	b.say("  playing %d matches", matches)
	s, err := b.launch(func(dir, address string) (*child.Process, error) {
		return child.Parlor(ctx, "origin", address, program, "serve", "--data", dir, "--max-room-mib", "0")
	})
	if err != nil {
		return nil, err
	}
	defer s.Stop()
	r := &playedRoom{server: s, program: program}
	r.warm = make([]samples, len(personalCommands))
	r.cold = make([]samples, len(personalCommands))
	host := load.NewHost(s.Site, wire.Access{})
	defer host.Close()
	r.first, err = host.Create(ctx, "", load.Pace{RoundSeconds: 120})
	if err != nil {
		return nil, err
	}
	if err := r.seatGuests(ctx, 2*len(personalCommands)*b.repeats); err != nil {
		return nil, err
	}
	if err := b.fill(ctx, s, r.first, b.players-len(r.guests)); err != nil {
		return nil, err
	}
	m := r.first
	for number := 1; ; number++ {
		for _, route := range []string{"/start", "/finish"} {
			if err := host.Tell(ctx, m, route); err != nil {
				return nil, err
			}
		}
		if number == matches {
			return r, nil
		}
		m, err = host.PlayAgain(ctx, m)
		if err != nil {
			return nil, err
		}
	}
}

func (r *playedRoom) seatGuests(ctx context.Context, count int) error {
	c, err := call(ctx, r.Site, wire.Access{})
	if err != nil {
		return err
	}
	defer c.Close()
	r.guests = make([]guest, count)
	for i := range r.guests {
		reply, err := c.post(r.first.JoinAll, "", fmt.Appendf(nil, `{"name":"Guest %d"}`, i))
		if err != nil {
			return err
		}
		if err := json.Unmarshal(reply, &r.guests[i]); err != nil {
			return err
		}
	}
	return nil
}

// measure starts the server anew for each command, and sends that twice.
func (r *playedRoom) measure(ctx context.Context, settle time.Duration) error {
	for i, command := range personalCommands {
		p, err := child.Parlor(ctx, "origin", "", r.program, "serve", "--data", r.dir)
		if err != nil {
			return err
		}
		r.Process = p
		if err := awaitQuiet(ctx, p, settle); err != nil {
			return err
		}
		for _, into := range []*samples{&r.cold[i], &r.warm[i]} {
			took, err := r.send(ctx, command)
			if err != nil {
				return err
			}
			into.add(milliseconds(took))
		}
		p.Stop()
	}
	return nil
}

// awaitQuiet returns once a server has finished what its start set going, such as the statistics.
func awaitQuiet(ctx context.Context, p *child.Process, period time.Duration) error {
	for ctx.Err() == nil {
		before := p.Usage().CPU
		time.Sleep(period)
		if p.Usage().CPU-before <= period/20 {
			return nil
		}
	}
	return ctx.Err()
}

func (r *playedRoom) send(ctx context.Context, command personalCommand) (time.Duration, error) {
	subject := r.guests[0]
	r.guests = r.guests[1:]
	host := newVisitor(r.Site, nil)
	began := time.Now()
	err := host.tell(ctx, r.first, command.route, []byte(command.body(subject)))
	return time.Since(began), err
}
