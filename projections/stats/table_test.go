package stats_test

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"parlor/projections/internal/party"
	"parlor/projections/stats"
)

func TestCatalogueDescribesTheFile(t *testing.T) {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), stats.FileName))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(party.Games.Schema().SQL()); err != nil {
		t.Fatal(err)
	}
	var public int
	if err := db.QueryRow(`SELECT count(*) FROM sqlite_schema WHERE name NOT GLOB '_*'`).Scan(&public); err != nil || public != len(party.Games.Schema().Tables) {
		t.Errorf("the file has %d public objects (%v), the catalogue %d", public, err, len(party.Games.Schema().Tables))
	}
	for _, table := range party.Games.Schema().Tables {
		query := "SELECT count(*) FROM (SELECT " + strings.Join(table.ColumnNames(), ", ") + " FROM " + table.Name + " ORDER BY " + strings.Join(table.Key, ", ") + ")"
		if err := db.QueryRow(query).Scan(new(int)); err != nil {
			t.Errorf("%s: %v", query, err)
		}
		for _, c := range table.Columns {
			if !strings.HasSuffix(c.Description, ".") {
				t.Errorf("%s.%s lacks a description", table.Name, c.Name)
			}
		}
	}
}
