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
}

const putSummary = "REPLACE INTO summaries (stream, size, trusted, parked_until) VALUES (?, ?, ?, ?)"

// Summary returns the last summary that was committed for a family.
func (r *Reader) Summary(ctx context.Context, stream string) (Summary, error) {
	scan := func(rows *sql.Rows) (Summary, error) {
		s := Summary{Stream: stream}
		var until int64
		err := rows.Scan(&s.Size, &s.Trusted, &until)
		if until > 0 {
			s.ParkedUntil = time.UnixMilli(until).UTC()
		}
		return s, err
	}
	return first(rowsOf(ctx, r, scan, "SELECT size, trusted, parked_until FROM summaries WHERE stream = ?", stream))
}
