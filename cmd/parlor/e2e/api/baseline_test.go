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

// It does not run in parallel, because it weighs the whole process.
func TestFinishedMatchesLeaveNothingBehind(t *testing.T) {
	const hosts, warmUp, matches = 20, 200, 1000
	s := apptest.NewServer(t)
	play := func(count int) {
		var playing sync.WaitGroup
		for range hosts {
			playing.Go(func() {
				t.Run("host", func(t *testing.T) {
					c := apptest.NewClient(t, s.URL)
					for i := range count / hosts {
						playWatched(c, i%10 == 0)
					}
				})
			})
		}
		playing.Wait()
		s.WaitForStats()
		s.Advance(time.Hour)
		apptest.Eventually(t, "the streams to be let go", func() bool { return s.App.Hub.Streams() == 0 && s.App.Listener.Counts().Open == 0 })
		time.Sleep(1100 * time.Millisecond) // The engine tidies once a second.
	}
	weigh := func() (goroutines int, heap int64) {
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC() // Pools are emptied in two steps.
		runtime.ReadMemStats(&memory)
		return runtime.NumGoroutine(), int64(memory.HeapAlloc)
	}
	// The runtime never frees a goroutine's record, so it gets its most beforehand.
	var spare, gate sync.WaitGroup
	gate.Add(1)
	for range 10 * matches {
		spare.Go(gate.Wait)
	}
	gate.Done()
	spare.Wait()
	play(warmUp)
	goroutines, heap := weigh()
	play(matches)

	// The smallest match takes several kilobytes while it is in memory.
	const slack = matches * 300
	for deadline := time.Now().Add(apptest.Patience / 3); ; time.Sleep(200 * time.Millisecond) {
		goroutinesNow, heapNow := weigh()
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

// playWatched plays a short match of either game, while a stream follows it to the end.
func playWatched(c *apptest.Client, undercover bool) {
	var live *apptest.Stream
	if undercover {
		r := c.NewUndercover(3, nil)
		live = c.Stream(r.API("/stream"))
		r.AsHost("/start", nil).VoteOut(r.View("").Order[0])
	} else {
		m := c.NewMatch(obj{"name": "Quick"})
		live = c.Stream(m.API("/stream"))
		seats := c.Join(m, "Ada", "Bo")
		c.Post(m.API("/start"), m.Token, nil).OK()
		c.PlayRound(m, 1, seats, "paper", "rock")
	}
	live.Until(`"phase":"finished"`)
	live.Close()
}
