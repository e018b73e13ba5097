package main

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

	"parlor/eventstore"
	"parlor/projections/stats"
)

// playDuel plays a match of two to its end.
func (c *client) playDuel(name string) hosted {
	c.t.Helper()
	m := c.newMatch(obj{"name": name})
	seats := c.join(m, "Ada", "Bo")
	c.post(m.api("/start"), m.Token, nil).ok()
	c.playRound(m, 1, seats, "paper", "rock")
	return m
}

// fileHarms spoil a SQLite file as failing disks and careless copies do.
var fileHarms = map[string]func([]byte) []byte{
	"emptied":      func([]byte) []byte { return nil },
	"cut short":    func(data []byte) []byte { return data[:len(data)/2] },
	"overwritten":  func(data []byte) []byte { return bytes.Repeat([]byte("?"), len(data)) },
	"pages zeroed": func(data []byte) []byte { clear(data[8192:]); return data },
}

func harmFile(t *testing.T, path string, harm func([]byte) []byte) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err := errors.Join(err, os.WriteFile(path, harm(data), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestDamagedStatisticsAreRebuilt(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	s.playDuel("First")
	s.statsCatchUp()
	standings := func() string {
		return string(decode[struct{ Rows json.RawMessage }](s.get("/api/stats/standings", adminToken)).Rows)
	}
	want := standings()
	if len(want) <= len("[]") {
		t.Fatal("there are no standings to lose")
	}
	for name, harm := range fileHarms {
		s.stop()
		harmFile(t, filepath.Join(s.options.data, stats.FileName), harm)
		s.start()
		s.statsCatchUp()
		if got := standings(); got != want {
			t.Errorf("%s: the standings are %s, and were %s", name, got, want)
		}
	}
	if !strings.Contains(s.logs.String(), "rebuilding the statistics from the log") {
		t.Error("the log does not mention a rebuild")
	}
	if output := verifyBinary(t, s.options.data); !strings.Contains(output, "The statistics agree") {
		t.Error(output)
	}
}

func TestUnfitLogIsRefusedAndLeftUntouched(t *testing.T) {
	t.Parallel()
	type fault struct {
		query, want string
		harm        func([]byte) []byte
	}
	const nextEvent = "INSERT INTO events SELECT (SELECT max(position) + 1 FROM events), id, stream, max(version) + 1, "
	faults := map[string]fault{
		"newer format": {query: "PRAGMA user_version = 999", want: "was written by a newer Parlor"},
		"newer event":  {query: nextEvent + "'Invented', 1, at, '{}' FROM events WHERE stream = 'democracy-1'", want: "was written by a newer Parlor"},
		"broken event": {query: nextEvent + "'VoteCast', 1, at, '{\"da' FROM events WHERE stream = 'democracy-1'", want: "is damaged"},
	}
	for name, harm := range fileHarms {
		faults[name] = fault{harm: harm, want: "is damaged"}
	}
	for _, end := range []string{"stop", "kill"} {
		p := newProcess(t)
		m := p.playDuel("Precious")
		p.post("/api/matches/"+p.newMatch(obj{"name": "Big"}).ID+"/links", adminToken, obj{"count": 500}).ok()
		p.restart()
		if p.post(m.api("/rematch"), m.Token, nil).ok(); end == "stop" {
			p.stop()
		}
		p.kill()
		for name, f := range faults {
			t.Run(name+" after a "+end, func(t *testing.T) {
				dir := copyWithChange(t, p.data, f.query, end == "kill")
				log := filepath.Join(dir, eventstore.FileName)
				if f.harm != nil {
					harmFile(t, log, f.harm)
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
				if status, output := runBinary(t, "serve", "--addr", "127.0.0.1:0", "--data", dir); status != 1 || !strings.Contains(output, f.want) {
					t.Errorf("status %d, want 1 and %q: %s", status, f.want, output)
				}
				if status, output := runBinary(t, "verify", "--data", dir); status != 1 {
					t.Errorf("verify has status %d: %s", status, output)
				}
				if !bytes.Equal(contents(), before) {
					t.Error("the log was changed")
				}
			})
		}
	}
}

func copyFolder(t *testing.T, from string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// copyWithChange copies a data folder as it would be if some other release had
// run a query on its log, and then stopped or been killed.
func copyWithChange(t *testing.T, from, query string, killed bool) string {
	t.Helper()
	dir := copyFolder(t, from)
	if query == "" {
		return dir
	}
	db, _ := sql.Open("sqlite", eventstore.DSN(filepath.Join(dir, eventstore.FileName), ""))
	defer db.Close()
	if _, err := db.Exec(query); err != nil {
		t.Fatal(err)
	}
	if killed {
		return copyFolder(t, dir)
	}
	return dir
}
