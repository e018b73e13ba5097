package migrate

import (
	"context"
	"slices"
	"time"

	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// park works out which open matches without a summary may stay unread, as none had one in
// format 1. A server would otherwise restart the timers of games in which none is running.
func (m *migration) park(ctx context.Context) error {
	const query = `SELECT id FROM main.streams
		WHERE ending = '' AND parent != '' AND id NOT IN (SELECT stream FROM plan.summaries)`
	open, err := column[string](ctx, m, query)
	if err != nil {
		return err
	}
	log, err := eventstore.OpenFile(m.path)
	if err != nil {
		return err
	}
	defer log.Close()
	for _, id := range open {
		if err := m.parkMatch(ctx, log, id); err != nil {
			return err
		}
	}
	return nil
}

func (m *migration) parkMatch(ctx context.Context, log *eventstore.Reader, id string) error {
	stream, err := log.Stream(ctx, id)
	if err != nil {
		return err
	}
	if m.damagedRooms[stream.Parent] || slices.ContainsFunc(m.report.Damage, func(f Fault) bool { return f.Stream == id }) {
		return nil // Folding it may panic.
	}
	fold, err := m.Catalog.Begin(ctx, log, id)
	if err != nil {
		return err
	}
	var lastAt time.Time
	for fact, err := range fold.Advance(ctx) {
		if err != nil {
			return err
		}
		lastAt = fact.At
	}
	until := engine.ParkedUntil(fold.Game.Deadline(), lastAt)
	return m.exec(ctx, "UPDATE main.summaries SET parked_until = ? WHERE stream = ?", max(0, until.UnixMilli()), stream.Parent)
}
