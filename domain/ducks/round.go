package ducks

import (
	"cmp"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
)

// nextRound opens a round or, if the time slot has no room for one, finishes the match.
func (g *Game) nextRound(by room.Role, now time.Time) domain.Event {
	opened := &RoundOpened{Round: g.round + 1, By: by}
	length, fits := g.pace.fit(g.contenders(now), g.slotLeft(now))
	if !fits {
		return g.finishByDraw("")
	}
	if length < g.pace.RoundSeconds {
		opened.Seconds = length
	}
	return opened
}

// contenders counts the living or, in a lobby, those who would start.
func (g *Game) contenders(now time.Time) int {
	if g.Started() {
		return g.alive
	}
	return g.CountPresent(now)
}

// awaited counts those whom the open round waits for, or who have chosen in it.
func (g *Game) awaited() int { return max(g.alive-g.sittingOut, g.counts.Total()) }

// inRealRound reports whether a round is open that is not for practice.
func (g *Game) inRealRound() bool { return g.phase == PhaseChoosing && !g.practice }

func (g *Game) awaitsCue() bool { return g.pace.CueRounds && g.phase == PhaseResults && !g.practice }

func (g *Game) cue(c Cue, env domain.Env) (domain.Decision, error) {
	by, err := g.Room.AsStage(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	if c.Round < 1 {
		return domain.Decision{}, domain.BadField("round", "api.roundToOpenMissing")
	}
	if err := g.CheckInPlay(); err != nil {
		return domain.Decision{}, err
	}
	if c.Round <= g.round {
		return domain.Decision{}, nil
	}
	switch {
	case !g.pace.CueRounds:
		return domain.Decision{}, domain.Refuse(domain.Conflict, "api.roundsAutomatic")
	case g.Paused:
		return domain.Decision{}, domain.Refuse(domain.Conflict, "refusal.cannotOpenPaused", "Round", c.Round)
	case !g.awaitsCue() || c.Round > g.round+1:
		return domain.Decision{}, domain.Refuse(domain.Conflict, "refusal.cannotOpenYet", "Round", c.Round, "Earlier", c.Round-1)
	}
	return domain.Emit(g.nextRound(by, env.Now)), nil
}

func (g *Game) openPractice(env domain.Env) (domain.Decision, error) {
	by, err := g.Room.AsStage(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	if err := g.CheckInLobby(); err != nil {
		return domain.Decision{}, err
	}
	if g.phase == PhaseChoosing {
		return domain.Decision{}, nil
	}
	present := g.CountPresent(env.Now)
	if present == 0 {
		return domain.Decision{}, domain.Refuse(domain.Conflict, "refusal.practiceNeedsPlayer")
	}
	return domain.Emit(&RoundOpened{Round: g.round + 1, Practice: true, Absent: g.alive - present, By: by}), nil
}

func (g *Game) choose(c Choose, env domain.Env) (domain.Decision, error) {
	seat, err := g.AsPlayer(env.By)
	if err != nil {
		return domain.Decision{}, err
	}
	option, err := parseOption(c.Choice)
	if err != nil {
		return domain.Decision{}, err
	}
	if c.Round < 1 {
		return domain.Decision{}, domain.BadField("round", "api.openRoundMissing")
	}
	p := &g.players[seat.Index]
	if p.choiceIn(c.Round) == option {
		return domain.Decision{}, nil
	}
	if err := g.mayChoose(p, c.Round); err != nil {
		return domain.Decision{}, err
	}
	return domain.Emit(&ChoiceMade{Player: seat.ID, Round: c.Round, Choice: option, Ghost: p.ghost}), nil
}

func (g *Game) mayChoose(p *player, round int) error {
	switch {
	case g.Ending() != "":
		return domain.Refuse(domain.Conflict, "refusal.roundGameOver", "Round", round)
	case g.Paused:
		return domain.Refuse(domain.Conflict, "refusal.roundPaused", "Round", round)
	case g.phase != PhaseChoosing || round != g.round:
		return domain.Refuse(domain.Conflict, "refusal.roundNotOpen", "Round", round)
	case p.move.round() == round && p.changes >= MaxChanges:
		return domain.Refuse(domain.Conflict, "refusal.tooManyChanges", "Most", MaxChanges, "Text", p.move.option())
	}
	return nil
}

// timeUpAt is when the phase's time is up.
func (g *Game) timeUpAt() time.Time {
	switch {
	case g.Paused || g.phase == match.PhaseLobby || g.awaitsCue():
		return time.Time{}
	case g.phase == PhaseChoosing:
		return g.timerFrom.Add(seconds(g.roundPace.RoundSeconds))
	}
	return g.timerFrom.Add(seconds(g.roundPace.ResultSeconds))
}

// decided reports whether at most one player is left, so that the match must end.
func (g *Game) decided() bool { return g.Started() && g.alive <= 1 }

func (g *Game) allChose() bool {
	return g.phase == PhaseChoosing && !g.Paused && !g.roundPace.FullRounds && g.counts.Total() == g.awaited()
}

// Deadline implements domain.Aggregate.
func (g *Game) Deadline() time.Time {
	switch {
	case g.Ending() != "":
		return time.Time{}
	case g.decided() || g.allChose():
		return g.ChangedAt
	}
	return match.Earliest(g.AbandonedAt(), g.StartsAt(), g.botsMoveAt(), g.timeUpAt(), g.drawAt())
}

// Expire implements domain.Aggregate.
func (g *Game) Expire(env domain.Env) domain.Decision {
	if g.drawnWhenIdle(env.Now) {
		finished := g.finishByDraw("")
		finished.Abandoned = true
		return domain.Emit(finished)
	}
	if d, due := g.Abandon(env.Now); due {
		return d
	}
	if dismissed, due := g.DismissBots(env.Now); due {
		return dismissed
	}
	switch {
	case g.decided() && g.alive == 0:
		return domain.Emit(&match.MatchCancelled{Reason: match.NobodyLeft})
	case g.decided():
		return domain.Emit(g.finished())
	case match.Due(g.StartsAt(), env.Now):
		return domain.Emit(&match.MatchStarted{}, g.nextRound("", env.Now))
	case match.Due(g.drawAt(), env.Now) && !g.closesInSlot():
		return domain.Emit(g.finishByDraw(""))
	case match.Due(g.botsMoveAt(), env.Now):
		return g.moveBots(env)
	case g.phase == PhaseChoosing:
		return g.closeRound()
	case g.practice:
		return domain.Emit(&PracticeEnded{})
	}
	return domain.Emit(g.nextRound("", env.Now))
}

func (g *Game) closeRound() domain.Decision {
	closed := g.outcome()
	deserted := closed.TimedOut == g.alive && g.idleRounds+1 >= maxIdleRounds
	goesOn := g.alive-closed.LoserCount() > 1
	if !g.practice && deserted && goesOn {
		return domain.Emit(closed, &match.MatchPaused{})
	}
	return domain.Emit(closed)
}

// outcome judges the open round as it stands.
func (g *Game) outcome() *RoundClosed {
	timedOut := g.awaited() - g.counts.Total()
	counts := g.counts
	counts.Duck += timedOut
	closed := &RoundClosed{Result: Result{
		Round:    g.round,
		Counts:   counts,
		Out:      counts.Out(),
		TimedOut: timedOut,
		Void:     counts.Void(),
		Practice: g.practice,
	}}
	if g.practice {
		return closed
	}
	loses := func(p *player) bool { return closed.IsOut(cmp.Or(p.choiceIn(g.round), Duck)) }
	losers := g.livingWho(loses)
	if g.roundPace.IdleRoundsOut > 0 {
		withIdle := g.livingWho(func(p *player) bool { return loses(p) || g.idledTooLong(p) })
		// The idle rule is waived when it would leave nobody to win.
		if len(withIdle) < g.alive {
			closed.IdleOut = len(withIdle) - len(losers)
			losers = withIdle
		}
	}
	closed.Eliminated, closed.EliminatedSeats = listSeats(losers)
	return closed
}

// idledTooLong reports whether the open round brings a player to the limit of rounds without a choice.
func (g *Game) idledTooLong(p *player) bool {
	return p.choiceIn(g.round) == "" && int(p.idle)+1 >= g.roundPace.IdleRoundsOut
}

// livingWho returns the seats of the living players who pass a test, in order of joining.
func (g *Game) livingWho(test func(*player) bool) []*match.Seat {
	seats := make([]*match.Seat, 0, g.alive)
	for i, seat := range g.Seats {
		if p := &g.players[i]; !p.ghost && test(p) && !seat.Removed {
			seats = append(seats, seat)
		}
	}
	return seats
}
