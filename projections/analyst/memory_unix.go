//go:build unix && !linux

package analyst

import (
	"runtime"
	"syscall"
)

// memoryUsed is the most that the process has had resident, in bytes.
func memoryUsed() (uint64, error) {
	var usage syscall.Rusage
	err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	if runtime.GOOS == "darwin" {
		return uint64(usage.Maxrss), err
	}
	return uint64(usage.Maxrss) << 10, err // The BSDs count in KiB.
}
