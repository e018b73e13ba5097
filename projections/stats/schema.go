package stats

import (
	"fmt"
	"slices"
	"strings"

	"parlor/eventstore/engine"
)

// revision must rise whenever the same log would give different tables or rows.
const revision = 9

const privateSchema = `
CREATE TABLE _checkpoint ( -- How much of the log this file reflects.
  position INTEGER NOT NULL,
  event_id TEXT NOT NULL,
  version INTEGER NOT NULL
);
CREATE TABLE _match_ids ( -- What matches.id and matches.room stand for.
  opaque TEXT PRIMARY KEY,
  id TEXT NOT NULL
) WITHOUT ROWID;
CREATE UNIQUE INDEX _matches_by_id ON matches (id);
CREATE INDEX _matches_by_room ON matches (room);
`

// Schema is the tables of a set of games, and what fills them.
type Schema struct {
	// Tables lists what analysts may read. The file's other tables are for the
	// projector, and their names start with an underscore.
	Tables []Table
	// Examples are starting points for an analyst, grouped by game.
	Examples []Example

	catalog *engine.Catalog
	sources []Source
}

// NewSchema has the table matches and then each game's tables, a shared one only once.
func NewSchema(catalog *engine.Catalog, sources []Source) *Schema {
	s := &Schema{Tables: []Table{matchesTable(sources)}, catalog: catalog, sources: sources}
	for _, source := range sources {
		s.Examples = append(s.Examples, source.Examples...)
		for _, table := range source.Tables {
			if _, listed := s.TableNamed(table.Name); !listed {
				s.Tables = append(s.Tables, table)
			}
		}
	}
	return s
}

// TableNamed finds one of Tables.
func (s *Schema) TableNamed(name string) (Table, bool) {
	i := slices.IndexFunc(s.Tables, func(t Table) bool { return t.Name == name })
	if i < 0 {
		return Table{}, false
	}
	return s.Tables[i], true
}

// TableNames lists the names of Tables.
func (s *Schema) TableNames() []string {
	names := make([]string, len(s.Tables))
	for i, table := range s.Tables {
		names[i] = table.Name
	}
	return names
}

// version is stored in the file, and a file of another version is rebuilt. Each
// game beyond the built-in ones raises it, because it changes the tables.
func (s *Schema) version() int {
	const builtInGames = 3
	return revision + len(s.sources) - builtInGames
}

// SQL turns an empty database into empty statistics.
func (s *Schema) SQL() string {
	var sql strings.Builder
	for _, table := range s.Tables {
		sql.WriteString(table.Create() + ";\n")
	}
	for _, source := range s.sources {
		sql.WriteString(source.PrivateSchema)
	}
	fmt.Fprintf(&sql, "%sINSERT INTO _checkpoint VALUES (0, '', %d);\n", privateSchema, s.version())
	return sql.String()
}
