package match

import "time"

// The limits of a match. Lengths are in characters.
const (
	maxNameLength      = 100
	maxIntroLength     = 2000
	maxLinks           = 50_000
	maxLinksAtOnce     = 10_000
	maxLinkUses        = 100_000
	maxReferenceLength = 200
	maxDenyEntries     = 1000
	maxOwnRenames      = 5
	maxBots            = 20

	// RehearsalBots make a game worth watching that ends within a minute.
	RehearsalBots = 4
	// CodeLength is the length of a join code.
	CodeLength = 6
	// RecoveryCodeLength is the length of the code that moves a seat.
	RecoveryCodeLength = 8
	secretLength       = 24

	// maxLeadTime is how far ahead a match can be scheduled.
	maxLeadTime = 366 * 24 * time.Hour
	// Lifetime is how long a match may run, and a lobby or a room stay idle.
	Lifetime = 24 * time.Hour
	// startGrace is the wait after the join, or the outage, that held up a start.
	startGrace = 10 * time.Second
	// lateTolerance allows for a host whose clock is a little behind.
	lateTolerance = time.Minute
)
