package lookup

import (
	"math/rand/v2"
	"runtime"
	"strconv"
	"testing"
)

func TestATableAgreesWithAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table Table
	var keys []string
	keyAt := func(position int) string { return keys[position] }
	want := map[string]int{}
	if _, found := table.Find("", keyAt); found {
		t.Fatal("an empty table has a key")
	}
	const steps = 5000
	for step := range steps {
		position := random.IntN(len(keys) + 1)
		if position == len(keys) || step%2 == 0 {
			position = len(keys)
			keys = append(keys, "")
		}
		delete(want, keys[position])
		keys[position] = strconv.Itoa(step)
		want[keys[position]] = position
		table.Put(position, keyAt)
	}
	keys = append(keys, keys[0])
	want[keys[0]] = len(keys) - 1
	table.Put(len(keys)-1, keyAt)
	for step := range steps + 10 {
		key := strconv.Itoa(step)
		position, found := table.Find(key, keyAt)
		if wanted, exists := want[key]; found != exists || found && position != wanted {
			t.Fatalf("%s is at %d (%t), and should be at %d (%t)", key, position, found, wanted, exists)
		}
	}
}

// BenchmarkTable times a collection while a million keys are held, in a Table and in a map.
func BenchmarkTable(b *testing.B) {
	keys := make([]string, 1_000_000)
	for i := range keys {
		keys[i] = "a key as long as an id " + strconv.Itoa(i)
	}
	collect := func(b *testing.B, held any) {
		for b.Loop() {
			runtime.GC()
		}
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		b.ReportMetric(float64(stats.HeapAlloc>>20), "MiB")
		runtime.KeepAlive(held)
	}
	b.Run("table", func(b *testing.B) {
		var table Table
		for i := range keys {
			table.Put(i, func(position int) string { return keys[position] })
		}
		collect(b, &table)
	})
	b.Run("map", func(b *testing.B) {
		byKey := map[string]*string{}
		for i, key := range keys {
			byKey[key] = &keys[i]
		}
		collect(b, byKey)
	})
}
