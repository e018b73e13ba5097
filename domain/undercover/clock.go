package undercover

import (
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
)

// Deadline implements domain.Aggregate.
func (g *Game) Deadline() time.Time {
	return match.Earliest(g.AbandonedAt(), g.StartsAt(), g.timeUpAt(), g.botsMoveAt())
}

// Expire implements domain.Aggregate.
func (g *Game) Expire(env domain.Env) domain.Decision {
	if cancelled, due := g.Abandon(env.Now); due {
		return cancelled
	}
	if dismissed, due := g.DismissBots(env.Now); due {
		return dismissed
	}
	var events []domain.Event
	timeUp := match.Due(g.timeUpAt(), env.Now)
	switch {
	case match.Due(g.StartsAt(), env.Now):
		dealt, err := g.begin(theServer, env)
		if err != nil {
			// The deck has no pair to deal. Expire cannot return an error, so it cancels.
			return domain.Emit(&match.MatchCancelled{Reason: match.Abandoned})
		}
		events = dealt
	case match.Due(g.botsMoveAt(), env.Now):
		events = g.botMoves(env.Rand)
	case timeUp && g.table.step != voting:
		events = append(events, g.table.skip(theServer))
	case timeUp:
		events = append(events, g.table.closeBallot(theServer))
	}
	return domain.Emit(g.table.withConsequences(events...)...)
}

func (g *Game) interrupt(now time.Time) domain.Decision {
	if g.Paused && !match.Due(g.AbandonedAt(), now) {
		// No timer runs in a pause, but the idle clock does.
		return domain.Emit(&match.TimersRestarted{})
	}
	return g.Interrupt(g.Started(), now)
}

// timeUpAt is when the open turn or ballot runs out, or the zero time.
func (g *Game) timeUpAt() time.Time {
	seconds := g.settings.TurnSeconds
	if g.table.step == voting {
		seconds = g.settings.VoteSeconds
	}
	waitsForMove := slices.Contains([]step{describing, voting, guessing}, g.table.step)
	if seconds == 0 || g.Paused || g.settings.OnePhone || !waitsForMove {
		return time.Time{}
	}
	return g.timerFrom.Add(time.Duration(seconds) * time.Second)
}

// idleAt is when players may move the game on without the host. A lobby that
// is waiting for its starting time is not idle.
func (g *Game) idleAt() time.Time {
	if g.waitsOnlyForTheAway() {
		return g.idleFrom.Add(AwayLimit)
	}
	idle := g.idleFrom.Add(IdleLimit)
	if starts := g.StartsAt(); starts.After(idle) {
		return starts
	}
	return idle
}
