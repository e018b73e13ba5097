package main

import (
	"context"
	"path/filepath"
	"regexp"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestDemoAndRebuildCommands(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(t.TempDir(), "my demo")
	parlor := func(status int, want string, args ...string) {
		t.Helper()
		var out apptest.Buffer
		got := run(context.Background(), append(args, "--data", dir), console{out: &out, err: &out, getenv: func(string) string { return "" }})
		if got != status || !regexp.MustCompile("(?s)"+want).MatchString(out.String()) {
			t.Errorf("parlor %v: status %d and\n%s\nwant %d and %s", args, got, &out, status, want)
		}
	}
	parlor(1, "not a Parlor data folder", "rebuild")
	parlor(1, "days must be from 1", "demo", "--days", "0")
	parlor(0, `Simulating days 100%.*parlor serve --data ".*my demo" --zone Asia/Tokyo`, "demo", "--days", "2", "--players", "4", "--matches", "1", "--zone", "Asia/Tokyo")
	parlor(1, "is not empty", "demo")
	parlor(0, `100%.*Built the statistics from \d+ events`, "rebuild")
	apptest.NewServer(t, func(o *app.Options) { o.Data, o.Now = dir, nil }).Get("/democracy/statistics", "").OK("Simulated", "· 2 closed days")
	parlor(1, "in use by another Parlor process: stop the server first", "rebuild")
}
