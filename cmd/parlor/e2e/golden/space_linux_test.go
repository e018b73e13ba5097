package golden_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/eventstore/migrate"
)

func TestAMigrationThatCannotFitIsRefusedAtOnce(t *testing.T) {
	t.Parallel()
	dir := roomsFolder.copyData(t)
	var disk syscall.Statfs_t
	check(t, syscall.Statfs(dir, &disk))
	// A hole takes no space, and SQLite takes the file's length from its header.
	path := filepath.Join(dir, logFile)
	original := int64(len(readFile(t, path)))
	if err := os.Truncate(path, original+int64(disk.Bavail)*disk.Bsize); err != nil {
		t.Skip("this disk has no files with such holes:", err)
	}
	err := migrate.Folder(t.Context(), dir, migration)
	if !errors.Is(err, migrate.ErrNoSpace) || !strings.Contains(err.Error(), "MiB are free") {
		t.Errorf("got %v", err)
	}
	check(t, os.Truncate(path, original))
	roomsFolder.requireUnchanged(t, dir)
}

func TestAMigrationThatFillsTheDiskChangesNothing(t *testing.T) {
	t.Parallel()
	dir := roomsFolder.copyData(t)
	p := apptest.PrepareProcess(t, dir)
	p.Launch()
	const mostBytes = 200 << 10
	check(t, unix.Prlimit(p.Cmd.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: mostBytes, Max: mostBytes}, nil))
	if status := p.Wait(); status != 1 || !strings.Contains(p.Logs.String(), "make room for") {
		t.Errorf("the server ends with %d", status)
	}
	roomsFolder.requireUnchanged(t, dir)
	roomsFolder.requireAsRecorded(t, roomsFolder.serveFrom(t, dir))
}
