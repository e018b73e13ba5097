package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/eventstore"
)

type scheduled struct{ *apptest.Server }

func newScheduled(t *testing.T, keep int) scheduled {
	s := scheduled{apptest.NewServer(t, func(o *app.Options) {
		o.Backups, o.MetricsAddr = app.Backups{Dir: filepath.Join(t.TempDir(), "backups"), Every: time.Hour, Keep: keep}, "127.0.0.1:0"
	})}
	s.awaitBackup()
	return s
}

func (s scheduled) awaitMetric(name string, value int64) {
	s.T.Helper()
	line, metrics := fmt.Sprintf("\n%s %g\n", name, float64(value)), apptest.NewClient(s.T, s.App.MetricsURL)
	apptest.Eventually(s.T, line, func() bool { return strings.Contains(metrics.Get("/metrics", "").Body, line) })
}

func (s scheduled) awaitBackup() {
	s.T.Helper()
	s.awaitMetric("parlor_backup_last_success_timestamp_seconds", s.Clock.Now().Unix())
}

func (s scheduled) folder(name string) string {
	return filepath.Join(s.Options.Backups.Dir, "parlor-2027-01-08T"+name)
}

func (s scheduled) holds(want ...string) {
	s.T.Helper()
	got, _ := filepath.Glob(filepath.Join(s.Options.Backups.Dir, "*"))
	for i := range got {
		got[i] = strings.TrimPrefix(got[i], s.folder(""))
	}
	if !slices.Equal(got, want) {
		s.T.Fatalf("the backups are %v, want %v", got, want)
	}
}

func TestBackupsKeepTheirScheduleOverARestartAndRotate(t *testing.T) {
	t.Parallel()
	s := newScheduled(t, 2)
	began := s.Clock.Now()
	duel := apptest.Ducks.Open(s.Client, nil, "Ada", "Bob").Start().PlayToEnd()
	for _, name := range []string{"110000Z.partial", "by-hand"} {
		if err := os.Mkdir(s.folder(name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	s.Advance(40 * time.Minute)
	s.Restart()
	s.awaitMetric("parlor_backup_last_success_timestamp_seconds", began.Unix())
	s.Advance(20 * time.Minute)
	s.awaitBackup()
	s.holds("120000Z", "130000Z", "by-hand")

	s.Stop()
	s.Clock.Add(5 * time.Hour)
	s.Start()
	s.awaitBackup()
	s.holds("130000Z", "180000Z", "by-hand")

	restored := apptest.NewServer(t, func(o *app.Options) { o.Data = s.folder("130000Z") })
	restored.Get(duel.ViewPath, duel.Seats[0].Token).OK(`"status":"winner"`)
	s.Advance(time.Hour)
	s.awaitBackup()
	s.holds("130000Z", "180000Z", "190000Z", "by-hand") // A server runs on the oldest.
}

func TestABackupThatFailsVerificationRemovesNoGoodOneAndIsTriedAgain(t *testing.T) {
	t.Parallel()
	s := newScheduled(t, 1)
	began := s.Clock.Now()
	db, err := sql.Open("sqlite", eventstore.DSN(filepath.Join(s.Options.Data, eventstore.FileName), "_pragma=busy_timeout(10000)"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	exec := func(statement string) {
		if _, err := db.ExecContext(t.Context(), statement); err != nil {
			t.Fatal(err)
		}
	}
	exec("UPDATE aliases SET alias = alias || '!'")
	s.Clock.Add(time.Hour)
	s.awaitMetric("parlor_backup_failures_total", 1)
	s.awaitMetric("parlor_backup_last_success_timestamp_seconds", began.Unix())
	s.holds("120000Z")
	if !strings.Contains(s.Logs.String(), "verifying the copy") {
		t.Error("the log lacks the cause")
	}

	exec("UPDATE aliases SET alias = rtrim(alias, '!')")
	s.Clock.Add(app.BackupRetry)
	s.awaitBackup()
	s.holds("131500Z")
}
