package main

import (
	"context"
	"fmt"
	"reflect"
	"time"

	"parlor/domain"
	"parlor/domain/accounts"
	"parlor/domain/democracy"
	"parlor/eventstore/engine"
)

// seasonVoters vote every day and never spend, so that nobody wins the season.
const seasonVoters = 500

// season is a history of one season that has been open for so many days.
func (b *bench) season(ctx context.Context, days int) (history, error) {
	return b.seasonOf(ctx, seasonVoters, days)
}

func (b *bench) seasonOf(ctx context.Context, voters, days int) (history, error) {
	return b.history(ctx, fmt.Sprint("season-", voters, "-", days), func(g *generator) {
		g.Time = time.Now().UTC().AddDate(0, 0, -days)
		people := engine.OrNew(accounts.Kind, accounts.StreamID)
		season := engine.OrNew(democracy.Kind, democracy.StreamID(1))
		g.Step(engine.Request{To: people, Command: accounts.Open{}}, engine.Request{To: season, Command: democracy.Open{}})
		requests := make([]engine.Request, voters)
		for i := range requests {
			requests[i] = engine.Request{To: people, Command: accounts.SignUp{Username: fmt.Sprint("voter", i)}}
		}
		for i, result := range g.Step(requests...) {
			requests[i] = engine.Request{
				To:      season,
				By:      domain.Viewer{Account: result.Events[0].(*accounts.AccountCreated).Account},
				Command: democracy.Enrol{},
			}
		}
		for range days + 1 {
			g.Step(requests...)
			for i := range requests {
				requests[i].Command = democracy.CastVote{Shape: domain.Shapes[g.random.IntN(len(domain.Shapes))]}
			}
			g.random.Shuffle(voters, reflect.Swapper(requests))
			g.Time = g.Time.AddDate(0, 0, 1)
		}
	})
}
