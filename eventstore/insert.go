package eventstore

import (
	"fmt"
	"slices"
	"strings"

	"github.com/oklog/ulid/v2"
)

// runLength is the most rows of one insert.
const runLength = 64

// insertSizes are the row counts of the prepared inserts. One statement for many rows
// saves much of the driver's cost for each: see BenchmarkCommit.
var insertSizes = []int{runLength, 8, 1}

// An insert has a query for each of insertSizes.
type insert struct {
	columns int
	queries map[int]string
}

func newInsert(into string, columns ...string) insert {
	queries := map[int]string{}
	for _, size := range insertSizes {
		rows := strings.Repeat(",("+placeholders(len(columns))+")", size)
		queries[size] = into + " (" + strings.Join(columns, ", ") + ") VALUES " + rows[1:]
	}
	return insert{columns: len(columns), queries: queries}
}

// A failure rolls the whole transaction back. OR FAIL spares SQLite a journal for each statement.
var (
	insertEvents = newInsert("INSERT OR FAIL INTO events", "position", "id", "stream", "version", "type", "schema", "at", "data")
	insertTexts  = newInsert("INSERT OR FAIL INTO vault", "position", "stream", "subject", "texts")
	putReceipts  = newInsert("REPLACE INTO receipts", "key", "expires_at", "sealed")
	insertRun    = newRunInsert()
)

// newRunInsert makes the query for a run: runLength events of one type that follow one another in
// one stream, as a crowd's moves do. What they share is bound only once.
func newRunInsert() string {
	rows := make([]string, runLength)
	for i := range rows {
		rows[i] = fmt.Sprintf("(%d,?,?,?)", i)
	}
	return `INSERT OR FAIL INTO events (position, version, stream, type, schema, id, at, data)
		SELECT ? + column1, ? + column1, ?, ?, ?, column2, column3, column4 FROM (VALUES ` + strings.Join(rows, ",") + ")"
}

func isRun(entries []Entry) bool {
	first := &entries[0]
	for i := range entries {
		e := &entries[i]
		if e.Stream != first.Stream || e.Version != first.Version+int64(i) || e.Type != first.Type || e.Schema != first.Schema {
			return false
		}
	}
	return len(entries) == runLength
}

// insert adds rows, whose values follow one another.
func (w *writeTx) insert(into insert, values []any) {
	for _, size := range insertSizes {
		width := size * into.columns
		for len(values) >= width {
			w.exec(into.queries[size], values[:width]...)
			values = values[width:]
		}
	}
}

func (w *writeTx) writeEvents(entries []Entry) {
	position := w.store.head + 1
	var values []any
	for some := range slices.Chunk(entries, runLength) {
		if isRun(some) {
			values = w.appendRun(values[:0], position, some)
			w.exec(insertRun, values...)
		} else {
			values = w.appendRows(values[:0], position, some)
			w.insert(insertEvents, values)
		}
		position += runLength
	}
}

func (w *writeTx) appendRun(values []any, position int64, run []Entry) []any {
	first := &run[0]
	values = append(values, position, first.Version, first.Stream, first.Type, int64(first.Schema))
	for i := range run {
		e := &run[i]
		values = append(values, w.newID(e), e.At.UnixMilli(), string(e.Data))
	}
	return values
}

func (w *writeTx) appendRows(values []any, position int64, entries []Entry) []any {
	for i := range entries {
		e := &entries[i]
		values = append(values, position+int64(i), w.newID(e), e.Stream, e.Version, e.Type, int64(e.Schema), e.At.UnixMilli(), string(e.Data))
	}
	return values
}

func (w *writeTx) newID(e *Entry) string {
	return ulid.MustNew(ulid.Timestamp(e.At), w.store.entropy).String()
}
