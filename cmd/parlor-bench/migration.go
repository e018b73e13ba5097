package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"parlor/cmd/internal/child"
	"parlor/eventstore"
)

// migration times the first start on a copy of an older folder's log, against the baseline's check of it.
func (b *bench) migration(ctx context.Context) ([]line, error) {
	if b.old == "" || b.baseline == "" {
		b.say("  left out, because it needs --old and --baseline")
		return nil, nil
	}
	const mostMiB = 512
	var migrating, verifying, mib samples
	var events int64
	// onCopy leaves the statistics behind, so that both programs work on the log alone.
	onCopy := func(measure func(dir string) error) func() error {
		return func() error {
			dir := filepath.Join(b.dir, "old")
			defer os.RemoveAll(dir)
			var err error
			events, err = eventstore.Backup(ctx, b.old, dir)
			if err != nil {
				return err
			}
			return measure(dir)
		}
	}
	migrate := func(dir string) error {
		began := time.Now()
		p, err := child.Parlor(ctx, "origin", "", b.parlor, "serve", "--data", dir)
		if err != nil {
			return err
		}
		defer p.Stop()
		migrating.add(time.Since(began).Seconds())
		mib.add(float64(p.Usage().Peak) / (1 << 20))
		return nil
	}
	verify := func(dir string) error {
		took, _, err := timeCommand(ctx, b.baseline, "verify", dir)
		verifying.add(took.Seconds())
		return err
	}
	if err := b.alternate(onCopy(migrate), onCopy(verify)); err != nil {
		return nil, err
	}
	return []line{
		compare(fmt.Sprintf("Migrating %d events, s", events), migrating, "the baseline's verify", verifying).atMost(2),
		report("  most memory, MiB", mib...).must(fmt.Sprintf("under %d", mostMiB), mib.median() < mostMiB),
	}, nil
}
