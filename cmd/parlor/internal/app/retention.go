package app

import (
	"context"
	"time"

	"parlor/domain"
	"parlor/domain/room"
	"parlor/eventstore/engine"
)

const (
	// MaxRetentionDays is the longest retention period.
	MaxRetentionDays = 36_500
	retentionEvery   = time.Hour
	sweepEvery       = time.Minute
)

// expire drops idle replays from memory, and old matches' texts from the log.
func (a *App) expire(ctx context.Context) {
	ticker := time.NewTicker(sweepEvery)
	defer ticker.Stop()
	var erasedAt time.Time
	for {
		if now := a.Engine.Now(); a.Options.RetentionDays > 0 && now.Sub(erasedAt).Abs() >= retentionEvery {
			erasedAt = now
			a.eraseBefore(ctx, now.AddDate(0, 0, -a.Options.RetentionDays))
		}
		select {
		case <-ticker.C:
			a.replays.Sweep()
		case <-ctx.Done():
			return
		}
	}
}

// eraseBefore skips a match that it cannot erase yet. The next pass finds it again.
func (a *App) eraseBefore(ctx context.Context, before time.Time) {
	erased := 0
	for id, err := range a.index.Unerased(ctx, before) {
		if err == nil {
			erase := room.EraseMatches{Match: id, Retention: true}
			err = a.Engine.Do(ctx, engine.Request{To: engine.Latest(id), Command: erase, By: domain.Viewer{Admin: true}}).Err
		}
		if ctx.Err() != nil {
			break
		}
		if err != nil {
			a.Log.Warn("cannot erase a match whose retention period is over", "match", id, "error", err)
			continue
		}
		erased++
	}
	if erased > 0 {
		a.Log.Info("erased the names and texts of matches whose retention period is over", "matches", erased)
	}
}
