package eventstore

import (
	"context"
	"database/sql"
	"slices"
	"strings"
)

const selectCut = `SELECT coalesce(
	(SELECT min(u.position) - 1 FROM unfinished u LEFT JOIN streams c ON c.id = u.stream WHERE u.stream = ?1 OR c.parent = ?1),
	(SELECT max(position) FROM events), 0)`

// Cut returns a position up to which a family's streams hold every commit so far, and only
// whole ones. Unlike Head, it does not stay before another family's large batch.
func (r *Reader) Cut(ctx context.Context, family string) (int64, error) {
	return lookUp[int64](ctx, r, selectCut, family)
}

// cursorPage is how many events a cursor reads at a time.
const cursorPage = 512

// Cursor reads a stream's events in order, up to a cut. It holds no connection
// between calls, so any number can be merged, however slowly, and none needs closing.
// Its records have no ID, which no fold needs.
type Cursor struct {
	log    *Reader
	stream string
	cut    int64
	// after is the version of the last event that was fetched.
	after   int64
	page    []Record
	drained bool
	// skipped are the spans that it has yet to pass over, in order.
	skipped []Span
	// vaulted names the only types of event that it looks up in the vault. It is NULL for all.
	vaulted sql.NullString
}

// Span is the versions of a stream from First to Last.
type Span struct {
	First int64
	Last  int64
}

// Cursor starts at the first event after a version.
func (r *Reader) Cursor(stream string, after, cut int64) *Cursor {
	return &Cursor{log: r, stream: stream, after: after, cut: cut}
}

// Skip makes a new cursor read only the last event of each span. They lie ahead of it, in order.
func (c *Cursor) Skip(spans []Span) { c.skipped = spans }

// VaultOnly makes a new cursor read the texts of only some types of event. A look into
// the vault costs about as much as the rest of a move's row: see BenchmarkSeek.
func (c *Cursor) VaultOnly(types []string) {
	c.vaulted = sql.NullString{String: strings.Join(types, " "), Valid: true}
}

// Peek returns the event that the cursor is at, or nil at the end.
func (c *Cursor) Peek(ctx context.Context) (*Record, error) {
	if len(c.page) == 0 && !c.drained {
		if err := c.fetch(ctx); err != nil {
			return nil, err
		}
	}
	if len(c.page) == 0 {
		return nil, nil //nolint:nilnil // The end is no error.
	}
	return &c.page[0], nil
}

// Next moves past the event that Peek has returned.
func (c *Cursor) Next() { c.page = c.page[1:] }

// The plus keeps SQLite from searching by position, and then sorting.
const selectPage = `SELECT e.position, e.version, e.type, e.schema, e.at, e.data,
		CASE WHEN ?5 IS NULL OR instr(?5, e.type) THEN (SELECT texts FROM vault WHERE position = e.position) END
	FROM events e WHERE e.stream = ?1 AND e.version > ?2 AND +e.position <= ?3 ORDER BY e.version LIMIT ?4`

func (c *Cursor) fetch(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	limit := c.nextLimit()
	var row recordRow
	row.Stream = c.stream
	columns := row.columns()
	scan := func(rows *sql.Rows) (Record, error) { return row.scan(rows, columns) }
	var page []Record
	if c.after >= cursorPage {
		page = slices.Grow(page, int(limit)) // Most streams are shorter than a page.
	}
	// A page is soon read, and the driver would watch the context anew for each row.
	for rec, err := range rowsOf(context.WithoutCancel(ctx), c.log, scan, selectPage, c.stream, c.after, c.cut, limit, c.vaulted) {
		if err != nil {
			return err
		}
		page = append(page, rec)
	}
	c.page = page
	c.drained = int64(len(page)) < limit
	if len(page) > 0 {
		c.after = page[len(page)-1].Version
	}
	return nil
}

// nextLimit passes over a span that the cursor has reached, and returns how many events to read before the next.
func (c *Cursor) nextLimit() int64 {
	for len(c.skipped) > 0 && c.skipped[0].First <= c.after+1 {
		c.after = max(c.after, c.skipped[0].Last-1)
		c.skipped = c.skipped[1:]
	}
	if len(c.skipped) == 0 {
		return cursorPage
	}
	return min(cursorPage, c.skipped[0].First-1-c.after)
}
