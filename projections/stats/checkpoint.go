package stats

import (
	"context"
	"database/sql"
	"fmt"
)

// Checkpoint says how much of the log the file reflects.
type Checkpoint struct {
	// Position is that of the last event taken in, or 0 before the first.
	Position int64 `json:"position"`
	// EventID is that event's ULID, which ties the file to one log.
	EventID string `json:"eventId"`
	// Version is that of the code that wrote the rows.
	Version int `json:"version"`
}

// Querier is a database, a connection or a transaction.
type Querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// ReadCheckpoint reads a statistics file's checkpoint. Within a transaction it
// describes exactly the rows that the transaction sees.
func ReadCheckpoint(ctx context.Context, db Querier) (Checkpoint, error) {
	var c Checkpoint
	err := db.QueryRowContext(ctx, "SELECT position, event_id, version FROM _checkpoint").Scan(&c.Position, &c.EventID, &c.Version)
	if err != nil {
		return c, fmt.Errorf("reading the statistics' checkpoint: %w", err)
	}
	return c, nil
}
