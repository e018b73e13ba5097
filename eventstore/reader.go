package eventstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"os"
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

// Stream is what the log knows of a stream without reading its events.
type Stream struct {
	ID       string
	Kind     string
	OpenedAt time.Time
	// Ending is empty, and EndedAt zero, while the stream is open.
	Ending  string
	EndedAt time.Time
	// Base is the version from which live state can be folded.
	Base int64
}

// ErrNotFound is a stream, alias or event that the log does not have.
var ErrNotFound = errors.New("not in the log")

// Reader reads a log. It is safe for concurrent use, also while another
// process writes.
type Reader struct {
	db    *sql.DB
	path  string
	cache statementCache
	// formatOne is set for a log that lacks the tables of format 2.
	formatOne bool
	frozen    bool
}

// OpenReader opens the log in a data folder for reading. The folder may be
// read-only, if its server was stopped cleanly.
func OpenReader(dir string) (*Reader, error) {
	r, format, err := openReader(dir)
	if err == nil && format != Format() && !r.formatOne {
		err = fmt.Errorf("%s has format %d, not %d: run parlor serve on it once", r.path, format, Format())
		return nil, errors.Join(err, r.Close())
	}
	return r, err
}

func openReader(dir string) (*Reader, int, error) {
	path := filepath.Join(dir, FileName)
	if err := checkPresent(path); err != nil {
		return nil, 0, err
	}
	r, format, err := connect(path, readOptions)
	if !lacksAccess(err) {
		return r, format, err
	}
	// SQLite reads through a file that it makes beside the log, unless it is told that
	// nothing can change. It then ignores the write-ahead log too.
	if wal, statErr := os.Stat(path + "-wal"); statErr == nil && wal.Size() > 0 {
		return nil, 0, fmt.Errorf("%s has changes in %s, which can be read only in a folder that this user may write to: "+
			"run as the server's user, or on a copy of the whole folder", path, wal.Name())
	}
	if r, format, err = connect(path, readOptions+"&immutable=1"); lacksAccess(err) {
		return nil, 0, fmt.Errorf("this user may not read %s: run as the server's user", path)
	} else if err == nil {
		r.frozen = true
	}
	return r, format, err
}

func connect(path, options string) (*Reader, int, error) {
	db, err := sql.Open("sqlite", DSN(path, options))
	if err != nil {
		return nil, 0, err
	}
	const connections = 8
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	format, err := readFormat(context.Background(), db)
	if err != nil {
		return nil, 0, errors.Join(fmt.Errorf("%s %w", path, err), db.Close())
	}
	return &Reader{db: db, path: path, formatOne: format == 1}, format, nil
}

// Frozen reports whether the log is in a read-only folder, with no server on it.
func (r *Reader) Frozen() bool { return r.frozen }

// unfinished is the table of the streams that a large batch is being added to.
func (r *Reader) unfinished() string {
	if r.formatOne {
		return "(SELECT '' AS stream, 0 AS version, 0 AS position WHERE false)"
	}
	return "unfinished"
}

// whole is the condition that an event of a stream is no part of an unfinished batch.
func (r *Reader) whole(stream string) string {
	return "e.version < coalesce((SELECT u.version FROM " + r.unfinished() + " u WHERE u.stream = " + stream + "), 1 << 62)"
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
		var value T
		rows, err := r.db.QueryContext(ctx, query, args...)
		if err != nil {
			yield(value, r.wrapError(err))
			return
		}
		defer rows.Close()
		for rows.Next() {
			if value, err = scan(rows); !yield(value, r.wrapError(err)) || err != nil {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(value, r.wrapError(err))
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

const selectRecords = `SELECT e.position, e.id, e.stream, e.version, e.type, e.schema, e.at, e.data, v.texts
	FROM events e LEFT JOIN vault v USING (position) `

func scanRecord(rows *sql.Rows) (Record, error) {
	var rec Record
	var at int64
	err := rows.Scan(&rec.Position, &rec.ID, &rec.Stream, &rec.Version, &rec.Type, &rec.Schema, &at, &rec.Data, &rec.Texts)
	rec.At = time.UnixMilli(at).UTC()
	if len(rec.Texts) == 0 || rec.Texts[0] == 0 {
		rec.Texts = nil
	}
	return rec, err
}

// Events yields a stream's events in order, starting at a version. They come
// from one snapshot of the log, which holds up the scrubbing of erased texts:
// do not wait for a client while ranging over them.
func (r *Reader) Events(ctx context.Context, stream string, from int64) iter.Seq2[Record, error] {
	query := selectRecords + "WHERE e.stream = ?1 AND e.version >= ?2 AND " + r.whole("?1") + " ORDER BY e.version"
	return rowsOf(ctx, r, scanRecord, query, stream, from)
}

// After yields the events whose positions lie above after and up to through,
// in order. Given types, it yields events of those types only. Past Head it may
// yield a part of a large batch.
func (r *Reader) After(ctx context.Context, after, through int64, types ...string) iter.Seq2[Record, error] {
	query, args := selectRecords+"WHERE e.position > ? AND e.position <= ?", []any{after, through}
	if len(types) > 0 {
		query += " AND e.type IN (" + placeholders(len(types)) + ")"
		for _, name := range types {
			args = append(args, name)
		}
	}
	return rowsOf(ctx, r, scanRecord, query+" ORDER BY e.position", args...)
}

// At returns the event at a position.
func (r *Reader) At(ctx context.Context, position int64) (Record, error) {
	return first(r.After(ctx, position-1, position))
}

// Head is the position of the last event, and 0 in an empty log. It stays
// before a large batch until that is whole.
func (r *Reader) Head(ctx context.Context) (int64, error) {
	var head int64
	query := "SELECT coalesce((SELECT min(position) - 1 FROM " + r.unfinished() + "), (SELECT max(position) FROM events), 0)"
	err := r.db.QueryRowContext(ctx, query).Scan(&head)
	return head, r.wrapError(err)
}

const selectStreams = "SELECT id, kind, opened_at, ending, ended_at, base FROM streams "

func scanStream(rows *sql.Rows) (Stream, error) {
	var s Stream
	var opened, ended int64
	err := rows.Scan(&s.ID, &s.Kind, &opened, &s.Ending, &ended, &s.Base)
	if s.OpenedAt = time.UnixMilli(opened).UTC(); s.Ending != "" {
		s.EndedAt = time.UnixMilli(ended).UTC()
	}
	return s, err
}

// Stream describes one stream.
func (r *Reader) Stream(ctx context.Context, id string) (Stream, error) {
	return first(rowsOf(ctx, r, scanStream, selectStreams+"WHERE id = ?", id))
}

// Streams yields every stream, oldest first.
func (r *Reader) Streams(ctx context.Context) iter.Seq2[Stream, error] {
	return rowsOf(ctx, r, scanStream, selectStreams+"ORDER BY number")
}

// OpenStreams yields the streams that have not ended, oldest first.
func (r *Reader) OpenStreams(ctx context.Context) iter.Seq2[Stream, error] {
	return rowsOf(ctx, r, scanStream, selectStreams+"WHERE ending = '' ORDER BY number")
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
	if err := r.db.QueryRowContext(ctx, "PRAGMA integrity_check(1)").Scan(&result); err != nil || result == "ok" {
		return r.wrapError(err)
	}
	return fmt.Errorf("%s %w", r.path, damaged(errors.New(result)))
}
