package analyst_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"parlor/domain"
)

// These tests count this process's children, so none of them is parallel.

const endlessCount = endless + "SELECT count(*) FROM r"

// procFile is empty if the process is gone.
func procFile(pid int, name string) string {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	return string(text)
}

// children includes those that have ended but have not been waited for.
func children(parent int) (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err == nil && strings.Contains(procFile(pid, "status"), fmt.Sprintf("\nPPid:\t%d\n", parent)) {
			pids = append(pids, pid)
		}
	}
	return pids
}

// awaitQueryProcess returns the child of parent that has the statistics open.
func (f *fixture) awaitQueryProcess(parent int) (pid int) {
	f.await("a query's process", func() bool {
		for _, pid = range children(parent) {
			if strings.HasPrefix(procFile(pid, "cmdline"), "parlor-query") && strings.Contains(procFile(pid, "maps"), "stats.db") {
				return true
			}
		}
		return false
	})
	return pid
}

func (f *fixture) checkNoChildren() {
	f.Helper()
	if left := children(os.Getpid()); len(left) > 0 {
		f.Errorf("processes were left behind: %v", left)
	}
}

func TestNoQueryLeavesAProcessBehind(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits for processes to end")
	}
	f := newFixture(t)
	f.ask("SELECT 1")
	f.checkNoChildren()
	f.refuses(endlessCount, "ran for over 2 seconds and was stopped")
	f.checkNoChildren()
	err := f.QueryWithoutDeadline(t.Context(), endless+"SELECT n, zeroblob(60000) FROM r ORDER BY -n")
	if domain.CodeOf(err) != domain.Invalid || !strings.Contains(err.Error(), "needs over 128 MiB of memory and was stopped") {
		t.Errorf("an endless sort gave %v", err)
	}
	f.checkNoChildren()
}

func TestAQuerysProcessHasALimitAndNoSecretsAndEndsWithItsRequest(t *testing.T) {
	t.Setenv("PARLOR_ADMIN_TOKEN", "secret")
	t.Setenv("TZ", "Asia/Tokyo")
	f := newFixture(t)
	ctx, hangUp := context.WithCancel(t.Context())
	defer hangUp()
	ended := make(chan error, 1)
	go func() { ended <- f.QueryWithoutDeadline(ctx, endlessCount) }()
	pid := f.awaitQueryProcess(os.Getpid())
	if got := procFile(pid, "environ"); got != "PARLOR_QUERY_PROCESS=1\x00GOMAXPROCS=2\x00TZ=Asia/Tokyo\x00" {
		t.Errorf("its environment is %q", got)
	}
	if limits := procFile(pid, "limits"); !regexp.MustCompile(`Max data size +\d`).MatchString(limits) {
		t.Errorf("its memory has no hard limit:\n%s", limits)
	}
	hangUp()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Errorf("hanging up gave %v", err)
	}
	f.checkNoChildren()
}

func TestAProcessThatDiesFailsOnlyItsQuery(t *testing.T) {
	f := newFixture(t)
	ended := make(chan error, 1)
	go func() { ended <- f.QueryWithoutDeadline(t.Context(), endlessCount) }()
	f.check(syscall.Kill(f.awaitQueryProcess(os.Getpid()), syscall.SIGKILL))
	if err := <-ended; domain.CodeOf(err) != domain.Unavailable {
		t.Errorf("got %v", err)
	}
	f.ask("SELECT 1")
	f.checkNoChildren()
}

// The server here is a copy of the test binary, which deletes its own file before it asks.
func TestAQueryStartsWithoutTheProgramsFileAndDiesWithItsServer(t *testing.T) {
	f := newFixture(t)
	if program := os.Getenv("TEST_SERVER_PROGRAM"); program != "" {
		f.check(os.Remove(program))
		t.Fatal(f.QueryWithoutDeadline(t.Context(), endlessCount))
	}
	binary, err := os.ReadFile("/proc/self/exe")
	f.check(err)
	dir := t.TempDir()
	program := filepath.Join(dir, "server")
	f.check(os.WriteFile(program, binary, 0o700))
	server := exec.CommandContext(t.Context(), program, "-test.run=^"+t.Name()+"$")
	server.Env = []string{"TEST_SERVER_PROGRAM=" + program, "TMPDIR=" + dir, "GOTMPDIR=" + dir}
	f.check(server.Start())
	pid := f.awaitQueryProcess(server.Process.Pid)
	f.check(server.Process.Kill())
	_ = server.Wait() // It was killed.
	f.await("the query's process to end", func() bool { return procFile(pid, "cmdline") == "" })
}
