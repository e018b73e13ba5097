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

// Eraser is an event whose commit wipes earlier texts from the vault.
type Eraser interface {
	Event
	Erases() Erasure
}

// Erasure says which texts to wipe.
type Erasure struct {
	// Subjects are wiped from the event's stream, its parent and all their children.
	Subjects []string
	// Streams are wiped whole.
	Streams []string
	// Fields has, by subject, the names of the fields that are wiped while the others stay.
	// No later event may have those fields.
	Fields map[string][]string
}

// Wipe is the erasure of these subjects.
func Wipe(subjects ...string) Erasure { return Erasure{Subjects: subjects} }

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

// Digest is an event that ends a stream, and may restate all that some runs of its events
// still mean. A game that is read only for its final state gets a Skipped for each such run.
type Digest interface {
	Event
	// Covers lists the runs in order.
	Covers() []Run
}

// Run is Count events in a row of one stream, from the version First.
type Run struct {
	First int64 `json:"first"`
	Count int64 `json:"count"`
}

// Skipped stands in for a Run, at the time of its last event. It is never stored.
type Skipped struct{ Count int64 }

// EventType implements Event.
func (*Skipped) EventType() string { return "Skipped" }
