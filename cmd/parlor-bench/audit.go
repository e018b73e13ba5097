package main

import (
	"context"
	"fmt"
	"path/filepath"

	"parlor/cmd/internal/child"
	"parlor/eventstore"
)

// auditDays of everybody voting are as many votes as a quarter of a year usually brings.
const auditDays = 60

// audit measures a generated season or, given --old and --baseline, each program on its own copy of that folder.
func (b *bench) audit(ctx context.Context) ([]line, error) {
	commands := []string{"rebuild", "verify"}
	own := make([]samples, len(commands))
	baseline := make([]samples, len(commands))
	var measurements []func() error
	add := func(program, dir string, seconds []samples) {
		for i, command := range commands {
			measurements = append(measurements, func() error {
				spent, err := cpuOfCommand(ctx, program, command, dir)
				seconds[i].add(spent)
				return err
			})
		}
	}
	subject := fmt.Sprintf("%d members after %d days", b.players, auditDays)
	if b.old == "" || b.baseline == "" {
		h, err := b.seasonOf(ctx, b.players, auditDays)
		if err != nil {
			return nil, err
		}
		add(b.parlor, h.dir, own)
	} else {
		subject = filepath.Base(b.old)
		ownDir, err := b.copyOldFor(ctx, b.parlor, "audit-own")
		if err != nil {
			return nil, err
		}
		baselineDir, err := b.copyOldFor(ctx, b.baseline, "audit-baseline")
		if err != nil {
			return nil, err
		}
		add(b.parlor, ownDir, own)
		add(b.baseline, baselineDir, baseline)
	}
	if err := b.alternate(measurements...); err != nil {
		return nil, err
	}
	var lines []line
	for i, command := range commands {
		lines = append(lines, againstBaseline(fmt.Sprintf("CPU of %s on %s, s", command, subject), own[i], baseline[i], 0.5))
	}
	return lines, nil
}

// copyOldFor copies the older folder's log, and starts a program on it, which migrates it if need be.
func (b *bench) copyOldFor(ctx context.Context, program, name string) (string, error) {
	dir := filepath.Join(b.dir, name)
	if _, err := eventstore.Backup(ctx, b.old, dir); err != nil {
		return "", err
	}
	p, err := child.Parlor(ctx, "origin", "", program, "serve", "--data", dir)
	if err != nil {
		return "", err
	}
	p.Stop()
	return dir, nil
}

// cpuOfCommand is in seconds.
func cpuOfCommand(ctx context.Context, program, command, dir string) (float64, error) {
	p, err := child.Start("parlor "+command, program, command, "--data", dir)
	if err != nil {
		return 0, err
	}
	defer p.Stop()
	select {
	case <-p.Exited():
		return p.Spent().Seconds(), p.Err()
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

// againstBaseline has a target only if the baseline was measured.
func againstBaseline(measure string, own, baseline samples, most float64) line {
	if len(baseline) == 0 {
		return report(measure, own...)
	}
	return compare(measure, own, "baseline", baseline).atMost(most)
}
