package domain

// Hosted is a game that anyone may be able to create, such as a match. The
// engine bounds what it writes, keeps it out of memory while nothing is due,
// and may store a large decision between the events of other streams.
//
// While its deadline is over an hour after its latest event, and has not come,
// it is not told of an outage.
type Hosted interface {
	Game
	// Started reports whether play has begun.
	Started() bool
	// Spares reports whether a command's events are needed to play or end the
	// game, or to keep it safe. No bound counts or refuses those.
	Spares(events []Event) bool
}
