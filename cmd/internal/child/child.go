// Package child runs the servers that are measured, on loopback, and reads
// what they cost.
package child

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Process is a program that was started.
type Process struct {
	// Name is what reports call it.
	Name string
	// Site is where it listens, if it does.
	Site *url.URL
	// Forks makes its children count toward its usage.
	Forks bool

	cmd    *exec.Cmd
	output *os.File
	exited chan struct{}
}

// Start runs a program, without the caller's own PARLOR_ settings.
func Start(name, program string, args ...string) (*Process, error) {
	output, err := os.CreateTemp("", "parlor-output-")
	if err != nil {
		return nil, err
	}
	p := &Process{
		Name:   name,
		cmd:    exec.Command(program, args...), //nolint:gosec // The caller names the program.
		output: output,
		exited: make(chan struct{}),
	}
	p.cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "PARLOR_") })
	p.cmd.Stdout = output
	p.cmd.Stderr = output
	if err := p.cmd.Start(); err != nil {
		p.dropOutput()
		return nil, fmt.Errorf("starting %s: %w", name, err)
	}
	go func() {
		defer close(p.exited)
		_ = p.cmd.Wait() // ProcessState has the outcome.
	}()
	return p, nil
}

// Serve starts a program, and returns once it takes connections at an address.
func Serve(ctx context.Context, name, address, program string, args ...string) (*Process, error) {
	p, err := Start(name, program, args...)
	if err != nil {
		return nil, err
	}
	p.Site = &url.URL{Scheme: "http", Host: address}
	err = p.await(ctx, func(ctx context.Context) bool {
		c, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		return err == nil && c.Close() == nil
	})
	return p, err
}

// await stops the process if it does not get ready.
func (p *Process) await(ctx context.Context, ready func(context.Context) bool) error {
	ctx, cancel := context.WithTimeout(ctx, 10*time.Minute) // A start may migrate a large log.
	defer cancel()
	began := time.Now()
	for !ready(ctx) {
		var err error
		select {
		case <-time.After(max(time.Millisecond, time.Since(began)/100)):
			continue
		case <-p.exited:
			err = p.failure()
		case <-ctx.Done():
			err = fmt.Errorf("waiting for %s: %w", p.Name, ctx.Err())
		}
		p.Stop()
		return err
	}
	return nil
}

// Exited is closed when the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Err says why an exited process failed, if it did.
func (p *Process) Err() error {
	if p.cmd.ProcessState.Success() {
		return nil
	}
	return p.failure()
}

func (p *Process) failure() error {
	output, _ := os.ReadFile(p.output.Name()) // The status alone will do.
	return fmt.Errorf("%s ended (%s): %s", p.Name, p.cmd.ProcessState, output[max(0, len(output)-1000):])
}

// Stop asks the process to end, and kills it if it does not.
func (p *Process) Stop() {
	if p.cmd.Process.Signal(syscall.SIGTERM) == nil {
		select {
		case <-p.exited:
		case <-time.After(10 * time.Second):
		}
	}
	p.Kill()
}

// Kill ends the process as a crash would.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // It may have ended.
	<-p.exited
	p.dropOutput()
}

func (p *Process) dropOutput() {
	if p.output.Close() == nil {
		_ = os.Remove(p.output.Name())
	}
}

// FindParlor returns the parlor program: the one given, the one beside this
// program, or one that it builds into dir from the checkout that it runs in.
func FindParlor(ctx context.Context, given, dir string) (string, error) {
	if given != "" {
		return exec.LookPath(given)
	}
	if self, err := os.Executable(); err == nil {
		if beside, err := exec.LookPath(filepath.Join(filepath.Dir(self), "parlor")); err == nil {
			return beside, nil
		}
	}
	out, err := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-o", dir, "parlor/cmd/parlor").CombinedOutput() //nolint:gosec // The folder is the caller's own.
	if err != nil {
		return "", errors.Join(errors.New("found no parlor program and could not build one; name it with --parlor"), fmt.Errorf("%w: %s", err, out))
	}
	return exec.LookPath(filepath.Join(dir, "parlor"))
}
