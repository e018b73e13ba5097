package ducks

import (
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// Decider is what gave a match its winner.
type Decider string

// The deciders.
const (
	ByPlay    Decider = "play"
	ByRemoval Decider = "removal" // of the last rival
	ByDraw    Decider = "draw"
)

// Enum lists the values, for the API's description.
func (Decider) Enum() []string {
	return []string{string(ByPlay), string(ByRemoval), string(ByDraw)}
}

func (g *Game) decidedBy() Decider {
	switch {
	case g.finish.Draw:
		return ByDraw
	case g.survivors[len(g.survivors)-1] > 1:
		return ByRemoval
	}
	return ByPlay
}

func (g *Game) finishByDraw(by room.Role) *MatchFinished {
	finished := g.finished()
	finished.Draw = true
	finished.By = by
	return finished
}

// drawnWhenIdle reports whether the draw must end a match that was left, so that its prizes find winners.
func (g *Game) drawnWhenIdle(now time.Time) bool {
	return g.Started() && len(g.prizes) > 0 && !g.decided() && match.Due(g.AbandonedAt(), now)
}

func (g *Game) finishNow(env domain.Env) (domain.Decision, error) {
	by, err := g.Room.AsStage(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	if g.finish.Draw {
		return domain.Decision{}, nil
	}
	if err := g.CheckInPlay(); err != nil {
		return domain.Decision{}, err
	}
	if g.decided() {
		return domain.Decision{}, nil
	}
	return domain.Emit(g.finishByDraw(by)), nil
}

// playedAt is how much of a time slot is used up at a moment after the latest event.
func (g *Game) playedAt(now time.Time) time.Duration {
	if !g.Started() || g.Paused || g.Ending() != "" {
		return g.played
	}
	return g.played + max(0, now.Sub(g.ChangedAt))
}

func (g *Game) slotLeft(now time.Time) time.Duration {
	return max(0, seconds(g.pace.FinishWithinSeconds)-g.playedAt(now))
}

// drawAt is when the time slot ends the match, whatever is going on, or the zero time.
// That cuts a round short only if a pause or an outage gave it a fresh timer, or the slot was changed.
func (g *Game) drawAt() time.Time {
	if g.pace.FinishWithinSeconds == 0 || !g.Started() || g.Paused {
		return time.Time{}
	}
	end := g.ChangedAt.Add(seconds(g.pace.FinishWithinSeconds) - g.played)
	if g.awaitsCue() {
		// The wait ends with the last chance of another round, but not before the result has had its time.
		shown := g.timerFrom.Add(seconds(g.roundPace.ResultSeconds))
		lastChance := end.Add(-g.pace.leastRoom())
		if shown.Before(lastChance) {
			return lastChance
		}
		return match.Earliest(shown, end)
	}
	return end
}

// closesInSlot reports whether the open round has a right to its result, even if the slot has since run out.
func (g *Game) closesInSlot() bool {
	return g.phase == PhaseChoosing && (g.allChose() || !g.timeUpAt().After(g.drawAt()))
}

// outOfTime reports whether the time slot allows no more play.
func (g *Game) outOfTime(now time.Time) bool {
	if match.Due(g.drawAt(), now) {
		return true
	}
	_, fits := g.pace.fit(g.alive, g.slotLeft(now))
	return !fits && !g.inRealRound()
}
