package undercover

import (
	"math/rand/v2"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/match"
	"parlor/domain/room"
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
	var events []domain.Event
	switch timeUp := match.Due(g.timeUpAt(), env.Now); {
	case match.Due(g.StartsAt(), env.Now):
		var err error
		if events, err = g.begin(Actor{}, env.Rand); err != nil {
			// The deck has no pair to deal. Expire cannot return an error, so it cancels.
			events = []domain.Event{&match.MatchCancelled{Reason: match.Abandoned}}
		}
	case match.Due(g.botsMoveAt(), env.Now):
		events = g.botMoves(env.Rand)
	case timeUp && g.table.step != voting:
		events = append(events, g.table.skip(Actor{}))
	case timeUp:
		events = append(events, g.table.count(Actor{}))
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
	if seconds == 0 || g.Paused || g.settings.OnePhone || !slices.Contains([]step{describing, voting, guessing}, g.table.step) {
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

// mayIntervene lets the host do what keeps a game moving, and players too once it has stalled.
func (g *Game) mayIntervene(actor Actor, now time.Time) error {
	if actor.By != room.ByPlayer {
		return nil
	}
	if err := g.checkAlive(actor.ByPlayer); err != nil && g.Started() {
		return err
	}
	switch {
	case !now.Before(g.idleAt()):
		return nil
	case g.waitsOnlyForTheAway():
		return domain.Refuse(domain.Forbidden, "refusal.hostOnlyUntilAway")
	}
	return domain.Refuse(domain.Forbidden, "refusal.hostOnlyUntilIdle")
}

// botClues fit any word, and so give nothing away. They are model-written.
var botClues = []string{
	"I have heard of it.", "Some people like it a lot.", "You would know it if you saw it.",
	"It comes up now and then.", "Opinions on it differ.", "I could talk about it for hours.",
	"It has been around for a while.", "A child could tell you about it.", "It is better on some days than on others.",
	"I thought of it only this morning.", "It is hard to draw.", "There is more than one kind.",
}

// BotLine numbers, from 1, all that a bot can say, so that pages can translate it. Any other text is 0.
func BotLine(text string) int { return slices.Index(append(slices.Clip(botClues), botGuess), text) + 1 }

// waitingBots lists the bots that play is waiting for.
func (g *Game) waitingBots() []string {
	return filter(g.table.awaited(), func(id string) bool { return g.Seat(id).Bot })
}

func (g *Game) botsMoveAt() time.Time {
	if g.Paused || len(g.waitingBots()) == 0 {
		return time.Time{}
	}
	return g.timerFrom.Add(BotDelay)
}

func (g *Game) botMoves(random *rand.Rand) []domain.Event {
	t := &g.table
	if t.step == guessing {
		return []domain.Event{g.guessMade(botGuess)}
	}
	if t.step == describing {
		// The turn picks the clue, so that two bots in a row never say the same.
		text := botClues[(t.turn+g.Number*5)%len(botClues)]
		return []domain.Event{&ClueGiven{Round: t.round, Turn: t.turn, Player: t.speaker, Text: text}}
	}
	var votes []domain.Event
	for _, bot := range g.waitingBots() {
		others := without(t.candidates(), bot)
		votes = append(votes, &VoteCast{Round: t.round, Turn: t.turn, Player: bot, Target: others[random.IntN(len(others))]})
	}
	return votes
}
