package engine

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"time"

	"parlor/eventstore"
)

// maxCommitCost is about how many events one commit takes. Further jobs wait for the next.
const maxCommitCost = 2 * MaxBatch

// committer writes the batches of decided jobs to the log. It belongs to the loop.
type committer struct {
	store     *eventstore.Store
	logger    *slog.Logger
	committed func(Commit)

	// small are the jobs that share commits.
	small []*job
	// large are the jobs that are written in slices, one job after another.
	large []*job
	// buffer is empty. It saves allocating the list of events for each commit.
	buffer []eventstore.Entry
	// tidyFailing keeps a failure that lasts from being logged every second.
	tidyFailing bool
}

func newCommitter(cfg *Config) *committer {
	return &committer{store: cfg.Store, logger: cfg.Log, committed: cfg.Committed}
}

func (c *committer) add(jobs []*job) {
	for _, j := range jobs {
		if j.large != nil {
			c.large = append(c.large, j)
		} else {
			c.small = append(c.small, j)
		}
	}
}

func (c *committer) idle() bool { return len(c.small) == 0 && len(c.large) == 0 }

// readError returns why a waiting job could not read the log, or nil.
func (c *committer) readError() error {
	for _, j := range c.small { // A job that failed to read is never among the large ones.
		if j.readErr != nil {
			return j.readErr
		}
	}
	return nil
}

// commitSmall writes as many small jobs as fit in one transaction, and returns them.
func (c *committer) commitSmall(ctx context.Context) ([]*job, error) {
	chosen, left := chooseJobs(c.small)
	if err := c.write(ctx, chosen); err != nil {
		return nil, err
	}
	c.small = append([]*job(nil), left...) // A copy, so that the chosen jobs can be freed.
	return chosen, nil
}

// chooseJobs reorders jobs, and splits them into those of the next commit and those left for later.
// Cheap jobs go first, so that moves do not wait behind imports. But the job that has
// waited longest is always chosen, so that none starves.
func chooseJobs(jobs []*job) (chosen, left []*job) {
	if len(jobs) == 0 {
		return nil, nil
	}
	slices.SortStableFunc(jobs[1:], func(a, b *job) int { return cmp.Compare(a.cost, b.cost) })
	n := 1
	cost := 0 // The first job is not counted, so that a costly one keeps no moves out.
	for n < len(jobs) && cost < maxCommitCost {
		cost += jobs[n].cost
		n++
	}
	slices.SortStableFunc(jobs[n:], func(a, b *job) int { return a.now.Compare(b.now) })
	return jobs[:n], jobs[n:]
}

func (c *committer) write(ctx context.Context, jobs []*job) error {
	batch := eventstore.Batch{Events: c.buffer}
	commands := 0
	for _, j := range jobs {
		batch.Add(&j.batch)
		commands += j.decided
	}
	defer c.reuse(batch.Events)
	if batch.Empty() {
		return nil
	}
	began := time.Now()
	head, err := c.store.Commit(ctx, &batch)
	if err != nil {
		return err
	}
	if len(c.large) > 0 {
		head = c.readableHead(ctx)
	}
	c.committed(Commit{
		Head:     head,
		Events:   len(batch.Events),
		Commands: commands,
		Took:     time.Since(began),
	})
	return nil
}

// reuse keeps a commit's list of events as the next one's buffer, unless it has grown unusually large.
func (c *committer) reuse(entries []eventstore.Entry) {
	clear(entries)
	if cap(entries) <= 2*maxCommitCost {
		c.buffer = entries[:0]
	}
}

// commitSlice writes one slice of the first large job, if there is one. It returns that
// job after its last slice, and otherwise none.
func (c *committer) commitSlice(ctx context.Context) ([]*job, error) {
	if len(c.large) == 0 {
		return nil, nil
	}
	j := c.large[0]
	began := time.Now()
	whole, err := c.store.Advance(ctx, j.large)
	if err != nil {
		return nil, err
	}
	if !whole {
		return nil, nil
	}
	c.committed(Commit{
		Head:     c.readableHead(ctx),
		Events:   j.large.Events,
		Commands: j.decided,
		Took:     time.Since(began),
	})
	c.large = slices.Delete(c.large, 0, 1)
	return []*job{j}, nil
}

// readableHead is how far the log can be read without meeting half a large batch.
func (c *committer) readableHead(ctx context.Context) int64 {
	head, _ := c.store.Own().Head(ctx) // It is only a hint, and the next commit gives another.
	return head
}

// halfWritten returns the family whose large batch may be partly in the log, or nil.
func (c *committer) halfWritten() *family {
	if len(c.large) == 0 {
		return nil
	}
	return c.large[0].family
}

// abandon gives up on every waiting job, and returns them.
func (c *committer) abandon() []*job {
	jobs := slices.Concat(c.small, c.large)
	c.small = nil
	c.large = nil
	return jobs
}

// tidy lets the store do its upkeep.
func (c *committer) tidy(ctx context.Context, now time.Time) {
	err := c.store.Tidy(ctx, now)
	if err != nil && !c.tidyFailing {
		c.logger.Warn("cannot tidy the log", "error", err)
	}
	c.tidyFailing = err != nil
}
