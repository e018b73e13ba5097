// Package verify checks that a log follows from its own moves: every outcome
// and draw is worked out again by the rules that decided it.
//
// It holds one stream in memory at a time, and keeps no read transaction open
// between streams, so it can run beside a server.
package verify

import (
	"context"
	"errors"
	"fmt"

	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// Finding is a place where the log disagrees with itself.
type Finding struct {
	// Position is that of the event at fault, and 0 for a row that no event accounts for.
	Position int64
	// Stream, Version and Type are empty for an event that is missing.
	Stream  string
	Version int64
	Type    string
	Problem string
}

func (f *Finding) Error() string {
	switch {
	case f.Position == 0:
		return f.Problem
	case f.Stream == "":
		return fmt.Sprintf("event %d %s", f.Position, f.Problem)
	}
	return fmt.Sprintf("event %d (%s, version %d of %s) disagrees: %s", f.Position, f.Type, f.Version, f.Stream, f.Problem)
}

func finding(rec eventstore.Record, format string, args ...any) *Finding {
	return &Finding{Position: rec.Position, Stream: rec.Stream, Version: rec.Version, Type: rec.Type, Problem: fmt.Sprintf(format, args...)}
}

// before orders findings by position, with those that have none last.
func (f *Finding) before(other *Finding) bool {
	return other == nil || f.Position > 0 && (other.Position == 0 || f.Position < other.Position)
}

// Report counts what was checked.
type Report struct{ Streams, Events int64 }

type checker struct {
	log      *eventstore.Reader
	catalog  *engine.Catalog
	progress func(Report)
	report   Report
	first    *Finding
}

// Log checks a whole log. A disagreement is a *Finding: the first one by
// position. Progress, if set, hears of each stream that has been checked.
func Log(ctx context.Context, log *eventstore.Reader, catalog *engine.Catalog, progress func(Report)) (Report, error) {
	c := &checker{log: log, catalog: catalog, progress: progress}
	if err := log.CheckIntegrity(ctx); err != nil {
		return c.report, err
	}
	for _, check := range []func(context.Context) error{c.gaps, c.unlistedStreams, c.streams, c.aliases} {
		if err := c.note(check(ctx)); err != nil {
			return c.report, err
		}
	}
	if c.first != nil {
		return c.report, c.first
	}
	return c.report, nil
}

// note keeps a finding if it is the first so far, and returns any other error.
func (c *checker) note(err error) error {
	f, ok := errors.AsType[*Finding](err)
	if !ok {
		return err
	}
	if f.before(c.first) {
		c.first = f
	}
	return nil
}

func (c *checker) gaps(ctx context.Context) error {
	position, err := c.log.FirstGap(ctx)
	if err != nil || position == 0 {
		return err
	}
	return &Finding{Position: position, Problem: "is missing"}
}

func (c *checker) unlistedStreams(ctx context.Context) error {
	position, err := c.log.FirstStray(ctx)
	if err != nil || position == 0 {
		return err
	}
	rec, err := c.log.At(ctx, position)
	if err != nil {
		return err
	}
	return finding(rec, "its stream is not in the table of streams")
}

func (c *checker) streams(ctx context.Context) error {
	for listed, err := range c.log.Matching(ctx, eventstore.Filter{}) {
		if err != nil {
			return err
		}
		if err := c.note(c.stream(ctx, listed.Stream)); err != nil {
			return err
		}
		if c.report.Streams++; c.progress != nil {
			c.progress(c.report)
		}
	}
	return nil
}
