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
	var o crowdConfig
	if json.NewDecoder(os.Stdin).Decode(&o) != nil {
		os.Exit(2)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer cancel()
		_, _ = io.Copy(io.Discard, os.Stdin) // It ends when the parent does, however that is.
	}()
	out := json.NewEncoder(os.Stdout)
	runCrowd(ctx, o, func(u update) { _ = out.Encode(u) }) // A parent that has gone needs no update.
	os.Exit(0)
}

// runCrowdProcess is runCrowd in a process of its own, with its own descriptors.
func runCrowdProcess(ctx context.Context, o crowdConfig, notify func(update)) {
	if err := readCrowdProcess(ctx, o, notify); ctx.Err() == nil {
		notify(update{Error: "a load process ended early: " + err.Error()})
	}
}

func readCrowdProcess(ctx context.Context, o crowdConfig, notify func(update)) error {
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
	defer func() {
		_ = in.Close()
		_ = cmd.Wait() // The last update has the outcome.
	}()
	updates := json.NewDecoder(out)
	err = json.NewEncoder(in).Encode(o)
	for err == nil {
		var u update
		err = updates.Decode(&u)
		if err == nil {
			notify(u)
		}
	}
	return err
}
