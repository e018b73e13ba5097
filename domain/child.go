package domain

// ParentKind describes a stream that holds what a series of games share, as a room
// does for its matches. It takes no commands: its children decide its events.
type ParentKind struct {
	Name string
	// Events makes an empty value of every event that the stream can hold.
	Events []func() Event
	// New returns the state before any event, given the stream's id.
	New func(id string) State
	// StreamID is the id of the parent whose first child has this id.
	StreamID func(firstChild string) string
}

// Child is a game that lives in a parent stream. The two share one lock, and only
// a parent's latest child can be open.
//
// Apply is given the child's own events, and every event of the parent that lies after
// the child's first, in the order of the log. It must not touch the parent's state, so
// that an earlier child can be read from the log while the latest is being played.
//
// Anyone may be able to create a child. The engine therefore bounds what it writes, and
// keeps it out of memory while nothing is due. While its deadline is over an hour after
// its latest event, and has not come, it is not told of an outage.
type Child interface {
	Aggregate
	// Version rises with every event that may change a view.
	Version() int64
	// Started reports whether play has begun.
	Started() bool
	// Exempt reports whether a command's events are needed to play or end the
	// game, or to keep it safe. No quota counts or refuses those.
	Exempt(events []Event) bool
}

// Prepayer is a Child whose commands can lead to many events at later deadlines, or to much more memory than they store.
type Prepayer interface {
	// Prepaid is how many bytes the quotas charge for a command's events beyond their own.
	Prepaid(events []Event) int64
}

// Reporter is a child whose parent keeps a summary of it, so that the summary needs no child to be read.
type Reporter interface {
	// Report returns the parent's events that the child's own call for, and that are not stored yet.
	// It is asked after each decision, and its events go into the same commit.
	Report() []Event
}
