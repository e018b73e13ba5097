package main

import (
	"context"
	"fmt"
	"time"

	"parlor/cmd/internal/child"
)

// longAndShort returns a history of a size, and one a tenth as long.
func longAndShort(ctx context.Context, size int, build func(context.Context, int) (history, error)) (long, short history, err error) {
	short, err = build(ctx, size/10)
	if err == nil {
		long, err = build(ctx, size)
	}
	return long, short, err
}

func (b *bench) startup(ctx context.Context) ([]line, error) {
	long, short, err := longAndShort(ctx, b.events, b.matches)
	if err != nil {
		return nil, err
	}
	old, young, err := longAndShort(ctx, b.days, b.season)
	if err != nil {
		return nil, err
	}
	var ms [4]samples
	var measurements []func() error
	for i, h := range []history{long, short, old, young} {
		// The first start opens the accounts and a season, or closes the days since the last.
		if _, err := b.timeStart(ctx, h); err != nil {
			return nil, err
		}
		measurements = append(measurements, func() error {
			took, err := b.timeStart(ctx, h)
			ms[i].add(milliseconds(took))
			return err
		})
	}
	if err := b.alternate(measurements...); err != nil {
		return nil, err
	}
	onHistory := fmt.Sprintf("Start-up with %d events, ms", long.events)
	inSeason := fmt.Sprintf("Start-up in a season of %d days and %d voters, ms", b.days, seasonVoters)
	return []line{
		compare(onHistory, ms[0], fmt.Sprintf("%d events", short.events), ms[1]).atMost(2),
		compare(inSeason, ms[2], fmt.Sprintf("%d days", b.days/10), ms[3]).atMost(2),
	}, nil
}

// timeStart runs from starting the program to its first healthy answer.
func (b *bench) timeStart(ctx context.Context, h history) (time.Duration, error) {
	began := time.Now()
	p, err := child.Parlor(ctx, "origin", "", b.parlor, "serve", "--data", h.dir)
	if err != nil {
		return 0, err
	}
	defer p.Stop()
	return time.Since(began), nil
}

func (b *bench) rebuild(ctx context.Context) ([]line, error) {
	long, short, err := longAndShort(ctx, b.events, b.matches)
	if err != nil {
		return nil, err
	}
	var micros, mib [2]samples
	measure := func(i int, h history) func() error {
		return func() error {
			took, peak, err := timeCommand(ctx, b.parlor, "rebuild", h.dir)
			micros[i].add(took.Seconds() * 1e6 / float64(h.events))
			mib[i].add(float64(peak) / (1 << 20))
			return err
		}
	}
	if err := b.alternate(measure(0, long), measure(1, short)); err != nil {
		return nil, err
	}
	fewer := fmt.Sprintf("%d events", short.events)
	return []line{
		compare(fmt.Sprintf("Rebuilding from %d events, µs an event", long.events), micros[0], fewer, micros[1]).atMost(1.5),
		compare("  most memory, MiB", mib[0], fewer, mib[1]).atMost(1.5),
	}, nil
}

// timeCommand runs a command of parlor on a data folder to its end.
func timeCommand(ctx context.Context, program, command, dir string) (took time.Duration, peak int64, _ error) {
	began := time.Now()
	p, err := child.Start("parlor "+command, program, command, "--data", dir)
	if err != nil {
		return 0, 0, err
	}
	defer p.Stop()
	// The peak that wait reports would include this process's, from before the exec.
	ticks := time.Tick(20 * time.Millisecond)
	for {
		select {
		case <-ticks:
			peak = max(peak, p.Usage().Peak)
		case <-p.Exited():
			return time.Since(began), peak, p.Err()
		case <-ctx.Done():
			return 0, 0, ctx.Err()
		}
	}
}

// idle holds a server without a cluster against the baseline, which should be a release from before clusters.
func (b *bench) idle(ctx context.Context) ([]line, error) {
	if b.baseline == "" {
		b.say("  skipped: it needs --baseline")
		return nil, nil
	}
	var ms, mib [2]samples
	measure := func(b *bench, i int) error {
		began := time.Now()
		s, err := b.startParlor(ctx)
		if err != nil {
			return err
		}
		defer s.stop()
		ms[i].add(milliseconds(time.Since(began)))
		time.Sleep(b.settle)
		mib[i].add(float64(s.Usage().Resident) / (1 << 20))
		return nil
	}
	err := b.alternate(func() error { return measure(b, 0) }, b.onBaseline(func(b *bench) error { return measure(b, 1) }))
	if err != nil {
		return nil, err
	}
	return []line{
		compare("Start-up on an empty folder, ms", ms[0], "baseline", ms[1]).atMost(1.2),
		compare("Memory when idle, MiB", mib[0], "baseline", mib[1]).atMost(1.2),
	}, nil
}
