package verify

import (
	"context"
	"maps"
	"runtime"

	"parlor/eventstore"
)

// maxAudits bounds how many families are audited at once, and so are in memory.
const maxAudits = 4

// runningAudit is the check of one family, which runs beside others.
type runningAudit struct {
	*checker
	done chan error
}

// checkFamilies takes in the audits in the order in which they began, so that a log always gives the same report.
func (c *checker) checkFamilies(ctx context.Context, progress func(Report)) error {
	var running []runningAudit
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
			err = c.note(c.checkParent(ctx, listed.Stream))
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

func (c *checker) beginAudit(ctx context.Context, root eventstore.Stream) runningAudit {
	a := runningAudit{checker: newChecker(c.log, c.catalog), done: make(chan error, 1)}
	go func() { a.done <- a.note(a.checkFamily(ctx, root)) }()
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
