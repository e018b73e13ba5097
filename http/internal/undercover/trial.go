package undercover

import (
	"parlor/domain/undercover"
	"parlor/domain/undercover/words"
	"parlor/http/internal/lobby"
)

// trialBots make a table of five, which lasts two rounds at most if no vote is tied.
const trialBots = 4

// trial deals from the deck that has every language. It has no timer, so that a newcomer can read.
func trial() lobby.Request {
	return &request{choiceFields: choiceFields{Settings: undercover.Settings{Deck: words.World}}}
}
