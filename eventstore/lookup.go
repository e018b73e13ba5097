package eventstore

import (
	"context"
	"database/sql"
	"sync"
)

// lookups keeps the one-row queries that come with each join and vote.
// Preparing one costs SQLite more than running it.
type lookups struct {
	mu         sync.Mutex
	statements map[string]*sql.Stmt
}

// lookUp scans the first column of the row that a query finds by its key.
func lookUp[T any](ctx context.Context, r *Reader, query string, key ...any) (value T, _ error) {
	statement, err := r.prepared(ctx, query) //nolint:sqlclosecheck // It lives as long as the reader.
	if err == nil {
		err = statement.QueryRowContext(ctx, key...).Scan(&value)
	}
	return value, r.failed(err)
}

func (r *Reader) prepared(ctx context.Context, query string) (*sql.Stmt, error) {
	r.lookups.mu.Lock()
	defer r.lookups.mu.Unlock()
	if statement := r.lookups.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := r.db.PrepareContext(ctx, query) //nolint:sqlclosecheck // It lives as long as the reader.
	if err == nil {
		if r.lookups.statements == nil {
			r.lookups.statements = map[string]*sql.Stmt{}
		}
		r.lookups.statements[query] = statement
	}
	return statement, err
}
