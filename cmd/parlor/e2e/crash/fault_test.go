package crash_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/eventstore"
	"parlor/projections/stats"
)

// fileDamage spoils a SQLite file as failing disks and careless copies do.
var fileDamage = map[string]func([]byte) []byte{
	"emptied":      func([]byte) []byte { return nil },
	"cut short":    func(data []byte) []byte { return data[:len(data)/2] },
	"overwritten":  func(data []byte) []byte { return bytes.Repeat([]byte("?"), len(data)) },
	"pages zeroed": func(data []byte) []byte { clear(data[8192:]); return data },
}

func damageFile(t *testing.T, path string, damage func([]byte) []byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err := errors.Join(err, os.WriteFile(path, damage(data), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestDamagedStatisticsAreRebuilt(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	s.PlayDuel("First")
	s.WaitForStats()
	standings := func() string {
		return string(apptest.Decode[struct{ Rows json.RawMessage }](s.Get("/api/stats/standings", apptest.AdminToken)).Rows)
	}
	want := standings()
	if len(want) <= len("[]") {
		t.Fatal("there are no standings to lose")
	}
	for name, damage := range fileDamage {
		s.Stop()
		damageFile(t, filepath.Join(s.Options.Data, stats.FileName), damage)
		s.Start()
		s.WaitForStats()
		if got := standings(); got != want {
			t.Errorf("%s: the standings are %s, and were %s", name, got, want)
		}
	}
	if !strings.Contains(s.Logs.String(), "rebuilding the statistics from the log") {
		t.Error("the log does not mention a rebuild")
	}
	if output := apptest.VerifyBinary(t, s.Options.Data); !strings.Contains(output, "The statistics agree") {
		t.Error(output)
	}
}

func TestUnfitLogIsRefusedAndLeftUntouched(t *testing.T) {
	t.Parallel()
	type fault struct {
		query, want string
		damage      func([]byte) []byte
	}
	const nextEvent = "INSERT INTO events SELECT (SELECT max(position) + 1 FROM events), id, stream, max(version) + 1, "
	faults := map[string]fault{
		"newer format": {query: "PRAGMA user_version = 999", want: "was written by a newer Parlor"},
		"newer event":  {query: nextEvent + "'Invented', 1, at, '{}' FROM events WHERE stream = 'democracy-1'", want: "was written by a newer Parlor"},
		"broken event": {query: nextEvent + "'VoteCast', 1, at, '{\"da' FROM events WHERE stream = 'democracy-1'", want: "is damaged"},
	}
	for name, damage := range fileDamage {
		faults[name] = fault{damage: damage, want: "is damaged"}
	}
	for _, end := range []string{"stop", "kill"} {
		p := apptest.NewProcess(t)
		m := p.PlayDuel("Precious")
		p.Post("/api/matches/"+p.NewMatch(obj{"name": "Big"}).ID+"/links", apptest.AdminToken, obj{"count": 500}).OK()
		p.Restart()
		if p.Post(m.API("/rematch"), m.Token, nil).OK(); end == "stop" {
			p.Stop()
		}
		p.Kill()
		for name, f := range faults {
			t.Run(name+" after a "+end, func(t *testing.T) {
				dir := copyWithChange(t, p.Data, f.query, end == "kill")
				log := filepath.Join(dir, eventstore.FileName)
				if f.damage != nil {
					damageFile(t, log, f.damage)
				}
				contents := func() []byte {
					file, _ := os.ReadFile(log)
					ahead, _ := os.ReadFile(log + "-wal")
					if end == "kill" && len(ahead) == 0 {
						t.Fatal("there is no write-ahead log")
					}
					return slices.Concat(file, ahead)
				}
				before := contents()
				if status, output := apptest.RunBinary(t, "serve", "--addr", "127.0.0.1:0", "--data", dir); status != 1 || !strings.Contains(output, f.want) {
					t.Errorf("status %d, want 1 and %q: %s", status, f.want, output)
				}
				if status, output := apptest.RunBinary(t, "verify", "--data", dir); status != 1 {
					t.Errorf("verify has status %d: %s", status, output)
				}
				if !bytes.Equal(contents(), before) {
					t.Error("the log was changed")
				}
			})
		}
	}
}

// copyWithChange copies a data folder as it would be if some other release had
// run a query on its log, and then stopped or been killed.
func copyWithChange(t *testing.T, from, query string, killed bool) string {
	t.Helper()
	dir := apptest.CopyFolder(t, from)
	if query == "" {
		return dir
	}
	db, _ := sql.Open("sqlite", eventstore.DSN(filepath.Join(dir, eventstore.FileName), ""))
	defer db.Close()
	if _, err := db.Exec(query); err != nil {
		t.Fatal(err)
	}
	if killed {
		return apptest.CopyFolder(t, dir)
	}
	return dir
}
