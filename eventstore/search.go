package eventstore

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"slices"
	"time"
)

// Filter chooses streams. A field left at its zero value chooses all.
type Filter struct {
	ID string
	// Parent chooses the children of this stream.
	Parent  string
	Kinds   []string
	Endings []string // "" stands for an open stream, which a parent never is
	// EndedBefore chooses the streams that ended before this time.
	EndedBefore time.Time
	// Below chooses the streams with a lower Number: those after a page.
	Below int64

	// TextsOf chooses no streams. The newest text with this subject stands in for a listing's Texts.
	TextsOf string
}

// Listing is a stream with what can be known of it by a few index lookups.
type Listing struct {
	Stream
	// Number orders the streams by age, from 1.
	Number int64
	// Versions counts its events. For a child it adds those of the parent that lie
	// between its own first event and the next child's, without the uncounted.
	Versions int64
	// Texts is its first event's part in the vault: nil if it has none or that is erased.
	Texts []byte
	// Opening is a child's first event's data. A plain stream's may be large, and is left out.
	Opening []byte
}

// lastVersion is the SQL for the version of a stream's last event, or 0.
func lastVersion(stream string) string {
	return "coalesce((SELECT max(version) FROM events e WHERE e.stream = " + stream + " AND " + whole(stream) + "), 0)"
}

// isUncounted is the SQL for a parent's event that restates a child's, and so raises no child's version.
const isUncounted = "type = 'ResultRecorded'"

// lastParentVersion is the SQL for the parent's version as the child after s opens, or as it is now.
var lastParentVersion = `coalesce(
	(SELECT n.parent_version FROM streams n WHERE n.parent = s.parent AND n.number > s.number ORDER BY n.number LIMIT 1),
	` + lastVersion("s.parent") + ")"

var selectListings = "SELECT " + streamColumns + ", s.number, " + lastVersion("s.id") + ` + CASE s.parent WHEN '' THEN 0 ELSE
		` + lastParentVersion + ` - s.parent_version - (SELECT count(*) FROM events WHERE ` + isUncounted + `
			AND stream = s.parent AND version > s.parent_version AND version <= ` + lastParentVersion + `) END,
	coalesce(
		(SELECT texts FROM vault WHERE stream = s.id AND subject = nullif(?, '') ORDER BY position DESC LIMIT 1),
		(SELECT texts FROM vault WHERE position = (SELECT position FROM events WHERE stream = s.id AND version = 1))),
	CASE WHEN s.parent != '' THEN (SELECT data FROM events WHERE stream = s.id AND version = 1) END
	FROM streams s `

// Search returns up to limit streams, newest first.
func (r *Reader) Search(ctx context.Context, f Filter, limit int) ([]Listing, error) {
	var where conditions
	where.oneOf("s.kind", f.Kinds)
	where.oneOf("s.ending", f.Endings)
	if len(f.Endings) > 0 {
		where.add("NOT s.is_parent")
	}
	if f.ID != "" {
		where.add("s.id = ?", f.ID)
	}
	if f.Parent != "" {
		where.add("s.parent = ?", f.Parent)
	}
	if !f.EndedBefore.IsZero() {
		where.add("s.ending != '' AND s.ended_at < ?", f.EndedBefore.UnixMilli())
	}
	if f.Below > 0 {
		where.add("s.number < ?", f.Below)
	}
	query := selectListings + "WHERE true" + where.sql + " ORDER BY s.number DESC LIMIT ?"
	return collect(rowsOf(ctx, r, scanListing, query, slices.Concat([]any{f.TextsOf}, where.args, []any{limit})...))
}

// conditions are a part of a WHERE clause. Each begins with AND.
type conditions struct {
	sql  string
	args []any
}

func (c *conditions) add(condition string, args ...any) {
	c.sql += " AND " + condition
	c.args = append(c.args, args...)
}

// oneOf wants a column to have one of some values, unless there are none.
func (c *conditions) oneOf(column string, values []string) {
	if len(values) == 0 {
		return
	}
	c.add(column + " IN (" + placeholders(len(values)) + ")")
	for _, value := range values {
		c.args = append(c.args, value)
	}
}

