package undercover

import (
	"math/rand/v2"
	"slices"
	"time"

	"parlor/domain"
)

// botClues fit any word, and so give nothing away. They are model-written.
var botClues = []string{
	"I have heard of it.",
	"Some people like it a lot.",
	"You would know it if you saw it.",
	"It comes up now and then.",
	"Opinions on it differ.",
	"I could talk about it for hours.",
	"It has been around for a while.",
	"A child could tell you about it.",
	"It is better on some days than on others.",
	"I thought of it only this morning.",
	"It is hard to draw.",
	"There is more than one kind.",
}

// botGuess is all that a bot can think of.
const botGuess = "No idea."

// BotLine numbers, from 1, all that a bot can say, so that pages can translate it. Any other text is 0.
func BotLine(text string) int {
	lines := append(slices.Clone(botClues), botGuess)
	return slices.Index(lines, text) + 1
}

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
		return []domain.Event{g.guessMade(botGuess, "")}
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
