package eventstore

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"time"
)

// FileName is the log's name within a data folder.
const FileName = "log.db"

// Record is an event as it is stored.
type Record struct {
	// Position orders all events of the log, from 1.
	Position int64
	// ID is a ULID.
	ID     string
	Stream string
	// Version orders the events of one stream, from 1.
	Version int64
	Type    string
	Schema  int
	At      time.Time
	Data    []byte
	// Texts is the event's part in the vault: nil if it has none or that is erased.
	Texts []byte
}

// Size is about what the event takes of the file, with its id and its index entries.
func (rec *Record) Size() int64 {
	const overhead = 250
	return int64(len(rec.Data) + len(rec.Texts) + overhead)
}

// ErrNotFound is a stream, alias or event that the log does not have.
var ErrNotFound = errors.New("not in the log")

// Reader reads a log. It is safe for concurrent use, also while another
// process writes.
type Reader struct {
	db     *sql.DB
	path   string
	cache  statementCache
	frozen bool
}

// OpenReader opens the log in a data folder for reading. The folder may be
// read-only, if its server was stopped cleanly. A log of an older format is ErrOlder.
func OpenReader(dir string) (*Reader, error) { return OpenFile(filepath.Join(dir, FileName)) }

// OpenFile is OpenReader for a log of any name.
func OpenFile(path string) (*Reader, error) {
	r, found, err := openAnyFormat(path)
	if err != nil {
		return nil, err
	}
	if found < format {
		err := fmt.Errorf("%s %w (format %d, not %d): run parlor serve on it once", path, ErrOlder, found, format)
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// FormatOf returns the format of the log in a data folder, and changes nothing.
// A folder without a log is os.ErrNotExist, and a later format is ErrNewer.
func FormatOf(dir string) (int, error) {
	r, found, err := openAnyFormat(filepath.Join(dir, FileName))
	if err != nil {
		return 0, err
	}
	if err := r.Close(); err != nil {
		return 0, err
	}
	return found, nil
}

// openAnyFormat returns a reader, and the format of its log.
func openAnyFormat(path string) (*Reader, int, error) {
	if err := checkPresent(path); err != nil {
		return nil, 0, err
	}
	r, found, err := connect(path, readOptions)
	if !lacksAccess(err) {
		return r, found, err
	}
	// SQLite reads through a file that it makes beside the log, unless it is told that
	// nothing can change. It then ignores the write-ahead log too.
	if HasWAL(path) {
		return nil, 0, fmt.Errorf("%s has changes in %s, which can be read only in a folder that this user may write to: "+
			"run as the server's user, or on a copy of the whole folder", path, walName(path))
	}
	r, found, err = connect(path, readOptions+"&immutable=1")
	if lacksAccess(err) {
		return nil, 0, fmt.Errorf("this user may not read %s: run as the server's user", path)
	}
	if err != nil {
		return nil, 0, err
	}
	r.frozen = true
	return r, found, nil
}

func connect(path, options string) (*Reader, int, error) {
	db, err := sql.Open("sqlite", DSN(path, options))
	if err != nil {
		return nil, 0, err
	}
	const connections = 8
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	found, err := readFormat(context.Background(), db)
	if err != nil {
		return nil, 0, errors.Join(fmt.Errorf("%s %w", path, err), db.Close())
	}
	return &Reader{db: db, path: path}, found, nil
}

// Frozen reports whether the log is in a read-only folder, with no server on it.
func (r *Reader) Frozen() bool { return r.frozen }

// whole is the SQL condition that the event e of a stream is no part of an unfinished batch.
func whole(stream string) string {
	return "e.version < coalesce((SELECT u.version FROM unfinished u WHERE u.stream = " + stream + "), 1 << 62)"
}

// Close releases the file.
func (r *Reader) Close() error { return r.db.Close() }

func (r *Reader) wrapError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sql.ErrNoRows):
		return ErrNotFound
	}
	return fmt.Errorf("%s %w", r.path, explain(err))
}

// rowsOf runs a query and yields what scan makes of each row. An error is the
// last thing yielded.
func rowsOf[T any](ctx context.Context, r *Reader, scan func(*sql.Rows) (T, error), query string, args ...any) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		statement, err := r.prepared(ctx, query) //nolint:sqlclosecheck // It lives as long as the reader.
		if err != nil {
			yield(none, r.wrapError(err))
			return
		}
		rows, err := statement.QueryContext(ctx, args...)
		if err != nil {
			yield(none, r.wrapError(err))
			return
		}
		defer rows.Close()
		for rows.Next() {
			value, err := scan(rows)
			if err != nil {
				yield(none, r.wrapError(err))
				return
			}
			if !yield(value, nil) {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(none, r.wrapError(err))
		}
	}
}

func first[T any](rows iter.Seq2[T, error]) (T, error) {
	for value, err := range rows {
		return value, err
	}
	var none T
	return none, ErrNotFound
}

const selectRecords = `SELECT e.position, e.version, e.type, e.schema, e.at, e.data, v.texts, e.id, e.stream
	FROM events e LEFT JOIN vault v USING (position) `

// recordRow receives one event after another. Its numbers are as the driver has them,
// since database/sql would assign any other type through reflection.
type recordRow struct {
	Record
	position  any
	version   any
	eventType sql.NullString
	schema    any
	at        any
	// usual is the type of an event that comes without one.
	usual string
}

