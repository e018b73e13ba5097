package democracy

import "parlor/domain"

// maxSwitchesPerDay keeps a script from filling the log with free moves.
const maxSwitchesPerDay = 100

// Action is what a spend does.
type Action string

// The actions.
const (
	Boost    Action = "boost"    // raise the spender's team
	Sabotage Action = "sabotage" // lower the other team
	Defect   Action = "switch"   // only in a Move: not a way to spend
)

// Open starts the first season. Send it to a new stream named StreamID(1), and
// every other command to Alias.
type Open struct{ domain.IsCommand }

// MarkSimulated labels all play in this data folder as simulated, for good.
// Only the admin may send it.
type MarkSimulated struct{ domain.IsCommand }

// Enrol puts the sender's account on the smaller team, unless it is on one.
type Enrol struct{ domain.IsCommand }

// Leave takes the sender's account out of the game.
type Leave struct{ domain.IsCommand }

// CastVote is the sender's vote.
type CastVote struct {
	domain.IsCommand
	Shape domain.Shape
	// Day is the day that the vote is meant for. Zero means the open one.
	Day int
}

// Spend turns the sender's points into score.
type Spend struct {
	domain.IsCommand
	Points int
	Action Action
}

// Switch moves the sender to a team.
type Switch struct {
	domain.IsCommand
	Team string
}

// CloseDay closes a day early. Only the admin may send it. It names the day,
// so that a repeat, or the closing hour coming first, does not close the next one too.
type CloseDay struct {
	domain.IsCommand
	Day int
}
