package main

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"parlor/cmd/internal/child"
	"parlor/cmd/internal/load"
)

func TestMain(m *testing.M) {
	load.ServeCrowd()
	os.Exit(m.Run())
}

func play(t *testing.T, args ...string) (status int, report load.Report) {
	t.Helper()
	var out, log bytes.Buffer
	status = run(t.Context(), append(args, "--json", "-", "--think", "1ms", "--pool", "4", "--timeout", "2m"), &out, &log)
	if err := json.Unmarshal(out.Bytes(), &report); err != nil || !strings.Contains(log.String(), "round 1") {
		t.Fatalf("status %d, %v: %s%s", status, err, &out, &log)
	}
	return status, report
}

func TestAgainstARealServer(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds the real program, and plays in real time")
	}
	dir := t.TempDir()
	program, err := child.FindParlor(t.Context(), os.Getenv("PARLOR_PROGRAM"), dir)
	if err != nil {
		t.Fatal(err)
	}
	server, err := child.Parlor(t.Context(), "parlor", "", program, "serve", "--data", filepath.Join(dir, "data"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Stop)
	// meddle puts a proxy in front of the server, whose replies and streams come in chunks.
	meddle := func(t *testing.T, swallow func(*http.Request) bool) string {
		proxy := httputil.NewSingleHostReverseProxy(server.Site)
		proxy.Transport = &http.Transport{}
		front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !swallow(r) {
				proxy.ServeHTTP(w, r)
			}
		}))
		t.Cleanup(front.Close)
		return front.URL
	}

	t.Run("its own server, two processes", func(t *testing.T) {
		t.Parallel()
		_, report := play(t, "--parlor", program, "--players", "60", "--matches", "2", "--rounds", "2", "--processes", "2")
		if !report.Correct() || report.Rounds != 4 || report.Moves+report.Late != 120 || report.Moves == 0 || report.Dropped != 0 {
			t.Fatalf("%+v", report)
		}
		var table strings.Builder
		if err := report.WriteTable(&table); err != nil || !strings.Contains(table.String(), "Lost or miscounted") {
			t.Fatal(err, table.String())
		}
	})
	for _, protocol := range []string{"--tls", "--http2"} {
		t.Run("whole phones with "+protocol, func(t *testing.T) {
			t.Parallel()
			_, report := play(t, "--parlor", program, "--players", "6", "--rounds", "1", "--phones", protocol)
			if !report.Correct() || report.Moves+report.Late != 6 || report.Moves == 0 || report.Dropped != 0 || report.AgainSeconds <= 0 {
				t.Fatalf("%+v", report)
			}
		})
	}
	t.Run("a move that is acknowledged and lost", func(t *testing.T) {
		t.Parallel()
		var lost atomic.Bool
		front := meddle(t, func(r *http.Request) bool {
			body, _ := io.ReadAll(r.Body)
			r.Body = io.NopCloser(bytes.NewReader(body))
			return bytes.Contains(body, []byte(`"rock"`)) && lost.CompareAndSwap(false, true)
		})
		status, report := play(t, "--url", front, "--players", "20", "--rounds", "1")
		problems := strings.Join(report.Problems, "\n")
		if status != 1 || report.Wrong != 2 || !strings.Contains(problems, "round 1 was counted as") || !strings.Contains(problems, "rock in round 1 was acknowledged") {
			t.Fatalf("status %d: %+v", status, report)
		}
	})
	t.Run("a stream that is cut", func(t *testing.T) {
		t.Parallel()
		var cut atomic.Bool
		front := meddle(t, func(r *http.Request) bool {
			if strings.HasSuffix(r.URL.Path, "/stream") && cut.CompareAndSwap(false, true) {
				ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
				t.Cleanup(cancel)
				*r = *r.WithContext(ctx)
			}
			return false
		})
		if status, report := play(t, "--url", front, "--players", "4", "--rounds", "1"); status != 1 || report.Dropped != 1 || !report.Correct() {
			t.Fatalf("status %d: %+v", status, report)
		}
	})
}

func TestMistakesInFlags(t *testing.T) {
	for args, want := range map[string]string{
		"--url https://games.example":                            "--allow-remote",
		"--url 127.0.0.1:1,127.0.0.1.example:2":                  "--allow-remote",
		"--url https://games.example --allow-remote --sources 2": "cannot reach",
		"--url http://127.0.0.1:1#top":                           "must look like",
		"--url http://127.0.0.1:1?":                              "must look like",
		"--url ftp://localhost":                                  "must look like",
		"--players 100001":                                       "--players must be from 2 to 100000",
		"--players 10 --matches 6":                               "--matches must be from 1 to 5",
		"--think 3s":                                             "shorter than a round",
		"--timeout 3h":                                           "at most 2h",
		"10000":                                                  "not a flag",
	} {
		if _, err := parse(strings.Fields(args), io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}
