package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"parlor/cmd/internal/child"
	"parlor/cmd/internal/load"
)

func TestMain(m *testing.M) {
	load.ServeCrowd()
	serveEmptyEcho()
	os.Exit(m.Run())
}

// At this size the figures mean nothing. The test shows that they can still be taken.
func TestTheBenchmarksRun(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the real program, and plays in real time")
	}
	if runtime.GOOS != "linux" {
		t.Skip("the benchmarks need Linux")
	}
	program, err := child.FindParlor(t.Context(), os.Getenv("PARLOR_PROGRAM"), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		needs string
		lines int
	}{
		"broadcast":  {"/usr/lib/nginx/modules/ngx_nchan_module.so", 3},
		"choices":    {"redis-server", 2},
		"hop":        {"/usr/sbin/nats-server", 2},
		"batches":    {"redis-server", 3},
		"million":    {"", 19},
		"neighbours": {"", 4},
		"cluster":    {"", 2},
		"hostile":    {"", 3},
		"rematch":    {"", 2},
		"finished":   {"", 3},
		"audit":      {"", 2},
		"rooms":      {"", 6},
		"match":      {"", 8},
		"phones":     {"", 6},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, noProgram := exec.LookPath(c.needs)
			if _, noFile := os.Stat(c.needs); c.needs != "" && noProgram != nil && noFile != nil {
				t.Skip(c.needs, "is not installed")
			}
			file := filepath.Join(t.TempDir(), "figures.json")
			var out, log bytes.Buffer
			run(t.Context(), []string{"--only", name, "--parlor", program, "--json", file,
				"--players", "20", "--connections", "4", "--repeats", "1", "--rounds", "1", "--settle", "0"}, &out, &log)
			var figures struct{ Lines []line }
			data, _ := os.ReadFile(file)
			if err := json.Unmarshal(data, &figures); err != nil || len(figures.Lines) != c.lines || !strings.Contains(out.String(), figures.Lines[0].Measure) {
				t.Fatalf("%v: %s%s", err, &log, &out)
			}
		})
	}
}

func TestTargetsAreJudgedByMedians(t *testing.T) {
	l := compare("time", samples{9, 1, 3, 100, 2}, "peer", samples{1, 3, 1, 3})
	unmeasured := compare("time", samples{1}, "peer", samples{0})
	got := []bool{l.atMost(1.5).missed(), l.atMost(1.4).missed(), l.atLeast(1.5).missed(), l.atLeast(1.6).missed(), l.missed(), unmeasured.atMost(2).missed()}
	if l.Ratio != 1.5 || !slices.Equal(got, []bool{false, true, false, true, false, true}) {
		t.Fatalf("ratio %v, missed %v", l.Ratio, got)
	}
	var table strings.Builder
	if err := writeTable(&table, []line{l.atMost(1)}); err != nil || !strings.Contains(table.String(), "3 (1 to 100)") || !strings.Contains(table.String(), "MISSED") {
		t.Fatal(err, table.String())
	}
}
