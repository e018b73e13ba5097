package analyst

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"parlor/domain"
	"parlor/projections/stats"
)

// windowRows is the most rows that one read looks at, however few of them pass
// the filters. Reads must be short, because they hold up erasure.
const windowRows = 2000

// Page is some of a selection's rows.
type Page struct {
	Columns []string  `json:"columns"`
	Rows    [][]Value `json:"rows" doc:"An infinity is the text Infinity or -Infinity, and a blob is a text such as x'00ff'"`
	Next    *string   `json:"next" jsonschema:"nullable" doc:"The cursor of the following page; null on the last"`
	Cursor  string    `json:"cursor" doc:"The same, but also on the last page, where it leads to rows that are added later"`
	Progress
}

// Page reads the first rows of a selection. If few rows pass the filters it
// may give up after MaxQueryTime, with a short page and a cursor to go on from.
func (svc *Service) Page(ctx context.Context, s Selection) (Page, error) {
	limit := cmp.Or(s.limit, DefaultPageRows)
	if limit > MaxRows {
		return Page{}, domain.BadField("limit", "api.pageTooLarge", "Number", limit, "Most", MaxRows)
	}
	svc.catchUp(ctx)
	if err := svc.queries.Enter(ctx); err != nil {
		return Page{}, err
	}
	defer svc.queries.Leave()
	page := Page{Columns: s.table.ColumnNames(), Rows: [][]Value{}}
	scan := scanner{Selection: s, service: svc}
	began := time.Now()
	for !scan.ended && len(page.Rows) <= limit && time.Since(began) < MaxQueryTime {
		rows, err := scan.next(ctx, limit+1-len(page.Rows))
		if err != nil {
			return Page{}, err
		}
		page.Rows = append(page.Rows, rows...)
	}
	if len(page.Rows) > limit {
		page.Rows = page.Rows[:limit]
		scan.after = s.keyOf(page.Rows[limit-1])
		scan.ended = false
	}
	if scan.after != nil {
		page.Cursor = s.cursor(scan.after)
	}
	if !scan.ended {
		page.Next = new(page.Cursor)
	}
	page.Progress = svc.progressAt(scan.position)
	return page, nil
}

// scanner goes through a selection, one window of the table at a time.
type scanner struct {
	Selection
	service  *Service
	position int64
	ended    bool
}

// next returns up to most rows from the next window. It may return none before the end.
func (scan *scanner) next(ctx context.Context, most int) (rows [][]Value, err error) {
	err = scan.service.stats.Read(ctx, func(tx *sql.Tx) error {
		checkpoint, err := stats.ReadCheckpoint(ctx, tx)
		if err != nil {
			return err
		}
		// A rebuild has emptied the tables, so the rest of the rows would be missing.
		if checkpoint.Position < scan.position {
			return fmt.Errorf("they went back from event %d to %d for a rebuild", scan.position, checkpoint.Position)
		}
		scan.position = checkpoint.Position
		rows, err = scan.window(ctx, tx, most)
		return err
	})
	if err != nil {
		return nil, scan.service.unreadable(ctx, err)
	}
	return rows, nil
}

// window finds the key at which the window ends, reads the rows up to it that
// pass the filters, and moves past them.
func (scan *scanner) window(ctx context.Context, tx *sql.Tx, most int) ([][]Value, error) {
	from := scan.floor
	to := scan.ceiling
	if scan.after != nil {
		from = []condition{scan.keyIs(">", scan.after)}
	}
	lastKey, err := scan.read(ctx, tx, scan.table.Key, slices.Concat(from, to), 1, windowRows-1)
	if err != nil {
		return nil, err
	}
	if len(lastKey) > 0 {
		to = []condition{scan.keyIs("<=", lastKey[0])}
	}
	rows, err := scan.read(ctx, tx, scan.table.ColumnNames(), slices.Concat(from, to, scan.filters), most, 0)
	if err != nil {
		return nil, err
	}
	if len(rows) < most && len(lastKey) > 0 {
		scan.after = lastKey[0]
	} else if len(rows) > 0 {
		scan.after = scan.keyOf(rows[len(rows)-1])
	}
	scan.ended = len(rows) < most && len(lastKey) == 0
	return rows, nil
}

func (s Selection) keyIs(comparison string, key []Value) condition {
	return condition{"(" + strings.Join(s.table.Key, ", ") + ") " + comparison + " " + placeholders(len(key)), key}
}

func (s Selection) keyOf(row []Value) []Value {
	key := make([]Value, len(s.table.Key))
	for i, name := range s.table.Key {
		key[i] = row[s.table.ColumnIndex(name)]
	}
	return key
}

func (s Selection) read(ctx context.Context, tx *sql.Tx, columns []string, conditions []condition, limit, offset int) ([][]Value, error) {
	where := []string{"true"}
	arguments := []any{}
	for _, c := range conditions {
		where = append(where, c.sql)
		for _, value := range c.values {
			arguments = append(arguments, value.cell)
		}
	}
	query := fmt.Sprintf("SELECT %s FROM %s WHERE %s ORDER BY %s LIMIT %d OFFSET %d", //nolint:gosec // The names are the schema's.
		strings.Join(columns, ", "), s.table.Name, strings.Join(where, " AND "), strings.Join(s.table.Key, ", "), limit, offset)
	rows, err := tx.QueryContext(ctx, query, arguments...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all [][]Value
	for rows.Next() {
		row, err := scanRow(rows, len(columns))
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, rows.Err()
}
