package apptest

import (
	"net"
	"os"
	"os/exec"
	"sync"
	"testing"
)

func TestAPortCanBeTakenAgainWhileProgramsStart(t *testing.T) {
	t.Parallel()
	var starting sync.WaitGroup
	done := make(chan struct{})
	defer starting.Wait()
	starting.Go(func() {
		defer close(done)
		for range 5 {
			if err := exec.CommandContext(t.Context(), os.Args[0], "-test.list=^$").Run(); err != nil {
				t.Error(err)
			}
		}
	})
	addr := FreeAddress(t)
	for range 10_000 {
		AwaitPorts(t, addr)
		listener, err := net.Listen("tcp", addr)
		if err != nil {
			t.Fatal(err)
		}
		if err := listener.Close(); err != nil {
			t.Fatal(err)
		}
		select {
		case <-done:
			return
		default:
		}
	}
}
