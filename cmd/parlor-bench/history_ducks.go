package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"parlor/domain"
	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/domain/room"
	"parlor/eventstore/engine"
	"parlor/eventstore/engine/sim"
)

// matches is a history of at least so many events, all in finished matches of a hundred.
func (b *bench) matches(ctx context.Context, events int) (history, error) {
	host := domain.Holder("host")
	players := make([]domain.Viewer, 100)
	for i := range players {
		players[i] = domain.Holder(fmt.Sprint("player ", i))
	}
	return b.history(ctx, fmt.Sprint("matches-", events), func(g *generator) {
		for g.head < int64(events) && g.Err() == nil {
			// Several are played at once, as on a busy server, and share their commits.
			open := make([]engine.Ref, min(20, 1+events/20_000))
			for i := range open {
				open[i] = g.startMatch(host, players)
			}
			for len(open) > 0 && g.Err() == nil {
				open = g.playRound(open, players)
			}
		}
	})
}

func (g *generator) startMatch(host domain.Viewer, players []domain.Viewer) engine.Ref {
	ref := engine.OrNew(ducks.Kind, domain.Env{Now: g.Time, Rand: g.random}.NewID())
	create := ducks.Create{
		Setup: match.Setup{Name: "History", Room: room.Setup{HostKey: host.Keys[0]}},
		Pace:  ducks.Pace{RoundSeconds: 2, FullRounds: true},
	}
	for _, result := range g.Try(engine.Request{To: ref, By: host, Command: create}) {
		if errors.Is(result.Err, engine.ErrAliasTaken) {
			return g.startMatch(host, players)
		}
		g.Fail(result.Err)
	}
	code := sim.View[ducks.View](g.Harness, ref, host).Code
	var requests []engine.Request
	for i, by := range players {
		keys := room.Keys{Token: by.Keys[0], Recovery: domain.KeyOf(string(by.Keys[0]))}
		requests = append(requests, engine.Request{
			To:      ref,
			By:      by,
			Command: room.Join{Secret: code, Name: fmt.Sprint("Player ", i), Keys: keys},
		})
	}
	g.Step(append(requests, engine.Request{To: ref, By: host, Command: match.Start{}})...)
	return ref
}

// playRound returns the matches that were not yet over.
func (g *generator) playRound(matches []engine.Ref, players []domain.Viewer) (open []engine.Ref) {
	var requests []engine.Request
	for _, ref := range matches {
		v := sim.View[ducks.View](g.Harness, ref, domain.Viewer{})
		if v.Over() {
			continue
		}
		open = append(open, ref)
		for _, by := range players {
			requests = append(requests, engine.Request{
				To:      ref,
				By:      by,
				Command: ducks.Choose{Round: v.Round, Choice: string(ducks.Options[g.random.IntN(7)/2])},
			})
		}
	}
	g.Step(requests...)
	g.Advance(2 * time.Second)
	return open
}
