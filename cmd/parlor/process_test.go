package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// buildBinary builds the real program, once for all tests.
var buildBinary = sync.OnceValues(func() (string, error) {
	if runtime.GOOS == "windows" {
		return filepath.Join(binaryDir, "parlor.exe"), goBuild(binaryDir)
	}
	return filepath.Join(binaryDir, "parlor"), goBuild(binaryDir)
})

// binaryDir is named before any test runs, because atExit is not safe for parallel tests.
var binaryDir = filepath.Join(os.TempDir(), fmt.Sprintf("parlor-test-%d-%d", os.Getpid(), time.Now().UnixNano()))

func init() { atExit = append(atExit, func() { _ = os.RemoveAll(binaryDir) }) }

func goBuild(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", dir, ".").CombinedOutput(); err != nil {
		return fmt.Errorf("building parlor: %w\n%s", err, out)
	}
	return nil
}

// binaryCommand readies the real program, without the caller's own PARLOR_ variables.
func binaryCommand(ctx context.Context, t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	path, err := buildBinary()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(ctx, path, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PARLOR_") })
	return cmd
}

// runBinary runs a subcommand to its end, and returns its exit status and all that it wrote.
func runBinary(t testing.TB, args ...string) (status int, output string) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 4*patience)
	defer cancel()
	cmd := binaryCommand(ctx, t, args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || ctx.Err() != nil {
		t.Fatalf("parlor %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return cmd.ProcessState.ExitCode(), string(out)
}

// process is `parlor serve` as a program of its own, on the system's clock.
type process struct {
	*client
	// addr, data, args and env may be changed while it is not running.
	addr, data string
	args, env  []string
	// folder is where it runs, if not here.
	folder string
	// edge makes it `parlor edge`, which has no data.
	edge bool
	// out is what the latest start printed, and logs what every start logged.
	out, logs *safeBuffer
	cmd       *exec.Cmd
	exited    chan struct{}
}

// newProcess starts a server on a free port and an empty data folder.
func newProcess(t testing.TB, args ...string) *process {
	t.Helper()
	p := prepareProcess(t, t.TempDir(), args...)
	p.start()
	return p
}

// prepareProcess returns a server that has yet to be started. It ends with the test.
func prepareProcess(t testing.TB, data string, args ...string) *process {
	p := &process{
		client: newClient(t, ""), addr: "127.0.0.1:0", data: data, args: args,
		env: []string{"PARLOR_ADMIN_TOKEN=" + adminToken}, logs: &safeBuffer{},
	}
	t.Cleanup(func() {
		p.kill()
		if logs := p.logs.String(); t.Failed() {
			t.Logf("the end of the process's log:\n%s", logs[max(0, len(logs)-8000):])
		}
	})
	return p
}

// launch does not wait for the greeting.
func (p *process) launch() {
	p.t.Helper()
	args := []string{"serve", "--addr", p.addr, "--data", p.data}
	if p.edge {
		args = []string{"edge", "--addr", p.addr}
	}
	cmd := binaryCommand(context.Background(), p.t, append(args, p.args...)...)
	cmd.Dir = p.folder
	out, exited := &safeBuffer{}, make(chan struct{})
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Env, p.env...), out, p.logs
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.cmd, p.out, p.exited = cmd, out, exited
	go func() {
		defer close(exited)
		_ = cmd.Wait() // ProcessState has the outcome.
	}()
}

var readyLine = regexp.MustCompile(`is ready at (\w+://(\S+))\n`)

// tryStart returns once the server has greeted or exited. Later starts keep
// the port, so that links stay good.
func (p *process) tryStart() error {
	p.t.Helper()
	p.launch()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if found := readyLine.FindStringSubmatch(p.out.String()); found != nil {
			if p.url != found[1] { // Clients of a restarted server may be reading it.
				p.url, p.addr = found[1], found[2]
			}
			return nil
		}
		select {
		case <-p.exited:
			return fmt.Errorf("parlor did not start (%s): %s", p.cmd.ProcessState, p.logs)
		case <-time.After(2 * time.Millisecond):
		}
	}
	return errors.New("parlor neither greeted nor exited")
}

func (p *process) start() {
	p.t.Helper()
	if err := p.tryStart(); err != nil {
		p.t.Fatal(err)
	}
}

func (p *process) signal(signal os.Signal) {
	p.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
}

// wait returns the exit status, which is -1 after a fatal signal.
func (p *process) wait() int {
	p.t.Helper()
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.t.Fatal("parlor did not exit")
	}
	p.http.CloseIdleConnections()
	return p.cmd.ProcessState.ExitCode()
}

// kill sends SIGKILL, if the server runs, and waits for its end.
func (p *process) kill() {
	p.t.Helper()
	if p.cmd != nil {
		_ = p.cmd.Process.Kill() // It may have exited.
		p.wait()
	}
}

// stop presses Ctrl-C, and requires a clean exit.
func (p *process) stop() {
	p.t.Helper()
	p.http.CloseIdleConnections()
	p.signal(os.Interrupt)
	if status := p.wait(); status != 0 {
		p.t.Fatalf("parlor exited with status %d", status)
	}
}

func (p *process) restart() {
	p.t.Helper()
	p.stop()
	p.start()
}
