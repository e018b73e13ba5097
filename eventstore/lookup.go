package eventstore

import (
	"context"
	"database/sql"
	"sync"
)

// statementCache keeps a reader's queries prepared, which saves about a quarter of the
// time of a short one: see BenchmarkResolve.
type statementCache struct {
	mu         sync.Mutex
	statements map[string]*sql.Stmt
}

// lookUp scans the first column of the row that a query finds by its key.
func lookUp[T any](ctx context.Context, r *Reader, query string, key ...any) (T, error) {
	var value T
	statement, err := r.prepared(ctx, query) //nolint:sqlclosecheck // It lives as long as the reader.
	if err != nil {
		return value, r.wrapError(err)
	}
	err = statement.QueryRowContext(ctx, key...).Scan(&value)
	return value, r.wrapError(err)
}

func (r *Reader) hasTable(ctx context.Context, name string) (bool, error) {
	return lookUp[bool](ctx, r, "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = ?)", name)
}

func (r *Reader) prepared(ctx context.Context, query string) (*sql.Stmt, error) {
	r.cache.mu.Lock()
	defer r.cache.mu.Unlock()
	if statement := r.cache.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := r.db.PrepareContext(ctx, query) //nolint:sqlclosecheck // It lives as long as the reader.
	if err != nil {
		return nil, err
	}
	if r.cache.statements == nil {
		r.cache.statements = map[string]*sql.Stmt{}
	}
	r.cache.statements[query] = statement
	return statement, nil
}
