package eventstore

import "context"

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
type Cursor struct {
	log    *Reader
	stream string
	cut    int64
	// after is the version of the last event that was fetched.
	after   int64
	page    []Record
	drained bool
}

// Cursor starts at the first event after a version.
func (r *Reader) Cursor(stream string, after, cut int64) *Cursor {
	return &Cursor{log: r, stream: stream, after: after, cut: cut}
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
const selectPage = selectRecords + "WHERE e.stream = ? AND e.version > ? AND +e.position <= ? ORDER BY e.version LIMIT ?"

func (c *Cursor) fetch(ctx context.Context) error {
	page, err := collect(rowsOf(ctx, c.log, scanRecord, selectPage, c.stream, c.after, c.cut, cursorPage))
	if err != nil {
		return err
	}
	c.page = page
	c.drained = len(page) < cursorPage
	if len(page) > 0 {
		c.after = page[len(page)-1].Version
	}
	return nil
}
