package analyst

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// ownProgram names the running program, even after its file is replaced or deleted.
func ownProgram() (string, error) { return "/proc/self/exe", nil }

// memoryUsed is the most that the process has had resident, in bytes.
// Getrusage would not do: its figure starts at the parent's.
func memoryUsed() (uint64, error) { return statusBytes("VmHWM") }

// setHardMemoryLimit makes allocations fail once the process has mapped so many
// more bytes. It is relative, because the race detector maps a great deal at the start.
func setHardMemoryLimit(more uint64) error {
	mapped, err := statusBytes("VmData")
	if err != nil {
		return err
	}
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_DATA, &limit); err != nil {
		return err
	}
	limit.Cur = min(limit.Cur, mapped+more)
	return syscall.Setrlimit(syscall.RLIMIT_DATA, &limit)
}

func statusBytes(field string) (uint64, error) {
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		return 0, err
	}
	_, value, _ := strings.Cut(string(status), "\n"+field+":")
	var kibibytes uint64
	if _, err := fmt.Sscan(value, &kibibytes); err != nil {
		return 0, fmt.Errorf("reading %s in /proc/self/status: %w", field, err)
	}
	return kibibytes << 10, nil
}
