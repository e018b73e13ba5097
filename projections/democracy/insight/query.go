package insight

import (
	"context"
	"database/sql"
)

// querier runs queries on one snapshot. It does nothing more after
// its first error.
type querier struct {
	ctx context.Context
	tx  *sql.Tx
	err error
}

// list runs a query. fields points at where a row's columns go.
func list[T any](r *querier, fields func(*T) []any, query string, args ...any) []T {
	if r.err != nil {
		return nil
	}
	rows, err := r.tx.QueryContext(r.ctx, query, args...)
	r.err = err
	if err != nil {
		return nil
	}
	defer rows.Close()
	var all []T
	var row T
	targets := fields(&row)
	for rows.Next() {
		r.err = rows.Scan(targets...)
		if r.err != nil {
			return nil
		}
		all = append(all, row)
	}
	r.err = rows.Err()
	return all
}

// one is list for a query with one row.
func one[T any](r *querier, fields func(*T) []any, query string, args ...any) (row T) {
	if all := list(r, fields, query, args...); len(all) > 0 {
		return all[0]
	}
	return row
}

func lastDay(r *querier) int {
	return one(r, func(n *int) []any { return []any{n} }, "SELECT coalesce(max(day), 0) FROM days")
}
