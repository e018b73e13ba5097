package ducks

import (
	"iter"
	"time"

	"parlor/domain"
	"parlor/domain/match"
)

// Crowd is how many bots a rehearsal has, unless its host asks for another number.
const Crowd = 100

// Bots choose in waves, so that a round of bots alone can be watched, and a ghost has time to pick.
const (
	botWaves   = 3
	botWaveGap = 1200 * time.Millisecond
)

// waitingBots yields the living bots that have not chosen in the open round, each with the time
// at which it does. However few they are, one is in the last wave.
func (g *Game) waitingBots() iter.Seq2[*match.Seat, time.Time] {
	return func(yield func(*match.Seat, time.Time) bool) {
		if g.phase != PhaseChoosing || g.Paused {
			return
		}
		gap := min(botWaveGap, seconds(g.roundPace.RoundSeconds)/(botWaves+1))
		living := 0
		for _, bot := range g.bots {
			if !g.living(bot) {
				continue
			}
			wave := botWaves - living%botWaves
			living++
			chosen := g.players[bot.Index].choiceIn(g.round) != ""
			if !chosen && !yield(bot, g.timerFrom.Add(time.Duration(wave)*gap)) {
				return
			}
		}
	}
}

func (g *Game) botsMoveAt() time.Time {
	var first time.Time
	for _, at := range g.waitingBots() {
		first = match.Earliest(first, at)
	}
	return first
}

func (g *Game) moveBots(env domain.Env) domain.Decision {
	botOdds := [...]Option{Rock, Rock, Paper, Paper, Scissors, Scissors, Duck}
	var d domain.Decision
	for bot, at := range g.waitingBots() {
		if match.Due(at, env.Now) {
			choice := botOdds[env.Rand.IntN(len(botOdds))]
			d.Events = append(d.Events, &ChoiceMade{Player: bot.ID, Round: g.round, Choice: choice})
		}
	}
	return d
}
