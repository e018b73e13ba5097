package engine

import (
	"context"
	"runtime"
	"time"
)

// jobPatience is how long a step waits for a job before it commits without it.
const jobPatience = 15 * time.Millisecond

// decider runs jobs, and collects them once they are decided. It belongs to the loop.
type decider struct {
	shared   jobShared
	patience time.Duration
	// serial runs each job to its end before the next begins, so that the jobs of a
	// seeded run draw their random numbers in one order.
	serial bool

	// results takes jobs from their goroutines. Pass what comes out to accept.
	results chan *job
	running int
	// awaited are the running jobs that this step has started.
	awaited map[*job]bool
	decided []*job
}

func newDecider(cfg *Config, residency *residency, loader *loader, quotas *quotas) *decider {
	return &decider{
		shared: jobShared{
			cfg:        cfg,
			residency:  residency,
			loader:     loader,
			quotas:     quotas,
			lobbySlots: make(semaphore, max(2, runtime.GOMAXPROCS(0))),
		},
		patience: jobPatience,
		results:  make(chan *job, MaxBatch),
		awaited:  map[*job]bool{},
	}
}

// start begins the job for a turn, in a step with this time.
func (d *decider) start(ctx context.Context, t turn, now time.Time) {
	j := &job{jobShared: &d.shared, turn: t, ctx: ctx, now: now}
	d.running++
	if d.serial {
		j.run()
		d.accept(j)
		return
	}
	d.awaited[j] = true
	go func() {
		j.run()
		d.results <- j
	}()
}

func (d *decider) accept(j *job) {
	d.running--
	delete(d.awaited, j)
	d.decided = append(d.decided, j)
}

// collect waits a while for the jobs that this step has started. It returns all
// that are decided by then, the slow ones of earlier steps too.
func (d *decider) collect() []*job {
	d.awaitStarted()
	for len(d.results) > 0 {
		d.accept(<-d.results)
	}
	decided := d.decided
	d.decided = nil
	return decided
}

func (d *decider) awaitStarted() {
	if len(d.awaited) == 0 {
		return
	}
	timer := time.NewTimer(d.patience)
	defer timer.Stop()
	for len(d.awaited) > 0 {
		select {
		case j := <-d.results:
			d.accept(j)
		case <-timer.C:
			clear(d.awaited)
		}
	}
}

// hasDecided reports whether a job waits to be collected.
func (d *decider) hasDecided() bool { return len(d.decided) > 0 }

func (d *decider) idle() bool { return d.running == 0 && !d.hasDecided() }
