package main

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"parlor/cmd/internal/load"
	"parlor/cmd/internal/wire"
)

// Each connection has some players, and each of them changes their mind nearly
// as often as the rules allow, so that every request is a new event.
const (
	playersEach = 10
	choicesEach = 10
)

var bodies = [2][]byte{load.ChoiceBody(1, "rock"), load.ChoiceBody(1, "paper")}

// choiceLoad is the requests that every server is sent.
type choiceLoad struct {
	load.Match
	tokens [][playersEach]string // by connection
}

func (b *bench) choices(ctx context.Context) ([]line, error) {
	var parlor, echo, redis, baseline samples
	requests := &choiceLoad{tokens: make([][playersEach]string, b.connections)}
	against := func(start func(context.Context) (*server, error), measure func(*server, []caller) error) func() error {
		return func() error {
			s, err := start(ctx)
			if err != nil {
				return err
			}
			defer s.stop()
			defer context.AfterFunc(ctx, s.Kill)()
			return withCallers(ctx, s.Site, b.connections, func(callers []caller) error { return measure(s, callers) })
		}
	}
	play := func(b *bench, into *samples) error {
		start := func(ctx context.Context) (*server, error) { return b.startParlor(ctx) }
		measure := against(start, func(s *server, callers []caller) error { return requests.parlor(ctx, s.Site, callers, into) })
		return measure()
	}
	err := b.alternate(
		func() error { return play(b, &parlor) },
		b.onBaseline(func(b *bench) error { return play(b, &baseline) }),
		against(b.startEcho, func(_ *server, callers []caller) error { return requests.peer(callers, &echo, requests.post()) }),
		against(b.startRedis, func(_ *server, callers []caller) error { return requests.peer(callers, &redis, xadd) }),
	)
	if err != nil {
		return nil, err
	}
	measure := fmt.Sprintf("Durable choices a second, %d connections", b.connections)
	lines := compare(measure, parlor, "empty Echo", echo).atLeast(0.55).besideBaseline(baseline)
	return append(lines, compare(measure, parlor, "Redis XADD", redis)), nil
}

// sender sends one choice and waits for its answer.
type sender func(c caller, token string, body []byte) error

// send has each connection wait for one answer before its next request.
func (l *choiceLoad) send(callers []caller, perPlayer int, send sender) (perSecond float64, _ error) {
	began := time.Now()
	err := each(callers, func(i int, c caller) (err error) {
		for n := 0; n < perPlayer*playersEach && err == nil; n++ {
			err = send(c, l.tokens[i][n%playersEach], bodies[n/playersEach%2])
		}
		return err
	})
	return float64(len(callers)*playersEach*perPlayer) / time.Since(began).Seconds(), err
}

// parlor plays one round on a server, and notes the rate of its choices.
func (l *choiceLoad) parlor(ctx context.Context, site *url.URL, callers []caller, into *samples) error {
	return l.play(ctx, site, callers, func() error {
		rate, err := l.send(callers, choicesEach, l.post())
		into.add(rate)
		return err
	})
}

// peer warms a server up with as many requests as Parlor has joins.
func (l *choiceLoad) peer(callers []caller, into *samples, send sender) error {
	if _, err := l.send(callers, 1, send); err != nil {
		return err
	}
	rate, err := l.send(callers, choicesEach, send)
	into.add(rate)
	return err
}

// play seats the players, and calls move to send all their choices.
func (l *choiceLoad) play(ctx context.Context, site *url.URL, callers []caller, move func() error) (err error) {
	host := load.NewHost(site, wire.Access{})
	defer host.Close()
	l.Match, err = host.Create(ctx, "", load.Pace{RoundSeconds: 120, FullRounds: true})
	if err != nil {
		return err
	}
	err = each(callers, func(i int, c caller) (err error) {
		for n := 0; n < playersEach && err == nil; n++ {
			l.tokens[i][n], err = c.join(l.Match, i*playersEach+n)
		}
		return err
	})
	if err != nil {
		return err
	}
	return startAndCount(ctx, host, l.Match, len(callers)*playersEach*choicesEach, move)
}

// startAndCount starts a match, and requires that move makes so many events.
func startAndCount(ctx context.Context, host *load.Host, m load.Match, choices int, move func() error) error {
	if err := host.Tell(ctx, m, "/start"); err != nil {
		return err
	}
	before, err := host.View(ctx, m)
	if err != nil {
		return err
	}
	if err := move(); err != nil {
		return err
	}
	after, err := host.View(ctx, m)
	if err == nil && after.Version-before.Version != int64(choices) {
		err = fmt.Errorf("%d choices made %d events", choices, after.Version-before.Version)
	}
	return err
}

func (l *choiceLoad) post() sender {
	path := l.Path("/choice")
	return func(c caller, token string, body []byte) error {
		_, err := c.post(path, token, body)
		return err
	}
}

// xadd is a sender for Redis.
func xadd(c caller, _ string, body []byte) error {
	if _, err := c.Write(appendXADD(make([]byte, 0, 192), body)); err != nil {
		return err
	}
	return readXADD(c)
}

// appendXADD adds the command that appends a choice to a Redis stream, with ids as long as a match's and a player's.
func appendXADD(commands, body []byte) []byte {
	const id = "01ARZ3NDEKTSV4RRFFQ69G5FAV"
	commands = append(commands, "*7\r\n"...)
	for _, word := range [...]string{"XADD", id, "*", "player", id, "choice", string(body)} {
		commands = append(commands, '$')
		commands = strconv.AppendInt(commands, int64(len(word)), 10)
		commands = append(commands, "\r\n"...)
		commands = append(commands, word...)
		commands = append(commands, "\r\n"...)
	}
	return commands
}

func readXADD(c caller) error {
	reply, err := c.Reader.ReadSlice('\n')
	if err != nil {
		return err
	}
	if reply[0] != '$' {
		return fmt.Errorf("XADD was answered with %q", reply)
	}
	_, err = c.Reader.ReadSlice('\n')
	return err
}
