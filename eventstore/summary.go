package eventstore

import (
	"context"
	"database/sql"
	"time"
)

// Summary is what a server must know of a parent and its children while it does
// not hold them in memory.
type Summary struct {
	// Stream is the parent's id.
	Stream string
	// Size is the sum of Record.Size over the family's events that count against its quotas.
	Size int64
	// Trusted is set for a family that no quota applies to.
	Trusted bool
	// ParkedUntil is the deadline of an open family that can stay unread until then.
	ParkedUntil time.Time
	// Owner is from Store.OwnerOf, or empty. The log forgets it at OwnerExpires, unless that is zero.
	Owner        string
	OwnerExpires time.Time
}

const (
	putSummary      = "REPLACE INTO summaries (stream, size, trusted, parked_until) VALUES (?, ?, ?, ?)"
	selectSummaries = `SELECT stream, size, trusted, parked_until, coalesce(o.owner, ''), coalesce(o.expires_at, 0)
		FROM summaries LEFT JOIN owners o USING (stream) `
)

// Summary returns the last summary that was committed for a family.
func (r *Reader) Summary(ctx context.Context, stream string) (Summary, error) {
	return first(rowsOf(ctx, r, scanSummary, selectSummaries+"WHERE stream = ?", stream))
}

func scanSummary(rows *sql.Rows) (Summary, error) {
	var s Summary
	var parked, expires int64
	if err := rows.Scan(&s.Stream, &s.Size, &s.Trusted, &parked, &s.Owner, &expires); err != nil {
		return Summary{}, err
	}
	s.ParkedUntil = timeOrZero(parked)
	s.OwnerExpires = timeOrZero(expires)
	return s, nil
}

// timeOrZero undoes millisOrZero.
func timeOrZero(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis).UTC()
}
