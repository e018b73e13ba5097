package match

import "time"

// The limits of a match. Lengths are in characters.
const (
	maxNameLength  = 100
	maxIntroLength = 2000
	// maxRemovedSeats bounds a match in which players keep going and others keep coming.
	maxRemovedSeats = 10_000
	// maxMoveEvents is more events than any move leads to.
	maxMoveEvents = 32

	// botMoveBytes is a generous guess at what a bot's moves in one match add to the log.
	botMoveBytes = 3 << 10

	// RehearsalBots make a game worth watching, unless its rules ask for a crowd.
	RehearsalBots = 4

	// maxLeadTime is how far ahead a match can be scheduled.
	maxLeadTime = 366 * 24 * time.Hour
	// Lifetime is how long a match, a bare lobby or a room may stay idle.
	Lifetime = 24 * time.Hour
	// LongLifetime is how long a lobby may stay idle when its host has something to lose.
	LongLifetime = 365 * 24 * time.Hour
	// startGrace is the wait after the join, or the outage, that held up a start.
	startGrace = 10 * time.Second
	// lateTolerance allows for a host whose clock is a little behind.
	lateTolerance = time.Minute
)
