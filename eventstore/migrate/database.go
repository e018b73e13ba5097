package migrate

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"parlor/domain"
	"parlor/eventstore"
)

// migration is one connection to four databases:
//
//	main     the new log
//	old      the old log, read-only and as of one commit
//	pending  in memory: the rest of a large batch that was cut short
//	plan     a scratch file
type migration struct {
	Options
	format int
	// path is the new log's.
	path       string
	planPath   string
	pool       *sql.DB
	db         *sql.Conn
	statements map[string]*sql.Stmt
	// sources are the databases that hold old events, in the order of their positions.
	sources []string
	// head is the position of the last old event.
	head int64
	// replaced counts the old events that are not copied, and made the new ones.
	replaced int64
	made     int64
	report   Report
	// damagedRooms has the ids of the streams of those with a fault in the report.
	damagedRooms map[string]bool
	// results are what the check found for the rooms' tables.
	results map[string][]domain.Event
}

// The files are thrown away after a crash, so they need no journal and no sync on the way.
// secure_delete keeps texts out of free space, where no later erasure would reach them.
const pragmas = `
PRAGMA main.journal_mode = OFF;
PRAGMA main.synchronous = OFF;
PRAGMA main.cache_size = -16384;
PRAGMA plan.journal_mode = OFF;
PRAGMA plan.synchronous = OFF;
PRAGMA plan.cache_size = -8192;
PRAGMA old.cache_size = -4096;
PRAGMA secure_delete = 1;
PRAGMA temp_store = MEMORY;
`

func begin(ctx context.Context, from string, format int, to string, o Options) (*migration, error) {
	m := &migration{
		Options:      o,
		format:       format,
		path:         filepath.Join(to, eventstore.FileName),
		planPath:     filepath.Join(to, "plan.db"),
		statements:   map[string]*sql.Stmt{},
		sources:      []string{"old"},
		damagedRooms: map[string]bool{},
	}
	if err := eventstore.Create(ctx, m.path); err != nil {
		return nil, err
	}
	// SQLite would let others read a file that it makes.
	if err := os.WriteFile(m.planPath, nil, 0o600); err != nil {
		return nil, err
	}
	var err error
	m.pool, err = sql.Open("sqlite", eventstore.DSN(m.path, ""))
	if err != nil {
		return nil, err
	}
	m.db, err = m.pool.Conn(ctx)
	if err != nil {
		return nil, errors.Join(err, m.pool.Close())
	}
	if err := m.attach(ctx, from); err != nil {
		return nil, errors.Join(err, m.close())
	}
	return m, nil
}

func (m *migration) attach(ctx context.Context, from string) error {
	err := m.script(ctx, "ATTACH ? AS old", eventstore.DSN(from, "mode=ro"))
	if err != nil && !eventstore.HasWAL(from) {
		// In a read-only folder SQLite must be told that nothing can change.
		err = m.script(ctx, "ATTACH ? AS old", eventstore.DSN(from, "mode=ro&immutable=1"))
	}
	if err != nil {
		return err
	}
	if err := m.script(ctx, "ATTACH ? AS plan; ATTACH ':memory:' AS pending", eventstore.DSN(m.planPath, "")); err != nil {
		return err
	}
	if err := m.script(ctx, pragmas+"BEGIN;"+planSchema); err != nil {
		return err
	}
	return m.db.QueryRowContext(ctx, "SELECT coalesce(max(position), 0) FROM old.events").Scan(&m.head)
}

// script runs statements that run once, and may take long.
func (m *migration) script(ctx context.Context, statements string, args ...any) error {
	_, err := m.db.ExecContext(ctx, statements, args...)
	return err
}

// exec runs a short statement that runs often.
func (m *migration) exec(ctx context.Context, query string, args ...any) error {
	statement, err := m.prepared(ctx, query) //nolint:sqlclosecheck // close does.
	if err != nil {
		return err
	}
	// The driver starts a goroutine for each statement that can be cancelled.
	_, err = statement.ExecContext(context.WithoutCancel(ctx), args...)
	return err
}

func (m *migration) prepared(ctx context.Context, query string) (*sql.Stmt, error) {
	if statement := m.statements[query]; statement != nil {
		return statement, nil
	}
	statement, err := m.db.PrepareContext(ctx, query) //nolint:sqlclosecheck // close does.
	if err != nil {
		return nil, err
	}
	m.statements[query] = statement
	return statement, nil
}

// each calls visit for every row of a query.
func (m *migration) each(ctx context.Context, query string, visit func(*sql.Rows) error) error {
	rows, err := m.db.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// column returns all that a query of one column finds.
func column[T any](ctx context.Context, m *migration, query string) ([]T, error) {
	var values []T
	err := m.each(ctx, query, func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(&value)
		values = append(values, value)
		return err
	})
	if err != nil {
		return nil, err
	}
	return values, nil
}

// perSource repeats some SQL for each source, with its name in place of "source.".
func (m *migration) perSource(text, separator string) string {
	var parts []string
	for _, source := range m.sources {
		parts = append(parts, strings.ReplaceAll(text, "source.", source+"."))
	}
	return strings.Join(parts, separator)
}

func (m *migration) commit(ctx context.Context) error {
	return m.script(ctx, "DROP TABLE plan.made; COMMIT") // Dropping it wipes its texts.
}

// finish gives the new log the journal mode that a server expects.
func (m *migration) finish(ctx context.Context) error {
	return m.script(ctx, "PRAGMA main.journal_mode = WAL")
}

func (m *migration) close() error {
	var errs []error
	for _, statement := range m.statements {
		errs = append(errs, statement.Close())
	}
	errs = append(errs, m.db.Close(), m.pool.Close(), os.Remove(m.planPath))
	return errors.Join(errs...)
}
