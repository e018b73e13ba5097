package app

import (
	"context"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	web "parlor/http"
	"parlor/projections/live"
	"parlor/projections/replay"
)

// frame is the hub's source of a topic's current frame.
func (a *App) frame(ctx context.Context, topic string) (live.Frame, error) {
	if a.Options.PrivateResults {
		if frame, err := a.placeholders.Frame(ctx, a.Engine, topic); err != nil || frame.Data != nil {
			return frame, err
		}
	}
	return web.Frames(a.Engine)(ctx, topic)
}

// feed is live.Feed, but a private match's frame is made off the engine's loop, from the log.
func (a *App) feed(ctx context.Context, sinks []live.Sink) func(domain.Aggregate, time.Time) {
	public := live.Feed(sinks...)
	return func(game domain.Aggregate, now time.Time) {
		if !a.Options.PrivateResults || !replay.Private(game, now) {
			public(game, now)
			return
		}
		id := game.(match.Game).Base().ID
		for _, sink := range sinks {
			if sink.Wants(id) {
				go func() {
					if frame, err := a.frame(ctx, id); err == nil {
						sink.Publish(frame)
					}
				}()
			}
		}
	}
}
