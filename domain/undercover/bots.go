package undercover

import (
	"math/rand/v2"
	"slices"
	"time"

	"parlor/domain"
	"parlor/domain/undercover/words"
)

// botClues are for a word without emoji clues. They fit any, and so give nothing away. They are model-written.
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
	delay := BotDelay
	if g.followsReveal() || g.awaitsSuspect() {
		delay = botPatience
	}
	if timeUp := g.timeUpAt(); !timeUp.IsZero() {
		delay = min(delay, timeUp.Sub(g.timerFrom)*3/4) // A bot never runs out of time.
	}
	return g.timerFrom.Add(delay)
}

// followsReveal reports whether the open turn comes straight after a vote or a guess, which screens are still playing.
func (g *Game) followsReveal() bool {
	before := g.turnAt(g.table.turn - 1)
	return before != nil && before.deal == g.table.deal && before.player == ""
}

// awaitsSuspect reports whether a person who is out has yet to name one in the open ballot.
func (g *Game) awaitsSuspect() bool {
	isYetToName := func(id string) bool { return !g.Seat(id).Bot && g.suspectOf(id, g.table.turn) == "" }
	return g.table.step == voting && slices.ContainsFunc(g.table.votedOut(), isYetToName)
}

func (g *Game) botMoves(random *rand.Rand) []domain.Event {
	t := &g.table
	if t.step == guessing {
		return []domain.Event{g.guessMade(botGuess, "")}
	}
	if t.step == describing {
		// The turn picks a vague clue, so that two bots in a row never say the same.
		const shiftEachMatch = 5 // so that a rematch does not begin with the same clues
		text := botClues[(t.turn+g.Number*shiftEachMatch)%len(botClues)]
		if fitting := g.freshClues(t.speaker); len(fitting) > 0 {
			text = fitting[random.IntN(len(fitting))]
		}
		return []domain.Event{&ClueGiven{Round: t.round, Turn: t.turn, Player: t.speaker, Text: text}}
	}
	var votes []domain.Event
	for _, bot := range g.waitingBots() {
		suspects := oddest(without(t.candidates(), bot), g.fittingClues(bot), g.rounds(true))
		votes = append(votes, &VoteCast{Round: t.round, Turn: t.turn, Player: bot, Target: suspects[random.IntN(len(suspects))]})
	}
	return votes
}

// fittingClues lists the emoji that fit a player's own word. It is all that a bot knows beyond the public view.
func (g *Game) fittingClues(player string) []string {
	return words.EmojiClues(g.words().of(g.table.roles[player]))
}

// freshClues are those of fittingClues that nobody has given in this deal or, once there are none, all of them.
func (g *Game) freshClues(player string) []string {
	fitting := g.fittingClues(player)
	fresh := fitting
	for _, past := range g.turns {
		if past.deal == g.table.deal {
			fresh = without(fresh, past.text)
		}
	}
	if len(fresh) == 0 {
		return fitting
	}
	return fresh
}

// oddest lists the candidates who gave the most clues that do not fit a bot's word.
// A clue that bots cannot read counts for nothing.
func oddest(candidates, fitting []string, rounds []RoundView) []string {
	misfits := map[string]int{}
	for _, round := range rounds {
		for _, clue := range round.Clues {
			if len(fitting) > 0 && words.IsEmojiClue(clue.Text) && !slices.Contains(fitting, clue.Text) {
				misfits[clue.PlayerID]++
			}
		}
	}
	most := 0
	for _, id := range candidates {
		most = max(most, misfits[id])
	}
	return filter(candidates, func(id string) bool { return misfits[id] == most })
}
