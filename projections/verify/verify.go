// Package verify checks that a log follows from its own moves: every outcome
// and draw is worked out again by the rules that decided it.
//
// It holds a few families in memory at a time, and of their children only those that are
// still written to. It keeps no read transaction open, so it can run beside a server.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"

	"parlor/domain"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

// Finding is a place where the log disagrees with itself.
type Finding struct {
	// Position is that of the event at fault, and 0 for a row that no event accounts for.
	Position int64
	// Stream is empty for an event that is missing.
	Stream string
	// Parent is set if the event is not the stream's own, but this parent's.
	Parent string
	// Version and Type are empty without an event.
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
	case f.Parent != "":
		return fmt.Sprintf("event %d (%s, version %d of %s) disagrees with %s: %s", f.Position, f.Type, f.Version, f.Parent, f.Stream, f.Problem)
	}
	return fmt.Sprintf("event %d (%s, version %d of %s) disagrees: %s", f.Position, f.Type, f.Version, f.Stream, f.Problem)
}

func finding(rec eventstore.Record, format string, args ...any) *Finding {
	return &Finding{
		Position: rec.Position,
		Stream:   rec.Stream,
		Version:  rec.Version,
		Type:     rec.Type,
		Problem:  fmt.Sprintf(format, args...),
	}
}

func rowFinding(stream, format string, args ...any) *Finding {
	return &Finding{Stream: stream, Problem: fmt.Sprintf(format, args...)}
}

// byPosition puts the findings that have none last.
func byPosition(a, b *Finding) int {
	order := cmp.Compare(cmp.Or(a.Position, math.MaxInt64), cmp.Or(b.Position, math.MaxInt64))
	return cmp.Or(order, cmp.Compare(a.Stream, b.Stream))
}

// Report says what was checked, and what was found.
type Report struct {
	Streams int64
	Events  int64
	// Findings are in the order of their positions. A stream has at most one, as its audit ends
	// there. One in a parent ends the audit of all its children.
	Findings []*Finding
	// Unreported has, by parent, what sound children had yet to report to it when they were last seen.
	// That is no finding: a migration adds it, since older releases made no such reports.
	Unreported map[string][]domain.Event
}

// checker is one audit of a log or of a family, and what it has found so far.
type checker struct {
	log     *eventstore.Reader
	catalog *engine.Catalog
	report  Report
	// findings has the first of each stream.
	findings map[string]*Finding
}

func newChecker(log *eventstore.Reader, catalog *engine.Catalog) *checker {
	return &checker{
		log:      log,
		catalog:  catalog,
		report:   Report{Unreported: map[string][]domain.Event{}},
		findings: map[string]*Finding{},
	}
}

// Log is All for a caller that takes any disagreement as an error: the first *Finding.
func Log(ctx context.Context, log *eventstore.Reader, catalog *engine.Catalog, progress func(Report)) (Report, error) {
	report, err := All(ctx, log, catalog, progress)
	if err == nil && len(report.Findings) > 0 {
		err = report.Findings[0]
	}
	return report, err
}

// All checks a whole log. An error means that it could not be read to the end.
// Progress, if set, hears the counts after each family that has been checked.
func All(ctx context.Context, log *eventstore.Reader, catalog *engine.Catalog, progress func(Report)) (Report, error) {
	damage := make(chan error, 1)
	go func() { damage <- log.CheckIntegrity(ctx) }()
	c := newChecker(log, catalog)
	err := c.all(ctx, progress)
	// A damaged file is the cause of whatever else went wrong.
	if err := cmp.Or(<-damage, err); err != nil {
		return Report{}, err
	}
	return c.finish(), nil
}

func (c *checker) all(ctx context.Context, progress func(Report)) error {
	families := func(ctx context.Context) error { return c.families(ctx, progress) }
	for _, check := range []func(context.Context) error{c.gaps, c.unlistedStreams, families, c.aliases} {
		if err := c.note(check(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// Family checks the family that a stream belongs to: a parent with all its children, or
// a plain stream.
func Family(ctx context.Context, log *eventstore.Reader, catalog *engine.Catalog, id string) (Report, error) {
	stream, err := log.Stream(ctx, id)
	if err != nil {
		return Report{}, err
	}
	c := newChecker(log, catalog)
	if err := c.note(c.family(ctx, stream)); err != nil {
		return Report{}, err
	}
	return c.finish(), nil
}

func (c *checker) finish() Report {
	c.report.Findings = slices.SortedFunc(maps.Values(c.findings), byPosition)
	return c.report
}

// note keeps a finding, and returns any other error.
func (c *checker) note(err error) error {
	f, ok := errors.AsType[*Finding](err)
	if !ok {
		return err
	}
	c.keep(f)
	return nil
}

// keep records a finding, unless its stream has an earlier one.
func (c *checker) keep(f *Finding) {
	if earlier := c.findings[f.Stream]; earlier == nil || byPosition(f, earlier) < 0 {
		c.findings[f.Stream] = f
	}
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

// maxAudits bounds how many families are audited at once, and so are in memory.
const maxAudits = 4

// audit is the check of one family, which runs beside others.
type audit struct {
	*checker
	done chan error
}

// families takes in the audits in the order in which they began, so that a log always gives the same report.
func (c *checker) families(ctx context.Context, progress func(Report)) error {
	var running []audit
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		cancel()
		for _, a := range running {
			<-a.done
		}
	}()
	waitUntilLeft := func(most int) error {
		for len(running) > most {
			a := running[0]
			running = running[1:]
			if err := <-a.done; err != nil {
				return err
			}
			c.add(a.checker)
			if progress != nil {
				progress(c.report)
			}
		}
		return nil
	}
	for listed, err := range c.log.Matching(ctx, eventstore.Filter{}) {
		if err != nil {
			return err
		}
		if listed.Parent != "" {
			err = c.note(c.hasParent(ctx, listed.Stream))
		} else {
			running = append(running, c.beginAudit(ctx, listed.Stream))
			err = waitUntilLeft(min(maxAudits, runtime.GOMAXPROCS(0)) - 1)
		}
		if err != nil {
			return err
		}
	}
	return waitUntilLeft(0)
}

func (c *checker) beginAudit(ctx context.Context, root eventstore.Stream) audit {
	a := audit{checker: newChecker(c.log, c.catalog), done: make(chan error, 1)}
	go func() { a.done <- a.note(a.family(ctx, root)) }()
	return a
}

// add takes in what another checker has counted and found.
func (c *checker) add(other *checker) {
	c.report.Streams += other.report.Streams
	c.report.Events += other.report.Events
	maps.Copy(c.report.Unreported, other.report.Unreported)
	for _, f := range other.findings {
		c.keep(f)
	}
}

// hasParent finds a child that no family's audit would reach.
func (c *checker) hasParent(ctx context.Context, child eventstore.Stream) error {
	parent, err := c.log.Stream(ctx, child.Parent)
	if err != nil && !errors.Is(err, eventstore.ErrNotFound) {
		return err
	}
	if !parent.IsParent || parent.Parent != "" {
		return rowFinding(child.ID, "stream %s is listed as a child of %s, which is no parent", child.ID, child.Parent)
	}
	return nil
}
