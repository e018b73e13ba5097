package engine

import (
	"errors"
	"time"

	"parlor/domain"
)

const (
	// lateLimit is the most of a timer that may have run before players can see it.
	// A game whose timer lost more gets a fresh one, as after an interruption.
	lateLimit = time.Second
	// maxExpiries stops a game whose deadlines never end. A sound one may have
	// many after a long outage, such as one for each day.
	maxExpiries = 100_000
)

// startClock sets the job's time to that of its family's latest event.
func (j *job) startClock() {
	j.at = j.family.lastAt
	if j.at.After(j.now) {
		j.at = j.now // The clock was set back.
	}
	j.deadline = j.family.nextDeadline()
}

// advanceTo moves the job's time on, though never back or past the step's, and expires what is due by then.
func (j *job) advanceTo(to time.Time) {
	if to.After(j.now) {
		to = j.now
	}
	if to.After(j.at) {
		j.at = to
	}
	if isDue(j.deadline, j.at) {
		j.expireDue()
	}
}

// expireDue asks the game for its deadline again, and expires every one that has come, in order.
func (j *job) expireDue() {
	f := j.family
	before := j.deadline
	j.deadline = f.nextDeadline()
	for isDue(j.deadline, j.at) {
		decision := f.latest.game.Expire(j.env(domain.Viewer{}))
		j.expiries++
		if len(decision.Events) == 0 || j.expiries > maxExpiries {
			panic("its deadline does not move")
		}
		if !j.recordUnasked(decision) {
			return
		}
		j.deadline = f.nextDeadline()
	}
	if j.deadline.IsZero() || j.deadline.Equal(before) {
		return
	}
	j.timerSetAt = j.at
	if j.timerIsLate(j.now) {
		j.restartTimers()
	}
}

// timerIsLate reports whether the job has set a timer that players would first see too late.
func (j *job) timerIsLate(seenAt time.Time) bool {
	return !j.timerSetAt.IsZero() && seenAt.Sub(j.timerSetAt) > lateLimit
}

// restartTimers gives the game fresh timers from the step's time.
func (j *job) restartTimers() {
	f := j.family
	if !f.isOpen() {
		return
	}
	before := j.at
	j.at = j.now
	j.timerSetAt = time.Time{}
	decision, err := f.latest.game.Decide(domain.Interrupted{}, j.env(domain.Viewer{}))
	recorded := false
	if err == nil && len(decision.Events) > 0 {
		recorded = j.recordUnasked(decision)
	}
	if !recorded {
		j.at = before // No event has the later time, so the calls that follow still count as of their arrival.
	}
	j.deadline = f.nextDeadline()
}

// recordUnasked records a decision that no command asked for, and that nothing may
// refuse. It fails only in an outage, after which the family gets another job.
func (j *job) recordUnasked(d domain.Decision) bool {
	err := j.record(j.family.latest, d, nil)
	if err != nil && !errors.Is(err, errNotSaved) {
		panic(err)
	}
	return err == nil
}
