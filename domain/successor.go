package domain

// Predecessor is a game that may hand over to another stream, as a season does to the next.
type Predecessor interface {
	// Successor is the id of the stream that has taken over, or "".
	Successor() string
	// AuditSuccessor is given each event that the successor opened with, and reports
	// one that does not follow from this stream.
	AuditSuccessor(e Event) error
}