// Matching yields every stream that a filter chooses, newest first. It holds
// no snapshot while the caller works, so that work may be slow, or write.
func (r *Reader) Matching(ctx context.Context, f Filter) iter.Seq2[Listing, error] {
	// Most callers stop after a short list, so pages start small.
	const firstPageSize, maxPageSize = 32, 256
	return func(yield func(Listing, error) bool) {
		for pageSize := firstPageSize; ; pageSize = min(2*pageSize, maxPageSize) {
			page, err := r.Search(ctx, f, pageSize)
			if err != nil {
				yield(Listing{}, err)
				return
			}
			for _, l := range page {
				f.Below = l.Number
				if !yield(l, nil) {
					return
				}
			}
			if len(page) < pageSize {
				return
			}
		}
	}
}

func scanListing(rows *sql.Rows) (Listing, error) {
	var l Listing
	if err := l.scan(rows, &l.Number, &l.Versions, &l.Texts, &l.Opening); err != nil {
		return Listing{}, err
	}
	l.Texts = unlessErased(l.Texts)
	return l, nil
}

// Texts yields all that the vault has of a stream's events, without what is erased. It holds no snapshot while the caller works.
func (r *Reader) Texts(ctx context.Context, stream string) iter.Seq2[[]byte, error] {
	const query = `SELECT e.version, v.texts FROM events e JOIN vault v USING (position)
		WHERE e.stream = ? AND e.version > ? ORDER BY e.version LIMIT ?`
	return func(yield func([]byte, error) bool) {
		var version int64
		scan := func(rows *sql.Rows) (texts []byte, _ error) {
			err := rows.Scan(&version, &texts)
			return texts, err
		}
		for {
			// As in a Cursor, the driver is spared watching the context for each row.
			page, err := collect(rowsOf(context.WithoutCancel(ctx), r, scan, query, stream, version, cursorPage))
			if err := cmp.Or(err, ctx.Err()); err != nil {
				yield(nil, err)
				return
			}
			for _, texts := range page {
				if unlessErased(texts) != nil && !yield(texts, nil) {
					return
				}
			}
			if len(page) < cursorPage {
				return
			}
		}
	}
}

// Alias is a further name of a stream.
type Alias struct {
	Name   string
	Stream string
}

// AliasesAfter returns up to limit aliases whose names sort after the given one.
func (r *Reader) AliasesAfter(ctx context.Context, name string, limit int) ([]Alias, error) {
	scan := func(rows *sql.Rows) (Alias, error) {
		var a Alias
		err := rows.Scan(&a.Name, &a.Stream)
		return a, err
	}
	return collect(rowsOf(ctx, r, scan, "SELECT alias, stream FROM aliases WHERE alias > ? ORDER BY alias LIMIT ?", name, limit))
}

// FirstGap is the lowest position that has no event although a higher one has, or 0.
func (r *Reader) FirstGap(ctx context.Context) (int64, error) {
	return r.position(ctx, `SELECT CASE WHEN (SELECT count(*) FROM events) = (SELECT max(position) FROM events) THEN 0 ELSE
		(SELECT min(place) FROM (SELECT position, row_number() OVER (ORDER BY position) AS place FROM events) WHERE place != position) END`)
}

// FirstStray is the position of the first event whose stream is not listed, or 0.
func (r *Reader) FirstStray(ctx context.Context) (int64, error) {
	return r.position(ctx, "SELECT min(position) FROM events e WHERE stream NOT IN (SELECT id FROM streams) AND "+whole("e.stream"))
}

// position runs a query for one position, where NULL is 0.
func (r *Reader) position(ctx context.Context, query string) (int64, error) {
	var position sql.NullInt64
	err := r.db.QueryRowContext(ctx, query).Scan(&position)
	return position.Int64, r.wrapError(err)
}

func collect[T any](rows iter.Seq2[T, error]) ([]T, error) {
	var all []T
	for value, err := range rows {
		if err != nil {
			return nil, err
		}
		all = append(all, value)
	}
	return all, nil
}
