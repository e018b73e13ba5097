// Package golden_test holds today's program to data folders that earlier builds wrote.
// But for the tests of the migration it uses only HTTP and the commands, so that it outlasts any change to the log's format.
package golden_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestMain(m *testing.M) { apptest.Main(m) }

type obj = apptest.Obj

const (
	keysFile = "keys.json"
	logFile  = "log.db"
	// downtime is how long after its last moment a folder is served again.
	downtime = 5 * time.Minute
)

var dataFiles = []string{logFile, "stats.db"}

// folder is the name of a golden folder in testdata.
type folder string

func (f folder) path(name string) string { return filepath.Join("testdata", string(f), name) }

// copyData returns a temporary data folder, without the files that only tests read.
func (f folder) copyData(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for _, name := range dataFiles {
		check(t, os.WriteFile(filepath.Join(dir, name), readFile(t, f.path(name)), 0o600))
	}
	return dir
}

// serve starts a server on a copy of the folder.
func (f folder) serve(t *testing.T, changes ...func(*app.Options)) *apptest.Server {
	t.Helper()
	return f.serveFrom(t, f.copyData(t), changes...)
}

func (f folder) serveFrom(t *testing.T, dir string, changes ...func(*app.Options)) *apptest.Server {
	t.Helper()
	s := f.start(t, dir, changes...)
	s.WaitForStats()
	return s
}

// start does not wait for the statistics.
func (f folder) start(t *testing.T, dir string, changes ...func(*app.Options)) *apptest.Server {
	t.Helper()
	now := readKeys[struct{ StoppedAt time.Time }](t, f).StoppedAt.Add(downtime)
	open := func(o *app.Options) {
		o.Data = dir
		harness := o.Now // Advance still moves it.
		ahead := now.Sub(harness())
		o.Now = func() time.Time { return harness().Add(ahead) }
	}
	return apptest.NewServer(t, append(changes, open)...)
}

func eachFolder(t *testing.T, test func(*testing.T, folder)) {
	entries, err := os.ReadDir("testdata")
	check(t, err)
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		t.Run(entry.Name(), func(t *testing.T) {
			t.Parallel()
			test(t, folder(entry.Name()))
		})
	}
}

func readKeys[T any](t *testing.T, f folder) T {
	t.Helper()
	var keys T
	check(t, json.Unmarshal(readFile(t, f.path(keysFile)), &keys))
	return keys
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func allowLoopback(o *app.Options) {
	o.WebhookAllow = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
}

// verifyServed requires that parlor verify accepts both the log and the statistics of a running server.
func verifyServed(t *testing.T, s *apptest.Server) {
	t.Helper()
	s.WaitForStats()
	if output := apptest.VerifyBinary(t, s.Options.Data); !strings.Contains(output, "The statistics agree") {
		t.Fatal(output)
	}
}

func TestTodaysFormatHasAFolder(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	s.Stop()
	const userVersionOffset = 60 // in the header of a SQLite file
	format := binary.BigEndian.Uint32(readFile(t, filepath.Join(s.Options.Data, logFile))[userVersionOffset:])
	found, err := filepath.Glob(fmt.Sprintf("testdata/format-%d*", format))
	check(t, err)
	if len(found) == 0 {
		t.Errorf("format %d has no golden folder; docs/contributing.md says how to make one", format)
	}
}

func TestVerifyAndBackupTakeAFolderAsItIs(t *testing.T) {
	t.Parallel()
	eachFolder(t, func(t *testing.T, f folder) {
		dir := f.copyData(t)
		apptest.VerifyBinary(t, dir)
		backup := t.TempDir()
		if status, output := apptest.RunBinary(t, "backup", "--data", dir, "--to", backup); status != 0 {
			t.Fatal(output)
		}
		f.requireUnchanged(t, dir)
		f.requireAsRecorded(t, f.serveFrom(t, backup))
	})
}
