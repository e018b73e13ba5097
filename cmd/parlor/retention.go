package main

import (
	"context"
	"flag"
	"fmt"
	"strconv"
	"strings"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/eventstore/engine"
	"parlor/projections/index"
)

const (
	maxRetentionDays = 36_500
	retentionEvery   = time.Hour
	sweepEvery       = time.Minute
)

func retentionFlag(flags *flag.FlagSet, into *int) {
	flags.Func("retention-days", "erase a match's names and texts so many `days` after its end (default: keep them)", func(text string) (err error) {
		if *into, err = strconv.Atoi(strings.TrimSpace(text)); err != nil || *into < 0 || *into > maxRetentionDays {
			return fmt.Errorf("it must be a whole number of days up to %d, or 0 to keep everything", maxRetentionDays)
		}
		return nil
	})
}

// forget drops idle replays from memory, and old matches' texts from the log.
func (a *app) forget(ctx context.Context) {
	ticker := time.NewTicker(sweepEvery)
	defer ticker.Stop()
	for erasedAt := (time.Time{}); ; {
		if now := a.engine.Now(); a.options.retentionDays > 0 && now.Sub(erasedAt).Abs() >= retentionEvery {
			erasedAt = now
			a.eraseBefore(ctx, now.AddDate(0, 0, -a.options.retentionDays))
		}
		select {
		case <-ticker.C:
			a.site.Replays.Sweep()
		case <-ctx.Done():
			return
		}
	}
}

// eraseBefore passes over a match that it cannot erase now. The next pass finds it again.
func (a *app) eraseBefore(ctx context.Context, before time.Time) {
	erased := 0
	for id, err := range index.Unerased(ctx, a.store.Reader, before) {
		if err == nil {
			err = a.engine.Do(ctx, engine.Request{To: engine.ID(id), Command: match.Erase{Retention: true}, By: domain.Viewer{Admin: true}}).Err
		}
		if ctx.Err() != nil {
			break
		} else if err != nil {
			a.log.Warn("cannot erase a match whose retention period is over", "match", id, "error", err)
			continue
		}
		a.site.Replays.Forget(id)
		erased++
	}
	if erased > 0 {
		a.log.Info("erased the names and texts of matches whose retention period is over", "matches", erased)
	}
}
