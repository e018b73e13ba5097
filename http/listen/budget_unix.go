//go:build unix

package listen

import (
	"math"
	"syscall"
)

// descriptorLimit is the soft limit, which Go has raised to the hard one by now.
func descriptorLimit() int {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) != nil {
		return 1024
	}
	return int(min(limit.Cur, math.MaxInt32))
}
