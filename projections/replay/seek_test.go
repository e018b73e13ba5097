package replay_test

import (
	"runtime"
	"testing"
	"time"

	"parlor/domain/ducks"
	"parlor/domain/match"
	"parlor/eventstore/engine"
	"parlor/projections/internal/party"
	"parlor/projections/replay"
)

// crowd plays a match in which everyone, ghost or not, chooses in every round.
func crowd(b *testing.B, players int) *party.Match {
	m := party.New(b, 1).Ducks("Stadium").Join(party.Names(players)...).Run(match.Start{})
	for v := m.Public().(ducks.View); !v.Over(); v = m.Public().(ducks.View) {
		moves := make([]engine.Request, players)
		for i, p := range m.Players {
			moves[i] = engine.Request{To: engine.ID(m.ID), By: p.Viewer, Command: ducks.Choose{Round: v.Round, Choice: string(ducks.Options[m.Rand.IntN(3)])}}
		}
		m.Send(time.Second, moves...)
		m.Send(3 * time.Second)
	}
	return m
}

// BenchmarkSeek seeks in a 10,000-player match. Cold is the first seek, which
// reads the log. Warm is the worst later one: a step back from the end, which
// folds all the rest again.
func BenchmarkSeek(b *testing.B) {
	m := crowd(b, 10_000)
	last := m.Public().Head().Version
	var l *replay.Library
	seek := func(version int64) time.Duration {
		began := time.Now()
		read(b, l, m.ID, func(h *replay.History) { _, _ = text(h.ViewAt(version)), text(h.Step(version)) })
		return time.Since(began)
	}
	var cold, warm time.Duration
	for b.Loop() {
		l = party.Games.Replays(m.Engine)
		cold += seek(last - 1)
		warm += seek(last - 2)
	}
	held := heap()
	l.Forget(m.ID)
	b.ReportMetric(float64(held-heap())/(1<<20), "cached-MiB")
	b.ReportMetric(float64(last), "events")
	b.ReportMetric(cold.Seconds()*1000/float64(b.N), "cold-ms")
	b.ReportMetric(warm.Seconds()*1000/float64(b.N), "warm-ms")
	b.ReportMetric(float64(cold)/float64(warm), "cold/warm")
	b.ReportMetric(0, "ns/op")
}

func heap() uint64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats.HeapAlloc
}
