package domain

// Handover is an event that names the successor of its stream.
type Handover interface {
	Event
	SuccessorID() string
}

// SuccessorAuditor is a game that can check how its successor begins, which
// Audit cannot see from inside one stream.
type SuccessorAuditor interface {
	// AuditSuccessor reports a first event that does not follow from this stream.
	AuditSuccessor(first Event) error
}

// Carrier is a game that passes state on in a later event of its successor.
type Carrier interface {
	// Carries reports whether an event of the successor is that one.
	Carries(e Event) bool
	// AuditCarried reports such an event if it does not follow from this stream.
	AuditCarried(e Event) error
}
