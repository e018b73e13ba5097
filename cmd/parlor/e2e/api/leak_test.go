package api_test

import (
	"bytes"
	"fmt"
	"runtime"
	"runtime/pprof"
	"sync"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
)

// It does not run in parallel, because it measures the whole process.
func TestFinishedMatchesLeaveNothingBehind(t *testing.T) {
	apptest.SkipIfShort(t, "it plays over a thousand matches")
	const hosts, warmUp, matches = 20, 200, 1000
	s := apptest.NewServer(t)
	play := func(count int) {
		var playing sync.WaitGroup
		for range hosts {
			playing.Go(func() {
				t.Run("host", func(t *testing.T) {
					c := apptest.NewClient(t, s.URL)
					for i := range count / hosts {
						game := apptest.Ducks
						game.Players = 2
						if i%10 == 0 {
							game = apptest.Undercover
						}
						playWatched(c, game)
					}
				})
			})
		}
		playing.Wait()
		s.WaitForStats()
		s.Advance(time.Hour)
		apptest.Eventually(t, "the streams to be closed", func() bool { return s.App.Hub.Streams() == 0 && s.App.Listener.Counts().Open == 0 })
		time.Sleep(1100 * time.Millisecond) // The engine tidies once a second.
	}
	measure := func() (goroutines int, heap int64) {
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC() // Pools are emptied in two steps.
		runtime.ReadMemStats(&memory)
		return runtime.NumGoroutine(), int64(memory.HeapAlloc)
	}
	// The runtime never frees a goroutine's record, so all that it will need are made beforehand.
	var idle, gate sync.WaitGroup
	gate.Add(1)
	for range 10 * matches {
		idle.Go(gate.Wait)
	}
	gate.Done()
	idle.Wait()
	play(warmUp)
	goroutines, heap := measure()
	play(matches)

	// The smallest match takes several kilobytes while it is in memory.
	const slack = matches * 300
	for deadline := time.Now().Add(apptest.Patience / 3); ; time.Sleep(200 * time.Millisecond) {
		goroutinesNow, heapNow := measure()
		report := fmt.Sprintf("%d matches took goroutines from %d to %d, and the heap from %d to %d KiB", matches, goroutines, goroutinesNow, heap>>10, heapNow>>10)
		if goroutinesNow <= goroutines && heapNow <= heap+slack {
			t.Log(report)
			return
		}
		if time.Now().After(deadline) {
			var stacks bytes.Buffer
			_ = pprof.Lookup("goroutine").WriteTo(&stacks, 1)
			t.Fatalf("%s\n%s", report, &stacks)
		}
	}
}

// playWatched plays a short match, while a stream follows it to the end.
func playWatched(c *apptest.Client, game apptest.Driver) {
	t := game.Open(c, nil)
	live := c.Stream(t.API("/stream"))
	t.Start().PlayToEnd()
	live.Until(`"phase":"finished"`)
	live.Close()
}
