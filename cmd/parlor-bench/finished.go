package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"parlor/cmd/internal/child"
	"parlor/cmd/internal/load"
	"parlor/cmd/internal/wire"
)

// seeks is how many random versions a sample of seeking is the mean of.
const seeks = 40

// finishedMatch is a stopped server with one match that was played to its winner, ghosts playing on.
type finishedMatch struct {
	load.Match
	program string
	dir     string
	// These are milliseconds of the server's CPU.
	view    samples
	opening samples
	seek    samples
}

// roundView is what playing needs of a view.
type roundView struct {
	Version   int64
	Phase     string
	LastRound struct{ Out []string }
}

func (b *bench) finished(ctx context.Context) ([]line, error) {
	var own, baseline finishedMatch
	if err := own.play(ctx, b); err != nil {
		return nil, err
	}
	if err := b.onBaseline(func(b *bench) error { return baseline.play(ctx, b) })(); err != nil {
		return nil, err
	}
	err := b.alternate(
		func() error { return own.measure(ctx, b.settle) },
		b.onBaseline(func(b *bench) error { return baseline.measure(ctx, b.settle) }),
	)
	if err != nil {
		return nil, err
	}
	return []line{
		againstBaseline(fmt.Sprintf("CPU of a finished match's first view, %d players, ms", b.players), own.view, baseline.view, 0.1),
		againstBaseline("  opening its replay, ms", own.opening, baseline.opening, 0.5),
		againstBaseline("  a seek, ms", own.seek, baseline.seek, 0.25),
	}, nil
}

func (m *finishedMatch) play(ctx context.Context, b *bench) error {
	b.say("  playing a match")
	s, err := b.startParlor(ctx)
	if err != nil {
		return err
	}
	defer s.Stop()
	m.program = b.parlor
	m.dir = s.dir
	host := load.NewHost(s.Site, wire.Access{})
	defer host.Close()
	m.Match, err = host.Create(ctx, "", load.Pace{RoundSeconds: 120, ResultSeconds: 30})
	if err != nil {
		return err
	}
	callers := make([]caller, min(b.players, b.connections))
	for i := range callers {
		callers[i], err = call(ctx, s.Site, wire.Access{})
		if err != nil {
			return err
		}
		defer callers[i].Close()
	}
	tokens := make([]string, b.players)
	err = shareOut(callers, len(tokens), func(c caller, i int) (err error) {
		tokens[i], err = c.join(m.Match, i)
		return err
	})
	if err != nil {
		return err
	}
	if err := m.playRounds(callers, tokens, b.rounds); err != nil {
		return err
	}
	return awaitQuiet(ctx, s.Process, b.settle)
}

// playRounds lets the ghosts choose first, since the last of the living closes the round.
// The draw decides after the last round, unless that is 0.
func (m *finishedMatch) playRounds(callers []caller, living []string, lastRound int) error {
	host := &duel{Match: m.Match, caller: callers[0], round: 1}
	if err := host.command("/start"); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	var ghosts []string
	for {
		choices := map[string]string{}
		for _, tokens := range [][]string{ghosts, living} {
			for _, token := range tokens {
				choices[token] = []string{"rock", "paper", "scissors"}[random.IntN(3)]
			}
			err := shareOut(callers, len(tokens), func(c caller, i int) error {
				_, err := c.post(m.Path("/choice"), tokens[i], load.ChoiceBody(host.round, choices[tokens[i]]))
				return err
			})
			if err != nil {
				return err
			}
		}
		var v roundView
		if err := host.get(m.Path(""), "", &v); err != nil {
			return err
		}
		if v.Phase == "finished" {
			return nil
		}
		if host.round == lastRound {
			return host.command("/finish")
		}
		var survivors []string
		for _, token := range living {
			if slices.Contains(v.LastRound.Out, choices[token]) {
				ghosts = append(ghosts, token)
			} else {
				survivors = append(survivors, token)
			}
		}
		living = survivors
		if err := host.nextRound(); err != nil {
			return err
		}
	}
}

func (m *finishedMatch) measure(ctx context.Context, settle time.Duration) error {
	p, err := child.Parlor(ctx, "origin", "", m.program, "serve", "--data", m.dir)
	if err != nil {
		return err
	}
	defer p.Stop()
	if err := awaitQuiet(ctx, p, settle); err != nil {
		return err
	}
	c, err := call(ctx, p.Site, wire.Access{})
	if err != nil {
		return err
	}
	defer c.Close()
	var v roundView
	// spend adds the mean CPU of reading some routes.
	spend := func(into *samples, routes ...string) error {
		before := p.Usage().CPU
		for _, route := range routes {
			if err := c.get(m.Path(route), m.Token, &v); err != nil {
				return err
			}
		}
		into.add(milliseconds(p.Usage().CPU-before) / float64(len(routes)))
		return nil
	}
	if err := spend(&m.view, ""); err != nil {
		return err
	}
	random := rand.New(rand.NewPCG(1, 1))
	routes := make([]string, seeks)
	for i := range routes {
		routes[i] = fmt.Sprint("/replay?version=", 1+int64(random.Float64()*float64(v.Version)))
	}
	if err := spend(&m.opening, "/replay?version=1"); err != nil {
		return err
	}
	return spend(&m.seek, routes...)
}
