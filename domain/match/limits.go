package match

import "time"

// The limits of a match. Lengths are in characters.
const (
	MaxNameLength      = 100
	MaxIntroLength     = 2000
	MaxLinks           = 50_000
	MaxLinksAtOnce     = 10_000
	MaxLinkUses        = 100_000
	MaxReferenceLength = 200
	MaxDenyEntries     = 1000
	MaxBots            = 20

	// CodeLength is the length of a join code.
	CodeLength = 6
	// RecoveryCodeLength is the length of the code that moves a seat.
	RecoveryCodeLength = 8
	secretLength       = 24

	// MaxLeadTime is how far ahead a match can be scheduled.
	MaxLeadTime = 366 * 24 * time.Hour
	// Lifetime is how long a match may run, and a lobby or a room stay idle.
	Lifetime = 24 * time.Hour
	// StartGrace is the wait after the join, or the outage, that held up a start.
	StartGrace = 10 * time.Second
	// lateTolerance allows for a host whose clock is a little behind.
	lateTolerance = time.Minute
)
