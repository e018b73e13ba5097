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
	"maps"
	"slices"

	"parlor/domain"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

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
	err := c.checkAll(ctx, progress)
	// A damaged file is the cause of whatever else went wrong.
	if err := cmp.Or(<-damage, err); err != nil {
		return Report{}, err
	}
	return c.finish(), nil
}

func (c *checker) checkAll(ctx context.Context, progress func(Report)) error {
	families := func(ctx context.Context) error { return c.checkFamilies(ctx, progress) }
	for _, check := range []func(context.Context) error{c.checkGaps, c.checkUnlisted, families, c.checkAliases} {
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
	if err := c.note(c.checkFamily(ctx, stream)); err != nil {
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

func (c *checker) checkGaps(ctx context.Context) error {
	position, err := c.log.FirstGap(ctx)
	if err != nil || position == 0 {
		return err
	}
	return &Finding{Position: position, Problem: "is missing"}
}

func (c *checker) checkUnlisted(ctx context.Context) error {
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
