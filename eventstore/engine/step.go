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

// step is one pass of the loop, for Run and for Step. It takes in new calls, gives a job to each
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
	if finished > 0 {
		e.residency.resizeCache(e.quotas.cacheSize())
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
		c.done()
	}
	e.answered = nil
}

// finishCommitted publishes what a job has changed, unlocks its families and answers its calls.
func (e *Engine) finishCommitted(j *job) {
	e.answered = append(e.answered, j.calls[:j.decided]...)
	if e.clock.isSystem && j.timerIsLate(e.Now()) {
		// The commit was so slow that players would lose part of the timer that it sets.
		e.scheduler.interrupt(j.family)
	}
	for _, f := range j.locked {
		open := e.scheduler.isOpen(f.family)
		if f.changed {
			open = f.isOpen()
			e.publish(f, j.now)
		}
		e.unlock(j, f, open, f.deadlineAfter)
	}
	e.quotas.release(j.reserved, true)
	e.scheduler.endTurn(j.turn, j.calls[j.decided:])
}

// finishFailed forgets what a job has changed, unlocks its families and refuses its calls.
func (e *Engine) finishFailed(j *job) {
	// A game's own refusal is replaced too: it may rest on state that was never stored.
	e.refuse(j.calls[:j.decided])
	if j.reload {
		e.scheduler.reload(j.family) // What its reload found has not been published.
	}
	for _, f := range j.locked {
		f.summary = f.summaryBefore
		if f.changed && !f.quarantined {
			f.unload()
		}
		e.unlock(j, f, e.scheduler.isOpen(f.family), f.schedule.deadline)
	}
	e.quotas.release(j.reserved, false)
	e.scheduler.endTurn(j.turn, j.calls[j.decided:])
}

// publish tells Config.Publish and Config.Erased what a commit has done to a family.
func (e *Engine) publish(f *lockedFamily, now time.Time) {
	if f.quarantined {
		return
	}
	// After a panic here the commands still succeed, since they are committed.
	_ = f.catchPanic(e.cfg.Log, func() error {
		for _, s := range f.earlier {
			e.publishIfChanged(s, now)
		}
		e.publishIfChanged(f.latest, now)
		if f.erased {
			e.cfg.Erased(f.parent.state)
		}
		return nil
	})
	e.residency.trimEarlier(f.family)
}

func (e *Engine) publishIfChanged(s *stream, now time.Time) {
	version := s.viewVersion()
	if version != s.published {
		s.published = version
		e.cfg.Publish(s.game, now)
	}
}

// unlock registers a family as a job leaves it, and lets readers in again.
func (e *Engine) unlock(j *job, f *lockedFamily, open bool, deadline time.Time) {
	if open {
		e.registerOpen(f.family, deadline, j.reserved)
	} else {
		e.registerEnded(f.family)
	}
	f.lockedByJob.Store(false)
	f.mu.Unlock()
	e.residency.release(f.family)
}

// registerOpen tells the parts that a family is open. The caller has locked and retained it.
func (e *Engine) registerOpen(f *family, deadline time.Time, reserved reservation) {
	if f.quarantined {
		deadline = time.Time{} // It would never expire, and the loop would spin.
	}
	e.scheduler.setOpen(f, deadline)
	pinned := e.quotas.setOpen(f.id, f.summary, reserved)
	e.residency.classify(f, true, pinned)
}

// registerEnded is registerOpen for a family that has ended, or never began.
func (e *Engine) registerEnded(f *family) {
	e.scheduler.setEnded(f)
	e.quotas.setEnded(f.id, f.summary)
	e.residency.classify(f, false, false)
}
