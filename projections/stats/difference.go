package stats

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Difference is the first row in which a file disagrees with a rebuild.
type Difference struct {
	Table string
	// Row gives the key, such as "day 3, hour 8".
	Row string
	// Detail says what is wrong with it.
	Detail string
}

func (d *Difference) Error() string {
	return fmt.Sprintf("%s disagrees with the log in table %s at %s: %s", FileName, d.Table, d.Row, d.Detail)
}

// cursor reads a table in order of its key, each value as a SQL literal.
type cursor struct {
	rows *sql.Rows
	// row is nil at the end.
	row []string
}

func (c *cursor) next() error {
	if !c.rows.Next() {
		c.row = nil
		return c.rows.Err()
	}
	targets := make([]any, len(c.row))
	for i := range c.row {
		targets[i] = &c.row[i]
	}
	return c.rows.Scan(targets...)
}

func findDifference(ctx context.Context, t Table, keptDB, freshDB *sql.DB) error {
	query := "SELECT quote(" + strings.Join(t.ColumnNames(), "), quote(") + ") FROM " + t.Name + " ORDER BY " + strings.Join(t.Key, ", ") //nolint:gosec // The names come from Tables.
	var sides [2]cursor
	for i, db := range []*sql.DB{keptDB, freshDB} {
		rows, err := db.QueryContext(ctx, query) //nolint:rowserrcheck // The cursor checks.
		if err != nil {
			return err
		}
		defer rows.Close()
		sides[i] = cursor{rows: rows, row: make([]string, len(t.Columns))}
	}
	kept := &sides[0]
	fresh := &sides[1]
	for {
		if err := errors.Join(kept.next(), fresh.next()); err != nil {
			return err
		}
		if kept.row == nil && fresh.row == nil {
			return nil
		}
		if !slices.Equal(kept.row, fresh.row) {
			return describe(t, kept.row, fresh.row)
		}
	}
}

func describe(t Table, kept, fresh []string) *Difference {
	key := func(row []string) string {
		var parts []string
		for _, name := range t.Key {
			parts = append(parts, name+" "+row[t.ColumnIndex(name)])
		}
		return strings.Join(parts, ", ")
	}
	switch {
	case fresh == nil:
		return &Difference{Table: t.Name, Row: key(kept), Detail: "the file has this row, and a rebuild does not"}
	case kept == nil:
		return &Difference{Table: t.Name, Row: key(fresh), Detail: "the file lacks this row"}
	case key(kept) != key(fresh):
		return &Difference{Table: t.Name, Row: key(fresh), Detail: "in place of this row the file has " + key(kept)}
	}
	i := 0
	for kept[i] == fresh[i] {
		i++
	}
	return &Difference{Table: t.Name, Row: key(kept), Detail: fmt.Sprintf("%s is %s, and a rebuild gives %s", t.Columns[i].Name, kept[i], fresh[i])}
}
