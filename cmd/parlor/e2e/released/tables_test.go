package released_test

import (
	"slices"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func testTables(t *testing.T, site string) {
	c := apptest.NewClient(t, site)
	described := apptest.Decode[struct {
		Tables []struct {
			Name    string
			Key     []string
			Columns []struct {
				Name, Type string
				Nullable   bool
			}
		}
	}](c.Get("/api/stats", apptest.AdminToken))

	// A line is a table with its key, or a column with one thing that holds for it.
	var today []string
	for _, table := range described.Tables {
		today = append(today, table.Name+" ("+strings.Join(table.Key, ", ")+")")
		var names []string
		for _, column := range table.Columns {
			names = append(names, column.Name)
			today = append(today, table.Name+"."+column.Name+" "+column.Type)
			if !column.Nullable {
				today = append(today, table.Name+"."+column.Name+" NOT NULL")
			}
		}
		query := "SELECT " + strings.Join(names, ", ") + " FROM " + table.Name
		c.Post("/api/stats/sql", apptest.AdminToken, apptest.Obj{"sql": query}).OK()
	}
	rewriteIfPinning(t, "tables.txt", today)
	for _, line := range listing(t, "tables.txt") {
		if !slices.Contains(today, line) {
			t.Errorf("the statistics lack the released %q", line)
		}
	}
}
