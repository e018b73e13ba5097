package apptest

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

// Main is the TestMain of a package of whole-program tests. It
// runs the tests, removes the built program, and calls the cleanups.
func Main(m *testing.M, cleanups ...func()) {
	// These tests spend much of their time waiting, which would leave a small machine idle.
	// The command line is parsed later, so its -parallel still wins.
	_ = flag.Set("test.parallel", fmt.Sprint(max(4, runtime.GOMAXPROCS(0)))) // The flag exists.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(300) // Many small servers would keep the collector busy.
	}
	m.Run()
	_ = os.RemoveAll(binaryDir)
	for _, cleanup := range cleanups {
		cleanup()
	}
}

// buildBinary builds the real program, once for all the tests of a package, unless one is named.
var buildBinary = sync.OnceValues(func() (string, error) {
	if built := os.Getenv("PARLOR_PROGRAM"); built != "" {
		return built, nil
	}
	if runtime.GOOS == "windows" {
		return filepath.Join(binaryDir, "parlor.exe"), goBuild(binaryDir)
	}
	return filepath.Join(binaryDir, "parlor"), goBuild(binaryDir)
})

// binaryDir holds the built program until Main removes it.
var binaryDir = filepath.Join(os.TempDir(), fmt.Sprintf("parlor-test-%d-%d", os.Getpid(), time.Now().UnixNano()))

func goBuild(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	// Leaving out the debugger's tables shortens the linking, which each package repeats.
	build := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", dir, "parlor/cmd/parlor") //nolint:gosec // The folder is the test's own.
	if out, err := build.CombinedOutput(); err != nil {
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
	cmd := exec.CommandContext(ctx, path, args...) //nolint:gosec // It is the program under test.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PARLOR_") })
	return cmd
}

// BinaryFolder returns the folder that holds the real program, for a script's PATH.
func BinaryFolder(t testing.TB) string {
	t.Helper()
	return filepath.Dir(binaryCommand(t.Context(), t).Path)
}

// RunBinary runs a subcommand to its end, and returns its exit status and all that it wrote.
func RunBinary(t testing.TB, args ...string) (status int, output string) {
	t.Helper()
	SkipIfShort(t, "it builds the real program")
	ctx, cancel := context.WithTimeout(t.Context(), 4*Patience)
	defer cancel()
	cmd := binaryCommand(ctx, t, args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil || ctx.Err() != nil {
		t.Fatalf("parlor %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return cmd.ProcessState.ExitCode(), string(out)
}

// Process is `parlor serve` as a program of its own, on the system's clock.
type Process struct {
	*Client
	// Addr, Data, args and Env may be changed while it is not running.
	Addr, Data string
	args, Env  []string
	// Folder is where it runs, if not here.
	Folder string
	// Edge makes it `parlor edge`, which has no data.
	Edge bool
	// Out is what the latest start printed, and Logs what every start logged.
	Out, Logs *Buffer
	Cmd       *exec.Cmd
	exited    chan struct{}
}

// NewProcess starts a server on a free port and an empty data folder.
func NewProcess(t testing.TB, args ...string) *Process {
	t.Helper()
	p := PrepareProcess(t, t.TempDir(), args...)
	p.Start()
	return p
}

// PrepareProcess returns a server that has yet to be started. It ends with the test.
func PrepareProcess(t testing.TB, data string, args ...string) *Process {
	t.Helper()
	SkipIfShort(t, "it builds the real program")
	p := &Process{
		Client: NewClient(t, ""), Addr: FreeAddress(t), Data: data, args: args,
		Env: []string{"PARLOR_ADMIN_TOKEN=" + AdminToken}, Logs: &Buffer{},
	}
	t.Cleanup(func() {
		p.Kill()
		if logs := p.Logs.String(); t.Failed() {
			t.Logf("the end of the process's log:\n%s", logs[max(0, len(logs)-8000):])
		}
	})
	return p
}

// Launch does not wait for the greeting.
func (p *Process) Launch() {
	p.T.Helper()
	args := []string{"serve", "--addr", p.Addr, "--data", p.Data}
	if p.Edge {
		args = []string{"edge", "--addr", p.Addr}
	}
	cmd := binaryCommand(context.Background(), p.T, append(args, p.args...)...)
	cmd.Dir = p.Folder
	out, exited := &Buffer{}, make(chan struct{})
	cmd.Env, cmd.Stdout, cmd.Stderr = append(cmd.Env, p.Env...), out, p.Logs
	if err := cmd.Start(); err != nil {
		p.T.Fatal(err)
	}
	p.Cmd, p.Out, p.exited = cmd, out, exited
	go func() {
		defer close(exited)
		_ = cmd.Wait() // ProcessState has the outcome.
	}()
}

var readyLine = regexp.MustCompile(`is ready at (\w+://(\S+))\n`)

// TryStart returns once the server has greeted or exited. Later starts keep
// the port, so that links stay good.
func (p *Process) TryStart() error {
	p.T.Helper()
	p.Launch()
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); {
		if found := readyLine.FindStringSubmatch(p.Out.String()); found != nil {
			if p.URL != found[1] { // Clients of a restarted server may be reading it.
				p.URL, p.Addr = found[1], found[2]
			}
			return nil
		}
		select {
		case <-p.exited:
			return fmt.Errorf("parlor did not start (%s): %s", p.Cmd.ProcessState, p.Logs)
		case <-time.After(2 * time.Millisecond):
		}
	}
	return errors.New("parlor neither greeted nor exited")
}

// Start requires that the server starts.
func (p *Process) Start() {
	p.T.Helper()
	if err := p.TryStart(); err != nil {
		p.T.Fatal(err)
	}
}

// Signal sends a signal to the running server.
func (p *Process) Signal(signal os.Signal) {
	p.T.Helper()
	if err := p.Cmd.Process.Signal(signal); err != nil {
		p.T.Fatal(err)
	}
}

// Wait returns the exit status, which is -1 after a fatal signal.
func (p *Process) Wait() int {
	p.T.Helper()
	select {
	case <-p.exited:
	case <-time.After(Patience):
		p.T.Fatal("parlor did not exit")
	}
	p.HTTP.CloseIdleConnections()
	return p.Cmd.ProcessState.ExitCode()
}

// Kill sends SIGKILL, if the server runs, and waits for its end.
func (p *Process) Kill() {
	p.T.Helper()
	if p.Cmd != nil {
		_ = p.Cmd.Process.Kill() // It may have exited.
		p.Wait()
	}
}

// Stop presses Ctrl-C, and requires a clean exit.
func (p *Process) Stop() {
	p.T.Helper()
	p.HTTP.CloseIdleConnections()
	p.Signal(os.Interrupt)
	if status := p.Wait(); status != 0 {
		p.T.Fatalf("parlor exited with status %d", status)
	}
}

// Restart stops the server cleanly and starts it again.
func (p *Process) Restart() {
	p.T.Helper()
	p.Stop()
	p.Start()
}

// VerifyBinary requires that parlor verify passes, and returns what it wrote.
func VerifyBinary(t *testing.T, dir string) string {
	t.Helper()
	status, output := RunBinary(t, "verify", "--data", dir)
	if status != 0 {
		t.Fatalf("parlor verify: %s", output)
	}
	return output
}
