package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/eventstore"
	"parlor/projections/stats"
)

func TestVerifyCommand(t *testing.T) {
	t.Parallel()
	s := apptest.NewDemoServer(t, 3, 4)
	s.PlayDisputedDucks()
	s.WaitForStats()
	dir := s.Options.Data
	verifies := func(dir string, want int, texts ...string) {
		t.Helper()
		var out apptest.Buffer
		status := run(t.Context(), []string{"verify", "--data", dir}, console{out: &out, err: &out, getenv: func(string) string { return "" }})
		for _, text := range texts {
			if status != want || !strings.Contains(out.String(), text) {
				t.Fatalf("status %d, want %d and %q:\n%s", status, want, text, &out)
			}
		}
	}
	tamper := func(file, query string) (changed int64) {
		t.Helper()
		db, err := sql.Open("sqlite", eventstore.DSN(filepath.Join(dir, file), ""))
		if err == nil {
			defer db.Close()
			err = db.QueryRowContext(t.Context(), query).Scan(&changed)
		}
		if err != nil {
			t.Fatal(err)
		}
		return changed
	}
	verifies(dir, 0, "The log agrees", "The statistics agree")
	s.Stop()

	tamper(stats.FileName, "UPDATE days SET date = '1999-12-31' WHERE day = 2 RETURNING day")
	verifies(dir, 1, "table days at day 2", "parlor rebuild")
	if err := os.Remove(filepath.Join(dir, stats.FileName)); err != nil {
		t.Fatal(err)
	}
	verifies(dir, 0, "no current statistics")

	position := tamper(eventstore.FileName, `DROP TRIGGER events_never_change;
		UPDATE events SET data = json_set(data, '$.eliminated', json('[]'))
		WHERE position = (SELECT max(position) FROM events WHERE type = 'RoundClosed') RETURNING position`)
	verifies(dir, 1, fmt.Sprintf("event %d (RoundClosed", position), "put other players out")
	verifies(t.TempDir(), 1, "is not a Parlor data folder")
}
