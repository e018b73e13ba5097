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
	// MaxPublicClues bounds the public view, which is broadcast at every move.
	// It leaves out whole rounds, oldest first, but never the last two.
	MaxPublicClues = 100

	// MaxCategories is how many of a deck's categories a host can choose from.
	MaxCategories = 50

	// IdleLimit is how long nothing must happen before players may move the game on.
	IdleLimit = 2 * time.Minute
	// AwayLimit takes its place while the game waits only for players who are away.
	AwayLimit = 10 * time.Second
	// BotDelay is how long a bot seems to think, which is time to read the clue before.
	BotDelay = 3 * time.Second
	// botPatience takes its place while a person watches a reveal, or picks a suspect.
	botPatience = 12 * time.Second
)

// The numbers in the rules.
const (
	finalPlayers   = 3
	maxEmptyRounds = 3
	// Going undiscovered is the harder win.
	normalPoints     = 1
	undercoverPoints = 3
	whitePoints      = 3
	// fewestWithWhite keeps Mr. White and one undercover below half.
	fewestWithWhite = 5
	// fewestForLot leaves someone beside Mr. White who has not been asked for the first clue.
	fewestForLot = 3
)
