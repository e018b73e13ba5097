package stats

import (
	"fmt"
	"strings"
)

// version must rise whenever the same log would give different tables or rows.
// A file of another version is rebuilt.
const version = 1

const internalSchema = `
CREATE TABLE _checkpoint ( -- How much of the log this file reflects.
  position INTEGER NOT NULL,
  event_id TEXT NOT NULL,
  version INTEGER NOT NULL
);
CREATE TABLE _democracy ( -- Where the open day's events begin in the log.
  after INTEGER NOT NULL
);
INSERT INTO _democracy VALUES (0);
CREATE UNIQUE INDEX _matches_by_id ON matches (id);
CREATE INDEX _votes_by_player ON votes (player_id, day);
`

// Schema is the SQL that turns an empty database into empty statistics.
func Schema() string {
	var sql strings.Builder
	for _, t := range Tables {
		sql.WriteString(t.Create() + ";\n")
	}
	fmt.Fprintf(&sql, "%sINSERT INTO _checkpoint VALUES (0, '', %d);\n", internalSchema, version)
	return sql.String()
}
