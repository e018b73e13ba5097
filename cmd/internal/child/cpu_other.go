//go:build !linux

package child

import "time"

// CPUWhenIdle is zero on systems other than Linux.
func (p *Process) CPUWhenIdle() time.Duration { return 0 }
