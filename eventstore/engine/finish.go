package engine

import (
	"time"
)

// finishCommitted publishes what a job has changed, unlocks its families and answers its calls.
func (e *Engine) finishCommitted(j *job) {
	e.answered = append(e.answered, j.calls[:j.decided]...)
	if e.clock.isSystem && j.timerIsLate(e.Now()) {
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
		e.scheduler.reload(j.family)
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
	isSuccessor := f.family != j.family
	if isSuccessor && j.family.quarantined && !f.changed {
		f.unload() // The panic may have left half a decision in it.
	}
	if open {
		e.registerOpen(f.family, deadline)
	} else {
		e.registerEnded(f.family)
	}
	f.lockedByJob.Store(false)
	f.mu.Unlock()
	e.residency.release(f.family)
}

// registerOpen tells the parts that a family is open. The caller has locked and retained it.
func (e *Engine) registerOpen(f *family, deadline time.Time) {
	if f.quarantined {
		deadline = time.Time{} // It would never expire, and the loop would spin.
	}
	e.scheduler.setOpen(f, deadline)
	e.quotas.setOpen(f.id, f.summary)
	e.residency.classify(f, true)
}

// registerEnded is registerOpen for a family that has ended, or never began.
func (e *Engine) registerEnded(f *family) {
	e.scheduler.setEnded(f)
	e.quotas.setEnded(f.id)
	e.residency.classify(f, false)
}
