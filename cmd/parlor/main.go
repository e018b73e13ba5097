// Parlor is a self-hosted party-game server.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	_ "time/tzdata" // Days and starting times must not depend on the machine having zones.
)

// console is a command's surroundings.
type console struct {
	out    io.Writer
	err    io.Writer
	getenv func(string) string
	// terminal says that out is a person's screen.
	terminal bool
}

// printf writes for the person at the terminal, who cannot be told if that fails.
func (c console) printf(format string, args ...any) { _, _ = fmt.Fprintf(c.out, format, args...) }

// command is one of parlor's subcommands.
type command struct {
	name     string
	summary  string
	examples []string
	// setup declares the flags, and returns what to run once they are read.
	setup func(*flag.FlagSet) func(context.Context, console) error
}

// commands is in the order of the help. The first is the default.
var commands = []command{
	serveCommand,
	edgeCommand,
	operatorLinkCommand,
	backupCommand,
	verifyCommand,
	healthCommand,
	demoCommand,
	rebuildCommand,
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the program at once.
	if os.Getenv("GOGC") == "" {
		go paceCollector(ctx)
	}
	os.Exit(run(ctx, os.Args[1:], console{out: os.Stdout, err: os.Stderr, getenv: os.Getenv, terminal: isTerminal(os.Stdout)}))
}

// run returns the exit status: 0, 1 for a failure, or 2 for a mistake in the arguments.
func run(ctx context.Context, args []string, con console) int {
	complain := func(status int, err error) int {
		_, _ = fmt.Fprintln(con.err, "parlor:", err)
		return status
	}
	cmd := commands[0]
	switch {
	case len(args) == 0:
	case slices.Contains([]string{"help", "-h", "-help", "--help"}, args[0]):
		printHelp(con)
		return 0
	case slices.Contains([]string{"version", "-version", "--version"}, args[0]):
		con.printf("parlor %s\n", version())
		return 0
	case !strings.HasPrefix(args[0], "-"):
		i := slices.IndexFunc(commands, func(c command) bool { return c.name == args[0] })
		if i < 0 {
			return complain(2, fmt.Errorf("there is no command %q; see parlor --help", args[0]))
		}
		cmd = commands[i]
		args = args[1:]
	}
	flags := flag.NewFlagSet(cmd.name, flag.ContinueOnError)
	action := cmd.setup(flags)
	err := parseFlags(flags, args, con.getenv)
	if errors.Is(err, flag.ErrHelp) {
		printCommandHelp(con, cmd, flags)
		return 0
	}
	if err != nil {
		return complain(2, fmt.Errorf("%w; see parlor %s --help", err, cmd.name))
	}
	if err := action(ctx, con); err != nil {
		return complain(1, err)
	}
	return 0
}
