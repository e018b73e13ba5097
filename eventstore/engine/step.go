package engine

import (
	"context"
	"time"
)

// stepOutcome is what a step tells the loop.
type stepOutcome struct {
	startedJobs bool
	// more is set if another step has something to do at once.
	more bool
}

// step is one turn of the loop, for Run and for Step. It takes in new calls, gives a job to each
// family that needs one, and commits the jobs that are decided. The caller then calls reply.
func (e *Engine) step(ctx context.Context, now time.Time, calls []*call) stepOutcome {
	now = e.watchdog.stepTime(now)
	e.scheduler.add(calls)
	if e.watchdog.inOutage {
		e.watchdog.tryToEndOutage(ctx)
	}
	if e.watchdog.inOutage {
		e.committer.add(e.decider.collect())
		e.refuseAll()
		return stepOutcome{}
	}

	e.recoverFamilies(now)
	e.scheduler.markDue(now)
	turns := e.scheduler.startTurns(func(t turn) { e.decider.start(ctx, t, now) })
	e.committer.add(e.decider.collect())

	outcome := stepOutcome{startedJobs: turns > 0}
	finished, err := e.commit(ctx)
	if err != nil {
		e.watchdog.beginOutage()
		e.refuseAll()
		return outcome
	}
	// A family that is still ready waits for some job to finish. If none has, another step is no use.
	mayStartJobs := finished > 0 && len(e.scheduler.ready) > 0
	outcome.more = mayStartJobs || !e.committer.idle() || e.scheduler.deadlines.anyDue(now)
	if !outcome.more && e.decider.idle() {
		e.answered = append(e.answered, e.scheduler.takeSyncs()...)
	}
	return outcome
}

// recoverFamilies schedules what the families need after an outage or another interruption.
func (e *Engine) recoverFamilies(now time.Time) {
	// The end of the outage has finished the large batch or dropped it. Only the log can tell which.
	for _, f := range e.watchdog.takeInDoubt() {
		e.scheduler.reload(f)
		e.scheduler.interrupt(f)
		e.residency.release(f)
	}
	if e.watchdog.takeInterruption() {
		e.scheduler.interruptAll(now)
	}
}

// commit writes the small jobs, and then one slice of a large one. It returns how many jobs it has finished.
func (e *Engine) commit(ctx context.Context) (int, error) {
	if err := e.committer.readError(); err != nil {
		e.cfg.Log.Error("cannot read the log", "error", err)
		return 0, err
	}
	finished := 0
	for _, write := range []func(context.Context) ([]*job, error){e.committer.commitSmall, e.committer.commitSlice} {
		jobs, err := write(ctx)
		if err != nil {
			e.cfg.Log.Error("cannot write the log; commands are refused until it can be written", "error", err)
			return 0, err
		}
		for _, j := range jobs {
			e.finishCommitted(j)
		}
		finished += len(jobs)
	}
	return finished, nil
}

// refuseAll answers every call that is not in a running job, during an outage.
func (e *Engine) refuseAll() {
	if f := e.committer.halfWritten(); f != nil {
		e.residency.retain(f)
		e.watchdog.addInDoubt(f)
	}
	for _, j := range e.committer.abandon() {
		e.finishFailed(j)
	}
	e.refuse(e.scheduler.takeSyncs())
	e.refuse(e.scheduler.takeBacklogs())
}

func (e *Engine) refuse(calls []*call) {
	for _, c := range calls {
		c.Result = Result{Err: errNotSaved}
	}
	e.answered = append(e.answered, calls...)
}

// reply lets the senders of the answered calls go on.
func (e *Engine) reply() {
	for _, c := range e.answered {
		c.done.Done()
	}
	e.answered = nil
}
