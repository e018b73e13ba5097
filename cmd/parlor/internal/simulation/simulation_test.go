// Package simulation plays the games through the real engine and real
// SQLite, while everything goes wrong that can. A seed repeats a run exactly.
package simulation

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"
)

var (
	oneSeed = flag.Uint64("seed", 0, "simulate this seed only")
	steps   = flag.Int("steps", 400, "how many batches a simulation has, before its matches are played out")
	runs    = flag.Int("runs", 0, "simulate this many random seeds")
	long    = flag.Duration("long", 0, "simulate random seeds for this long")
)

// fixedSeeds are simulated when no flag asks for others.
var fixedSeeds = []uint64{
	1, 2, 3, 3212619348388992605, 9649600060185976551,
	6948387122369641457, // reads an earlier match after the clock was set back, while a move is on its way
	964562486509508887,  // a member leaves, joins again and earns an accolade anew, all in one day
}

// mustHappen is what the fixed seeds must have between them. A simulation in which nothing happens would pass too.
var mustHappen = []string{
	"slow step", "move saved by its arrival", "large command",
	"failed commit", "stop", "crash", "clock set back", "clock set forward", "late command", "repeat", "erased text", "round through an outage",
	"trial", "room of many matches", "command by an earlier match's id", "prize claimed during a later match",
	"earlier match read back after an outage", "earlier match read back after its eviction",
	"person left", "person removed", "room PlayerRestored", "room PlayerRenamed", "room GuestFreed", "room GuestsListed", "room GuestsReplaced", "room ReportShared", "room AccessReset", "added by name behind a closed door",
	"return by token", "return by ticket", "return by reissued ticket", "return by reference", "return by identity",
	"move by recovery code", "move by token", "move by ticket", "move by reissued ticket", "move by identity",
	"person erased", "guest erased", "person of several matches erased", "earlier match erased", "latest match erased", "whole room erased", "room taken down",
	"ducks RollCalled", "ducks PresenceNoted", "undercover PresenceNoted", "room ResultRecorded",
	"ducks MatchFinished", "ducks rematch", "ducks PrizeClaimed",
	"undercover MatchFinished", "undercover rematch", "undercover PlayerDropped", "undercover ClueStruck",
	"democracy DayClosed", "democracy SeasonWon", "democracy TeamSwitched", "accounts AccountDeleted",
}

// total adds up what happened in several runs: events by type, and mishaps.
type total map[string]int

func (sum total) simulate(t *testing.T, seed uint64) {
	t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
		w := newWorld(t, seed)
		w.live(*steps)
		for what, count := range w.seen {
			sum[what] += count
		}
		sum["runs"]++
	})
}

// simulateTogether runs the seeds at once, since each often waits for its disk.
func (sum total) simulateTogether(t *testing.T, seeds []uint64) {
	parts := make([]total, len(seeds))
	var running sync.WaitGroup
	for i, seed := range seeds {
		parts[i] = total{}
		running.Go(func() { parts[i].simulate(t, seed) })
	}
	running.Wait()
	for _, part := range parts {
		for what, count := range part {
			sum[what] += count
		}
	}
}

func TestSimulation(t *testing.T) {
	sum := total{}
	switch {
	case *oneSeed != 0:
		sum.simulate(t, *oneSeed)
	case *runs > 0:
		for range *runs {
			sum.simulate(t, rand.Uint64())
		}
	case *long > 0:
		for end := time.Now().Add(*long); time.Now().Before(end) && !t.Failed(); {
			sum.simulate(t, rand.Uint64())
		}
	case testing.Short():
		sum.simulate(t, fixedSeeds[0])
	default:
		sum.simulateTogether(t, fixedSeeds)
		for _, what := range mustHappen {
			if sum[what] == 0 && !t.Failed() {
				t.Errorf("no run had any %s", what)
			}
		}
	}
	for _, what := range slices.Sorted(maps.Keys(sum)) {
		t.Logf("%9d %s", sum[what], what)
	}
}

func TestSeedRepeatsARun(t *testing.T) {
	history := func(seed uint64) string {
		w := newWorld(t, seed)
		w.live(25)
		return string(w.digest.Sum(nil))
	}
	if first := history(7); history(7) != first || history(8) == first {
		t.Error("the log does not follow from the seed alone")
	}
}
