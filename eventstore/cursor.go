package eventstore

import (
	"context"
	"database/sql"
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
	after int64
	page  []Record
	// next is the index in page of the event that it is at.
	next    int
	drained bool
	// skipped are the spans that it has yet to pass over, in order.
	skipped []Span
	// textless, if set, reports that a type of event never has texts.
	textless func(eventType string) bool
	// usual is such a type that the last page ended with, or "".
	usual string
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

// Textless tells a cursor which types of event never have texts. A long run of one
// such type, as a crowd's moves are, is then read in half the time: see BenchmarkSeek.
func (c *Cursor) Textless(textless func(eventType string) bool) { c.textless = textless }

// Peek returns the event that the cursor is at, or nil at the end. The next Peek may overwrite it.
func (c *Cursor) Peek(ctx context.Context) (*Record, error) {
	if c.next == len(c.page) && !c.drained {
		if err := c.fetch(ctx); err != nil {
			return nil, err
		}
	}
	if c.next == len(c.page) {
		return nil, nil //nolint:nilnil // The end is no error.
	}
	return &c.page[c.next], nil
}

// Next moves past the event that Peek has returned.
func (c *Cursor) Next() { c.next++ }

// An event of the usual type, ?5, comes without its type, and is not looked up in the vault.
// The plus keeps SQLite from searching by position, and then sorting.
const selectPage = `SELECT e.position, e.version, nullif(e.type, ?5), e.schema, e.at, e.data,
		CASE WHEN e.type != ?5 THEN (SELECT texts FROM vault WHERE position = e.position) END
	FROM events e WHERE e.stream = ?1 AND e.version > ?2 AND +e.position <= ?3 ORDER BY e.version LIMIT ?4`

func (c *Cursor) fetch(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	limit := c.nextLimit()
	row := recordRow{usual: c.usual}
	row.Stream = c.stream
	columns := row.columns()
	scan := func(rows *sql.Rows) (Record, error) { return row.scan(rows, columns) }
	page := c.page[:0]
	// A page is soon read, and the driver would watch the context anew for each row.
	for rec, err := range rowsOf(context.WithoutCancel(ctx), c.log, scan, selectPage, c.stream, c.after, c.cut, limit, c.usual) {
		if err != nil {
			return err
		}
		page = append(page, rec)
	}
	c.page = page
	c.next = 0
	c.drained = int64(len(page)) < limit
	if len(page) == 0 {
		return nil
	}
	last := &page[len(page)-1]
	c.after = last.Version
	if c.textless != nil && c.textless(last.Type) {
		c.usual = last.Type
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
