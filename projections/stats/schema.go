package stats

import (
	"fmt"
	"strings"
)

// revision must rise whenever the same log would give different tables or rows.
const revision = 3

// version is stored in the file, and a file of another version is rebuilt. Each
// game beyond the first three raises it, because it changes the tables.
var version = revision + len(sources) - 3

const privateSchema = `
CREATE TABLE _checkpoint ( -- How much of the log this file reflects.
  position INTEGER NOT NULL,
  event_id TEXT NOT NULL,
  version INTEGER NOT NULL
);
CREATE UNIQUE INDEX _matches_by_id ON matches (id);
CREATE INDEX _matches_by_room ON matches (room);
`

// Schema is the SQL that turns an empty database into empty statistics.
func Schema() string {
	var sql strings.Builder
	for _, t := range Tables {
		sql.WriteString(t.Create() + ";\n")
	}
	for _, s := range sources {
		sql.WriteString(s.privateSchema)
	}
	fmt.Fprintf(&sql, "%sINSERT INTO _checkpoint VALUES (0, '', %d);\n", privateSchema, version)
	return sql.String()
}
