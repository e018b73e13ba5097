// Package domain holds what the games share: the contract that the engine
// drives, viewers, refusals, shapes and the rules for text that people type.
//
// Nothing under domain reads a clock, global randomness or a file. Time and
// chance arrive in an Env, so the same inputs always give the same events.
package domain

import (
	"math/rand/v2"
	"time"

	"github.com/oklog/ulid/v2"
)

// State is the fold of a stream's events.
type State interface {
	// Apply folds in the next event. It cannot refuse.
	Apply(e Event, at time.Time)
	// Audit is given each event before Apply, and reports one that does not
	// follow from those before it.
	Audit(e Event, at time.Time) error
}

// Aggregate is a state that takes commands.
type Aggregate interface {
	State
	// Decide turns a command into events, or refuses it. It changes nothing.
	// No events and no error means that the command was a harmless repeat.
	Decide(cmd Command, env Env) (Decision, error)
	// Deadline is when Expire is next due, or the zero time for never.
	Deadline() time.Time
	// Expire decides what happens at the deadline. Its events must move or
	// clear the deadline.
	Expire(env Env) Decision
	// View is the state as one viewer may see it. The result shares no
	// mutable memory with the game.
	View(v Viewer, now time.Time) View
	// Ending is empty while the stream is open, and says how it ended after
	// that. Only open streams are read at start-up and have deadlines.
	Ending() string
}

// Cloner is a game whose state can be copied, so that a replay need not fold every seek from the start.
type Cloner interface {
	// Clone returns a copy that takes in events by itself, or false if none can be made just now.
	Clone() (Aggregate, bool)
}

// Kind describes one kind of stream to the engine. It has New, or else Parent and NewChild.
type Kind struct {
	Name string
	// Events makes an empty value of every event that the stream can hold.
	Events []func() Event
	// New returns the state before any event.
	New func(id string) Aggregate

	// Parent is the kind of stream that each stream of this kind lives in.
	Parent *ParentKind
	// NewChild returns the state before any event. The parent has taken in at least
	// the events that came before the child's first, and may have taken in later ones.
	NewChild func(parent State, id string) Child
}

// Command asks a game to do something, which it may refuse. Commands are values.
type Command interface{ Command() }

// IsCommand makes the struct that embeds it a Command.
type IsCommand struct{}

// Command implements Command.
func (IsCommand) Command() {}

// Interrupted tells an open game that nobody could play for a while: the
// server restarted, could not write, or its clock jumped. A game answers with
// fresh timers, or with no events. It never refuses.
type Interrupted struct{ IsCommand }

// Decision is what a command or a deadline leads to.
type Decision struct {
	// Events of a child may include its parent's. Each is stored in the stream
	// whose kind lists it, and they keep their order in the log.
	Events []Event
	// Next, if set, opens a stream of the same kind in the same commit.
	Next *Successor
}

// Successor is a stream that takes over from another: a rematch or a new
// season. It has the same parent, and inherits the aliases that its events claim.
type Successor struct {
	ID     string
	Events []Event
}

// Emit is the decision to record these events.
func Emit(events ...Event) Decision { return Decision{Events: events} }

// Env is everything that a decision may depend on beside state and command.
type Env struct {
	Now  time.Time
	Zone *time.Location
	// Rand is unpredictable in a server and seeded in tests.
	Rand *rand.Rand
	// By is who sent the command. It is nobody at a deadline.
	By Viewer
}

// NewID returns a ULID. An id names a thing and is never a secret.
func (env Env) NewID() string {
	return ulid.MustNew(ulid.Timestamp(env.Now), entropy{env.Rand}).String()
}

type entropy struct{ rand *rand.Rand }

func (e entropy) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e.rand.Uint32()) //nolint:gosec // Eight of the random bits are wanted.
	}
	return len(p), nil
}

// View is a game as one viewer sees it, ready to be encoded as JSON.
type View interface {
	// Mark places the view in its stream of frames.
	Mark() Mark
}

// Mark tells the live feed where a public view goes and how urgent it is.
type Mark struct {
	// Topic is what clients subscribe to. A view without one is not broadcast.
	Topic string
	// Version never falls within a topic.
	Version int64
	// Beat changes when players must hear at once, as at a new phase or turn.
	// Views with the same beat may be merged.
	Beat string
}

// RemainingMs is the time left until a deadline, and 0 without one. Views send
// it in place of the deadline because phones' clocks are often wrong.
func RemainingMs(deadline, now time.Time) int64 {
	if deadline.IsZero() {
		return 0
	}
	return max(0, deadline.Sub(now).Milliseconds())
}

// Stamp is a time as state keeps it, the same live and read back from the log.
func Stamp(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }
