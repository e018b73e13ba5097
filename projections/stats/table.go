// Package stats keeps stats.db: finished matches and closed days as plain
// tables, made from the log and disposable at any time.
//
// The file holds no names, no texts that players typed about themselves, no
// tokens and nothing of a round or day that is still open, so its tables can be
// handed to an analyst, but for those whose names start with an underscore.
package stats

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"
)

// FileName is the name of the statistics file in the data folder.
const FileName = "stats.db"

// Type is a column's SQLite type. Flags are Integer 0 or 1, and times are Text
// in RFC 3339 UTC with milliseconds, which sorts and suits SQLite's functions.
type Type string

// The types of column.
const (
	Integer Type = "INTEGER"
	Real    Type = "REAL"
	Text    Type = "TEXT"
)

// Column describes one column of a table.
type Column struct {
	Name        string `json:"name"`
	Type        Type   `json:"type" jsonschema:"enum=INTEGER,enum=REAL,enum=TEXT"`
	Nullable    bool   `json:"nullable"`
	Description string `json:"description"`
}

// Table describes one table. No name in it needs quoting in SQL.
type Table struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Columns     []Column `json:"columns"`
	// Key names the primary key's columns, which are never NULL. Their order
	// is the table's stable order, for paging by cursor.
	Key []string `json:"key"`
}

// ColumnNames lists the columns in their order.
func (t Table) ColumnNames() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

// ColumnIndex is the place of a column, or -1.
func (t Table) ColumnIndex(name string) int {
	return slices.IndexFunc(t.Columns, func(c Column) bool { return c.Name == name })
}

// Create is the statement that makes the table. SQLite keeps its comments, so
// a downloaded file documents itself.
func (t Table) Create() string {
	var create strings.Builder
	fmt.Fprintf(&create, "CREATE TABLE %s ( -- %s\n", t.Name, t.Description)
	for _, c := range t.Columns {
		null := " NOT NULL"
		if c.Nullable {
			null = ""
		}
		fmt.Fprintf(&create, "  %s %s%s, -- %s\n", c.Name, c.Type, null, c.Description)
	}
	fmt.Fprintf(&create, "  PRIMARY KEY (%s)\n) WITHOUT ROWID", strings.Join(t.Key, ", "))
	return create.String()
}

// Required describes a column that is never NULL.
func Required(name string, t Type, description string) Column {
	return Column{Name: name, Type: t, Description: description}
}

// Optional describes a column that may be NULL.
func Optional(name string, t Type, description string) Column {
	return Column{Name: name, Type: t, Nullable: true, Description: description}
}

// Stamp is a time as the tables store it.
func Stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// OrNull stores a zero value as NULL.
func OrNull[T comparable](v T) sql.Null[T] {
	var zero T
	return sql.Null[T]{V: v, Valid: v != zero}
}
