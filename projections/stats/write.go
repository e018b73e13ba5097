package stats

import (
	"context"
	"database/sql"

	"parlor/domain"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// Write is one transaction. It does nothing more after its first error, which
// is kept in Err.
type Write struct {
	Ctx context.Context
	Log *eventstore.Reader
	Err error

	tx         *sql.Tx
	builder    *builder
	statements map[string]*sql.Stmt
	buffer     rowBuffer
	// fold is the match that was read last. It ends with the transaction, because its room holds names.
	fold         *engine.Fold
	beforeCommit []func(*Write)
}

func (b *builder) begin(ctx context.Context) (*Write, error) {
	tx, err := b.db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	return &Write{Ctx: ctx, tx: tx, Log: b.log, builder: b, statements: map[string]*sql.Stmt{}}, nil
}

// Tx is the transaction for one query of the caller's own, with every row written so far.
func (w *Write) Tx() *sql.Tx {
	w.flush()
	return w.tx
}

// Changed notes that an event has changed rows which pages cache. It moves Status.Revision.
func (w *Write) Changed(rec eventstore.Record) { w.builder.changedAt = rec.Position }

// RowsErased has the file scrubbed of rows that were deleted from an erasable table.
func (w *Write) RowsErased() { w.builder.needsRewrite = true }

// ValuesErased has the write-ahead log scrubbed of values that were overwritten.
func (w *Write) ValuesErased() { w.builder.needsTruncate = true }

// Comparing reports whether the file is made only to be compared. Frozen and private tables may then stay empty.
func (w *Write) Comparing() bool { return w.builder.use == forComparing }

// BeforeCommit adds a step that runs after the transaction's last trigger.
func (w *Write) BeforeCommit(step func(*Write)) { w.beforeCommit = append(w.beforeCommit, step) }

// Fail keeps the first error, and reports whether there is one.
func (w *Write) Fail(err error) bool {
	if w.Err == nil {
		w.Err = err
	}
	return w.Err != nil
}

// prepared returns a statement, which is prepared once for the transaction. It is nil after a failure.
func (w *Write) prepared(query string) *sql.Stmt {
	if w.Err == nil && w.statements[query] == nil {
		w.statements[query], w.Err = w.tx.PrepareContext(w.Ctx, query) //nolint:sqlclosecheck // The transaction closes it.
	}
	if w.Err != nil {
		return nil
	}
	return w.statements[query]
}

// Exec runs a statement.
func (w *Write) Exec(query string, args ...any) {
	w.flush()
	w.exec(query, args)
}

func (w *Write) exec(query string, args []any) {
	if statement := w.prepared(query); statement != nil { //nolint:sqlclosecheck // The transaction closes it.
		// Watching a context would cost the driver a goroutine for each row.
		_, w.Err = statement.ExecContext(context.WithoutCancel(w.Ctx), args...)
	}
}

// Number runs a query that gives one integer.
func (w *Write) Number(query string, args ...any) (n int64) {
	w.flush()
	if statement := w.prepared(query); statement != nil { //nolint:sqlclosecheck // The transaction closes it.
		w.Err = statement.QueryRowContext(context.WithoutCancel(w.Ctx), args...).Scan(&n)
	}
	return n
}

// Each scans the rows of a query into fields, and calls visit after each.
func (w *Write) Each(query string, fields []any, visit func()) {
	rows, err := w.Tx().QueryContext(context.WithoutCancel(w.Ctx), query)
	if err != nil {
		w.Fail(err)
		return
	}
	defer rows.Close()
	for rows.Next() && !w.Fail(rows.Scan(fields...)) {
		visit()
	}
	w.Fail(rows.Err())
}

func (w *Write) commit() error {
	for _, step := range w.beforeCommit {
		step(w)
	}
	w.flush()
	if w.Err != nil {
		_ = w.tx.Rollback() // SQLite has often rolled back by itself, and w.Err is the cause.
		return w.Err
	}
	return w.tx.Commit()
}

// Decode returns the event of a record, or nil after a failure.
func (w *Write) Decode(kind string, rec eventstore.Record) domain.Event {
	e, err := w.builder.schema.catalog.Decode(kind, rec)
	if w.Fail(err) {
		return nil
	}
	return e
}
