package child

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// CPUWhenIdle waits until the process has nothing to do, and returns all the CPU that it and its
// ended children have used. Its own is exact, and theirs is in steps of 10 ms.
func (p *Process) CPUWhenIdle() time.Duration {
	dir := p.procDirs()[0]
	const looks, mostWait = 2, time.Minute
	deadline := time.Now().Add(mostWait)
	for idle := 0; idle < looks && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
		idle++
		if isBusy(dir) {
			idle = 0
		}
	}
	var own unix.Timespec
	const processClock = 2
	clock := int32(^p.cmd.Process.Pid<<3 | processClock) //nolint:gosec // It is what clock_getcpuclockid returns.
	_ = unix.ClockGettime(clock, &own)                   // A process that has ended fails its next request.
	const childrenUser, childrenSystem = 13, 14
	return time.Duration(own.Nano()) + ticks(dir, childrenUser, childrenSystem)
}

// isBusy reports whether a thread runs, waits for a core or waits for the disk.
func isBusy(dir string) bool {
	threads, _ := filepath.Glob(dir + "/task/*") // The pattern is well formed.
	return slices.ContainsFunc(threads, func(thread string) bool {
		fields := statOf(thread)
		return len(fields) > 0 && strings.ContainsAny(fields[0], "RD")
	})
}
