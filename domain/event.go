package domain

// Event is something that happened. Events are pointers to structs, named in
// the past tense and stored as JSON, and are never changed once decided.
type Event interface {
	// EventType is the stored name, such as "ChoiceMade".
	EventType() string
}

// Blank is the entry in Kind.Events for the event type E.
func Blank[E any, P interface {
	*E
	Event
}]() Event {
	return P(new(E))
}

// Vaulted is an event with texts that must be erasable. Those fields are
// tagged `json:"-"`, live in the vault, and read as empty once erased.
type Vaulted interface {
	Event
	// Vault names whom the texts belong to, and points at each field. When
	// reading, it is called after the event's JSON has been decoded.
	Vault() (subject string, fields map[string]*string)
}

// Eraser is an event whose commit wipes earlier texts of its stream.
type Eraser interface {
	Event
	// Erases lists the subjects to wipe, or says to wipe the whole stream.
	Erases() (subjects []string, all bool)
}

// Aliased is an event that gives its stream further names, such as a join
// code. Only a successor may take over a name that is in use.
type Aliased interface {
	Event
	Aliases() []string
}

// Restatement is an event that holds all of its stream's state, so that live
// state can be folded from there on and a long stream loads quickly. Games
// count their own version, so the event must hold that too.
type Restatement interface {
	Event
	Restates()
}

// Evolved is an event whose stored form has changed. All others have schema 1.
type Evolved interface {
	Event
	// Schema is the number that new events are stored with.
	Schema() int
	// Upgrade rewrites JSON of an older schema as the next newer one.
	Upgrade(from int, data []byte) ([]byte, error)
}
