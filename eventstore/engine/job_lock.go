package engine

import (
	"errors"
	"time"

	"parlor/eventstore"
)

// lockedFamily is a family that a job has locked: its own, or a plain stream's successor.
type lockedFamily struct {
	*family
	changed bool
	erased  bool // by an event of its parent
	// deadlineAfter is its deadline if the job is committed.
	deadlineAfter time.Time
	// summaryBefore is put back if it is not.
	summaryBefore eventstore.Summary
}

// lock keeps readers out of a family until the job is finished, and loads it if need be.
func (j *job) lock(f *family) error {
	locked := j.findLocked(f)
	if locked == nil {
		j.residency.retain(f)
		f.mu.Lock()
		f.lockedByJob.Store(true)
		locked = &lockedFamily{family: f, summaryBefore: f.summary}
		j.locked = append(j.locked, locked)
	}
	if f.quarantined {
		return errQuarantined
	}
	reload := j.reload && f == j.family
	if f.loaded.Load() && !reload {
		return nil
	}
	f.unload()
	err := j.loader.load(j.ctx, f)
	locked.summaryBefore = f.summary
	if err == nil && reload && f.progress() != f.beforeJob {
		err = f.catchPanic(j.cfg.Log, func() error { return j.republish(locked) })
	}
	if err != nil {
		return j.loadFailed(f, err)
	}
	return nil
}

func (j *job) findLocked(f *family) *lockedFamily {
	for _, locked := range j.locked {
		if locked.family == f {
			return locked
		}
	}
	return nil
}

// unloadUnchangedSuccessors follows a panic, which may have left half a decision in one of them.
func (j *job) unloadUnchangedSuccessors() {
	for _, f := range j.locked {
		if f.family != j.family && !f.changed {
			f.unload()
		}
	}
}

// loadFailed returns the refusal for the calls of a family that could not be loaded.
func (j *job) loadFailed(f *family, err error) error {
	switch {
	case errors.Is(err, errQuarantined):
		return err
	case errors.Is(err, eventstore.ErrDamaged), errors.Is(err, eventstore.ErrNewer):
		// This will not pass. As an outage it would restart every other game's timer at each step, for ever.
		j.cfg.Log.Error("a game cannot be read and is on hold until the next start", "stream", f.id, "error", err)
		f.quarantine()
		return errQuarantined
	default:
		return j.cannotRead(err)
	}
}

// republish has the job publish a large batch that reached the log after its own job had
// failed. Nobody has been told of those events.
func (j *job) republish(f *lockedFamily) error {
	f.changed = true
	f.erased = f.progress().parent != f.beforeJob.parent // Any of the parent's events may have erased.
	f.latest.published = 0
	previous := f.beforeJob.latestID
	if previous == "" || previous == f.latest.info.ID {
		return nil
	}
	// The batch opened a new child. Whoever watches the previous one must hear of that too.
	info, err := j.cfg.Store.Stream(j.ctx, previous)
	if err != nil {
		return err
	}
	s, err := j.loader.newEarlier(f.parent, info)
	if err != nil {
		return err
	}
	if err := j.loader.foldEarlier(j.ctx, j.cfg.Store.Reader, s, f.parent.version); err != nil {
		return err
	}
	f.addEarlier(s.stream, j.cfg.Now())
	return nil
}
