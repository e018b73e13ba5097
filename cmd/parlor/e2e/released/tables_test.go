package released_test

import (
	"slices"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

// movedColumns are personal, and went to grouped tables as docs/changelog.md tells users.
var movedColumns = map[string]string{
	"players.age_band": "age_bands.age_band",
	"players.region":   "regions.region",
	"votes.local_hour": "local_hours.local_hour",
}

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
		column, _, _ := strings.Cut(line, " ")
		if grouped, moved := movedColumns[column]; moved {
			if slices.Contains(today, line) {
				t.Errorf("%s is still shown for each member", column)
			}
			line = strings.Replace(line, column, grouped, 1)
		}
		if !slices.Contains(today, line) {
			t.Errorf("the statistics lack the released %q", line)
		}
	}
}