// columns are the fields for selectRecords, without the last two.
func (r *recordRow) columns() []any {
	return []any{&r.position, &r.version, &r.eventType, &r.schema, &r.at, &r.Data, &r.Texts}
}

func (r *recordRow) scan(rows *sql.Rows, columns []any) (Record, error) {
	if err := rows.Scan(columns...); err != nil {
		return Record{}, err
	}
	position, _ := r.position.(int64) // SQLite allows no other key.
	version, hasVersion := r.version.(int64)
	schema, hasSchema := r.schema.(int64)
	at, hasTime := r.at.(int64)
	if !hasVersion || !hasSchema || !hasTime {
		return Record{}, damaged(fmt.Errorf("the version, schema or time of event %d is not a whole number", position))
	}
	r.Position = position
	r.Version = version
	r.Type = cmp.Or(r.eventType.String, r.usual)
	r.Schema = int(schema)
	r.At = time.UnixMilli(at).UTC()
	r.Texts = unlessErased(r.Texts)
	return r.Record, nil
}

// records yields the events of a query that begins with selectRecords.
func (r *Reader) records(ctx context.Context, query string, args ...any) iter.Seq2[Record, error] {
	var row recordRow
	columns := append(row.columns(), &row.ID, &row.Stream)
	return rowsOf(ctx, r, func(rows *sql.Rows) (Record, error) { return row.scan(rows, columns) }, query, args...)
}

// unlessErased returns nil for texts that are missing, or have been overwritten with zeros.
func unlessErased(texts []byte) []byte {
	if len(texts) == 0 || texts[0] == 0 {
		return nil
	}
	return texts
}

// Events yields a stream's events in order, starting at a version. They come
// from one snapshot of the log, which holds up the scrubbing of erased texts:
// do not wait for a client while ranging over them.
func (r *Reader) Events(ctx context.Context, stream string, from int64) iter.Seq2[Record, error] {
	query := selectRecords + "WHERE e.stream = ?1 AND e.version >= ?2 AND " + whole("?1") + " ORDER BY e.version"
	return r.records(ctx, query, stream, from)
}

// After yields the events whose positions lie above after and up to through,
// in order. Given types, it yields events of those types only. Past Head it may
// yield a part of a large batch.
func (r *Reader) After(ctx context.Context, after, through int64, types ...string) iter.Seq2[Record, error] {
	var where conditions
	where.add("e.position > ? AND e.position <= ?", after, through)
	where.oneOf("e.type", types)
	return r.records(ctx, selectRecords+"WHERE true"+where.sql+" ORDER BY e.position", where.args...)
}

// At returns the event at a position.
func (r *Reader) At(ctx context.Context, position int64) (Record, error) {
	return first(r.After(ctx, position-1, position))
}

// Closing returns the event of a type that was stored as a stream ended, if it lies within a cut.
func (r *Reader) Closing(ctx context.Context, s Stream, eventType string, cut int64) (Record, error) {
	// The search goes backward, and an event from before the end stops it.
	const query = selectRecords + "WHERE e.stream = ? AND (e.type = ? OR e.at < ?) ORDER BY e.version DESC LIMIT 1"
	rec, err := first(r.records(ctx, query, s.ID, eventType, s.EndedAt.UnixMilli()))
	if err != nil {
		return Record{}, err
	}
	if rec.Type != eventType || rec.Position > cut {
		return Record{}, ErrNotFound
	}
	return rec, nil
}

// Head is the position of the last event, and 0 in an empty log. It stays
// before a large batch until that is whole.
func (r *Reader) Head(ctx context.Context) (int64, error) {
	return r.position(ctx, "SELECT coalesce((SELECT min(position) - 1 FROM unfinished), (SELECT max(position) FROM events), 0)")
}

// LastAt is the time of a stream's last event.
func (r *Reader) LastAt(ctx context.Context, stream string) (time.Time, error) {
	millis, err := lookUp[int64](ctx, r, "SELECT at FROM events WHERE stream = ? ORDER BY version DESC LIMIT 1", stream)
	return timeOrZero(millis), err
}

// LastVersion is the version of a stream's latest event, or 0.
func (r *Reader) LastVersion(ctx context.Context, stream string) (int64, error) {
	return lookUp[int64](ctx, r, "SELECT coalesce(max(version), 0) FROM events WHERE stream = ?", stream)
}

// Resolve returns the id of the stream that has an alias.
func (r *Reader) Resolve(ctx context.Context, alias string) (string, error) {
	return lookUp[string](ctx, r, "SELECT stream FROM aliases WHERE alias = ?", alias)
}

// Receipt returns what was stored under a key, unless it has expired.
func (r *Reader) Receipt(ctx context.Context, key []byte, now time.Time) ([]byte, error) {
	return lookUp[[]byte](ctx, r, "SELECT sealed FROM receipts WHERE key = ? AND expires_at > ?", key, now.UnixMilli())
}

// CheckIntegrity has SQLite read the whole file.
func (r *Reader) CheckIntegrity(ctx context.Context) error {
	var result string
	if err := r.db.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&result); err != nil {
		return r.wrapError(err)
	}
	if result != "ok" {
		return fmt.Errorf("%s %w", r.path, damaged(errors.New(result)))
	}
	return nil
}
