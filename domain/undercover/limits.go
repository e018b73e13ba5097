package undercover

import "time"

// The limits of a match.
const (
	MinPlayers = 3
	MaxPlayers = 30
	// MaxUndercovers is the most that stay below half of a full room.
	MaxUndercovers = (MaxPlayers - 1) / 2
	// MaxClueLength is in characters.
	MaxClueLength   = 120
	MinTimerSeconds = 2
	MaxTimerSeconds = 600
	// MaxDeals counts the first deal and the redeals.
	MaxDeals   = 20
	MaxStrikes = 100
	// MaxGames bounds a room, since a rename, a recovery or an erasure visits all its games.
	MaxGames = 500
	// MaxPublicClues bounds the public view, which is broadcast at every move.
	// It leaves out whole rounds, oldest first, but never the last two.
	MaxPublicClues = 100

	// IdleLimit is how long nothing must happen before players may move the game on.
	IdleLimit = 2 * time.Minute
	// BotDelay is how long a bot seems to think.
	BotDelay = 1500 * time.Millisecond
)

// The numbers in the rules.
const (
	finalPlayers   = 3
	maxEmptyRounds = 3
	// Going undiscovered is the harder win.
	normalPoints     = 1
	undercoverPoints = 3
)
