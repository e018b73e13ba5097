package stats

import (
	"maps"
	"slices"
	"strings"
)

// rowsAtOnce is how many rows one statement inserts. That about halves their cost.
const rowsAtOnce = 64

// rowBuffer has the latest rows of one table, which wait for more.
type rowBuffer struct {
	onConflict string
	table      string
	count      int
	values     []any
}

// Insert adds a row, whose values are in the order of the table's columns.
// It is written before the next statement runs.
func (w *Write) Insert(table string, values ...any) {
	// With FAIL, SQLite keeps no journal to undo the statement. Any failure undoes the transaction.
	w.InsertOr("FAIL", table, values...)
}

// InsertOr is Insert with IGNORE or REPLACE for a row whose key is taken.
func (w *Write) InsertOr(onConflict, table string, values ...any) {
	rows := &w.buffer
	if table != rows.table || onConflict != rows.onConflict || rows.count == rowsAtOnce {
		w.flush()
	}
	rows.onConflict = onConflict
	rows.table = table
	rows.count++
	rows.values = append(rows.values, values...)
}

// flush writes a full set of rows at once, and fewer one by one, so that a table needs only two statements.
func (w *Write) flush() {
	rows := &w.buffer
	if rows.count == 0 {
		return
	}
	width := len(rows.values) / rows.count
	row := "(?" + strings.Repeat(", ?", width-1) + ")"
	query := "INSERT OR " + rows.onConflict + " INTO " + rows.table + " VALUES " + row
	if rows.count == rowsAtOnce {
		w.exec(query+strings.Repeat(", "+row, rowsAtOnce-1), rows.values)
	} else {
		for values := range slices.Chunk(rows.values, width) {
			w.exec(query, values)
		}
	}
	rows.count = 0
	rows.values = rows.values[:0]
}

// insertNamed adds a row from values by column. The columns that it lacks are NULL.
func (w *Write) insertNamed(table string, row map[string]any) {
	// Sorted names give the same statement each time, so it is prepared once.
	names := slices.Sorted(maps.Keys(row))
	values := make([]any, len(names))
	for i, name := range names {
		values[i] = row[name]
	}
	w.Insert(table+" ("+strings.Join(names, ", ")+")", values...)
}
