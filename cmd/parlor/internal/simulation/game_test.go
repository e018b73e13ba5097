package simulation

import (
	"parlor/domain"
	"parlor/domain/match"
)

// matchGames has a line for each game of which the simulation plays matches.
var matchGames = []matchGame{
	ducksGame,
	undercoverGame,
}

// matchGame is one game's part in the simulation.
type matchGame struct {
	kind domain.Kind
	// create draws a match's settings, and returns what makes the command for each attempt.
	create func(*world) func(match.Setup) domain.Command
	// play sends the players' moves for one step.
	play func(*world, *hostedMatch)
	// meddling lists the host's commands, and afterEnd perhaps sends some that
	// follow a finish. Both are used on other games' matches too.
	meddling func(*world, *hostedMatch) []domain.Command
	afterEnd func(*world, *hostedMatch)
	// checkOutage fails if the outage that has just ended cost a player their move.
	checkOutage func(*world, *hostedMatch)
	// standings describes the part of a finished match's result that must never change.
	standings func(match.Game) (string, error)
	// move restates an event as play noted it, if it is a player's move.
	move func(stream string, e domain.Event) (loggedMove, bool)
}

// loggedMove is a move in the terms of facts.note.
type loggedMove struct {
	player string
	value  any
	about  []any
}
