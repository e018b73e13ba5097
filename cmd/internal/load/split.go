package load

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
)

// crowdArgument makes a copy of the program play a crowd.
const crowdArgument = "play-a-crowd"

// ServeCrowd plays a crowd and exits, if Run started this process for that.
// Call it first thing in main.
func ServeCrowd() {
	if len(os.Args) != 2 || os.Args[1] != crowdArgument {
		return
	}
	var o order
	if json.NewDecoder(os.Stdin).Decode(&o) != nil {
		os.Exit(2)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, os.Stdin) // It ends when the parent does, however that is.
	}()
	out := json.NewEncoder(os.Stdout)
	runCrowd(ctx, o, func(n note) { _ = out.Encode(n) }) // A parent that has gone needs no news.
	os.Exit(0)
}

// runCrowdApart is runCrowd in a process of its own, with its own descriptors.
func runCrowdApart(ctx context.Context, o order, tell func(note)) {
	if err := relayCrowd(ctx, o, tell); ctx.Err() == nil {
		tell(note{Error: "a load process ended early: " + err.Error()})
	}
}

func relayCrowd(ctx context.Context, o order, tell func(note)) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(ctx, self, crowdArgument) //nolint:gosec // It is this program.
	cmd.Stderr = os.Stderr
	in, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer func() { _, _ = in.Close(), cmd.Wait() }() // The notes have told the outcome.
	notes := json.NewDecoder(out)
	for err = json.NewEncoder(in).Encode(o); err == nil; {
		var n note
		if err = notes.Decode(&n); err == nil {
			tell(n)
		}
	}
	return err
}
