package eventstore

import (
	"context"
	"slices"
)

// Sieve passes over the events of some types, unless their data has a text in it.
type Sieve struct {
	Types  []string
	Unless string
}

// siftedAtOnce is how many events one query looks through, so that it soon gives up its snapshot.
const siftedAtOnce = 1 << 14

// Sift returns what a sieve leaves of a stream's events after a version and up to a cut.
// The others never leave SQLite, which is several times as quick as reading them.
func (r *Reader) Sift(ctx context.Context, stream string, after, cut int64, sieve Sieve) ([]Record, error) {
	last, err := r.LastVersion(ctx, stream)
	if err != nil {
		return nil, err
	}
	var passed conditions
	passed.oneOf("e.type", sieve.Types)
	// The plus keeps SQLite from searching by position.
	query := selectRecords + `WHERE e.stream = ? AND e.version > ? AND e.version <= ? AND +e.position <= ?
		AND NOT (instr(e.data, ?) = 0` + passed.sql + ") ORDER BY e.version"
	var kept []Record
	for ; after < last; after += siftedAtOnce {
		args := slices.Concat([]any{stream, after, after + siftedAtOnce, cut, sieve.Unless}, passed.args)
		page, err := collect(r.records(ctx, query, args...))
		if err != nil {
			return nil, err
		}
		kept = append(kept, page...)
	}
	return kept, nil
}

// VersionAt is how many events a stream had at a position. It counts on from a version
// that the stream had by then, and reads only the index.
func (r *Reader) VersionAt(ctx context.Context, stream string, from, position int64) (int64, error) {
	const query = `SELECT coalesce(
		(SELECT version - 1 FROM events WHERE stream = ?1 AND version > ?2 AND +position > ?3 ORDER BY version LIMIT 1),
		(SELECT max(version) FROM events WHERE stream = ?1), 0)`
	return lookUp[int64](ctx, r, query, stream, from, position)
}
