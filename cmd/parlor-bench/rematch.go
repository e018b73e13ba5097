package main

import (
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"time"

	"parlor/cmd/internal/load"
	"parlor/cmd/internal/wire"
	"parlor/eventstore"
)

// rematchCosts are the samples of Play again for one program.
type rematchCosts struct {
	cpuMs       samples
	storedBytes samples
}

func (b *bench) rematch(ctx context.Context) ([]line, error) {
	const mostStored = 20_000
	var own, baseline rematchCosts
	err := b.alternate(
		func() error { return b.playAgain(ctx, &own) },
		b.onBaseline(func(b *bench) error { return b.playAgain(ctx, &baseline) }),
	)
	if err != nil {
		return nil, err
	}
	measure := fmt.Sprintf("Play again with %d seats, ms of CPU", 10*b.ticketsAtOnce())
	cpu := report(measure, own.cpuMs...)
	stored := report("  added to the log, bytes", own.storedBytes...)
	if b.baseline != "" {
		cpu = compare(measure, own.cpuMs, "baseline", baseline.cpuMs)
		stored = compare(stored.Measure, own.storedBytes, "baseline", baseline.storedBytes)
	}
	return []line{cpu, stored.must(fmt.Sprintf("under %d", mostStored), own.storedBytes.median() < mostStored)}, nil
}

// playAgain fills and cancels a large lobby, and measures its rematch with all that follows from it.
func (b *bench) playAgain(ctx context.Context, costs *rematchCosts) error {
	s, err := b.startParlor(ctx)
	if err != nil {
		return err
	}
	defer s.stop()
	defer context.AfterFunc(ctx, s.Kill)()
	host := load.NewHost(s.Site, wire.Access{})
	defer host.Close()
	m, err := host.Create(ctx, "", load.Pace{RoundSeconds: 10})
	if err != nil {
		return err
	}
	if err := b.fill(ctx, s, m, 10*b.ticketsAtOnce()); err != nil {
		return err
	}
	if err := host.Tell(ctx, m, "/cancel"); err != nil {
		return err
	}
	storedBefore, err := storedBytes(ctx, s.dir)
	if err != nil {
		return err
	}
	time.Sleep(b.settle)
	cpuBefore := s.Usage().CPU
	if _, err := host.PlayAgain(ctx, m); err != nil {
		return err
	}
	time.Sleep(b.settle)
	costs.cpuMs.add(milliseconds(s.Usage().CPU - cpuBefore))
	storedAfter, err := storedBytes(ctx, s.dir)
	if err != nil {
		return err
	}
	costs.storedBytes.add(float64(storedAfter - storedBefore))
	return nil
}

// storedBytes is the size of a log's events and texts, in any format. The file's
// own size would say little, as it grows by pages and reuses free ones.
func storedBytes(ctx context.Context, dir string) (int64, error) {
	db, err := sql.Open("sqlite", eventstore.DSN(filepath.Join(dir, eventstore.FileName), "mode=ro"))
	if err != nil {
		return 0, err
	}
	defer db.Close()
	const query = `SELECT
		(SELECT sum(octet_length(id || stream || type || data)) FROM events) +
		(SELECT sum(octet_length(texts)) FROM vault)`
	var size int64
	err = db.QueryRowContext(ctx, query).Scan(&size)
	return size, err
}
