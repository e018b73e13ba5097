package stats

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"
	"time"

	"parlor/eventstore/engine"
)

// write is one transaction. It does nothing more after its first error, which
// commit returns.
type write struct {
	ctx        context.Context
	tx         *sql.Tx
	statements map[string]*sql.Stmt
	err        error
	// fold is the match that was read last. It ends with the transaction, because its room holds names.
	fold *engine.Fold
}

func begin(ctx context.Context, db *sql.DB) (*write, error) {
	tx, err := db.BeginTx(ctx, nil)
	return &write{ctx: ctx, tx: tx, statements: map[string]*sql.Stmt{}}, err
}

// fail keeps the first error, and reports whether there is one.
func (w *write) fail(err error) bool {
	if w.err == nil {
		w.err = err
	}
	return w.err != nil
}

func (w *write) exec(query string, args ...any) {
	if w.err != nil {
		return
	}
	statement := w.statements[query]
	if statement == nil {
		if statement, w.err = w.tx.PrepareContext(w.ctx, query); w.err != nil { //nolint:sqlclosecheck // The transaction closes it.
			return
		}
		w.statements[query] = statement
	}
	// Watching a context would cost the driver a goroutine for each row.
	_, w.err = statement.ExecContext(context.WithoutCancel(w.ctx), args...)
}

// insert adds a row, whose values are in the order of the table's columns.
func (w *write) insert(table string, values ...any) {
	w.exec("INSERT INTO "+table+" VALUES (?"+strings.Repeat(", ?", len(values)-1)+")", values...)
}

// insertNamed adds a row from values by column. The columns that it lacks are NULL.
func (w *write) insertNamed(table string, row map[string]any) {
	// Sorted names give the same statement each time, so it is prepared once.
	names := slices.Sorted(maps.Keys(row))
	values := make([]any, len(names))
	for i, name := range names {
		values[i] = row[name]
	}
	w.insert(table+" ("+strings.Join(names, ", ")+")", values...)
}

// number runs a query that gives one integer.
func (w *write) number(query string, args ...any) (n int64) {
	if w.err == nil {
		w.err = w.tx.QueryRowContext(w.ctx, query, args...).Scan(&n)
	}
	return n
}

func (w *write) commit() error {
	if w.err != nil {
		_ = w.tx.Rollback() // SQLite has often rolled back by itself, and w.err is the cause.
		return w.err
	}
	return w.tx.Commit()
}

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// orNull stores a zero value as NULL.
func orNull[T comparable](v T) sql.Null[T] {
	var zero T
	return sql.Null[T]{V: v, Valid: v != zero}
}
