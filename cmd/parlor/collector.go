package main

import (
	"context"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// gcPercent replaces Go's 100 unless GOGC is set. Requests make much garbage
// beside a small heap, and each collection scans every connection's stack.
const gcPercent = 250

// paceCollector lowers gcPercent as the heap grows, so that garbage takes about
// 64 MiB at most, or a third as much as what is live.
func paceCollector(ctx context.Context) {
	const garbage = 64 << 20
	const leastPercent = 33
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	ticker := time.NewTicker(250 * time.Millisecond)
	defer ticker.Stop()
	var current uint64
	for {
		metrics.Read(live)
		liveBytes := 1 + live[0].Value.Uint64()
		percent := min(gcPercent, max(leastPercent, 100*garbage/liveBytes))
		if percent != current {
			current = percent
			debug.SetGCPercent(int(percent)) //nolint:gosec // It is at most gcPercent.
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}
