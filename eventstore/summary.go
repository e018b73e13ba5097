package eventstore

import (
	"context"
	"database/sql"
	"time"
)

// Summary is what a server must know of a stream that it does not hold in
// memory. A stream may have none.
type Summary struct {
	Stream string
	// Size is about how many bytes of the log count against the stream's bounds,
	// and Inherited is the same for all its predecessors.
	Size, Inherited int64
	// Trusted is set for a stream that no bound applies to.
	Trusted bool
	// ParkedUntil is the deadline of an open stream that can stay unread until then.
	ParkedUntil time.Time
}

const putSummary = "REPLACE INTO summaries (stream, size, inherited, trusted, parked_until) VALUES (?, ?, ?, ?, ?)"

// Summary returns the last summary that was committed for a stream.
func (r *Reader) Summary(ctx context.Context, stream string) (Summary, error) {
	scan := func(rows *sql.Rows) (Summary, error) {
		s := Summary{Stream: stream}
		var until int64
		err := rows.Scan(&s.Size, &s.Inherited, &s.Trusted, &until)
		if until > 0 {
			s.ParkedUntil = time.UnixMilli(until).UTC()
		}
		return s, err
	}
	return first(rowsOf(ctx, r, scan, "SELECT size, inherited, trusted, parked_until FROM summaries WHERE stream = ?", stream))
}
