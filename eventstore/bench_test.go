package eventstore

import "testing"

func openForBenchmark(b *testing.B) *Store {
	s, err := Open(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = s.Close() })
	return s
}

// BenchmarkCommit compares runs, inserts of many rows, and one insert for each event.
func BenchmarkCommit(b *testing.B) {
	const events = 500
	shipped := insertSizes
	defer func() { insertSizes = shipped }()
	for name, sizes := range map[string][]int{"runs": shipped, "many rows": shipped, "one row": {1}} {
		b.Run(name, func(b *testing.B) {
			insertSizes = sizes
			s := openForBenchmark(b)
			for from := 1; b.Loop(); from += events {
				batch := &Batch{Events: entries("a", from, from+events-1)}
				for i := 0; i < events && name != "runs"; i += runLength {
					batch.Events[i].Type = "Other"
				}
				if _, err := s.Commit(b.Context(), batch); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkResolve compares a cached statement with one that is prepared each time.
func BenchmarkResolve(b *testing.B) {
	s := openForBenchmark(b)
	if _, err := s.Commit(b.Context(), &Batch{Aliases: map[string]string{"code": "a"}}); err != nil {
		b.Fatal(err)
	}
	b.Run("cached", func(b *testing.B) {
		for b.Loop() {
			if _, err := s.Resolve(b.Context(), "code"); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("uncached", func(b *testing.B) {
		for b.Loop() {
			var id string
			if err := s.db.QueryRowContext(b.Context(), "SELECT stream FROM aliases WHERE alias = ?", "code").Scan(&id); err != nil {
				b.Fatal(err)
			}
		}
	})
}
