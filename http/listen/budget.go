package listen

import "fmt"

const (
	// reservedFiles is the descriptors kept for SQLite, NATS and the runtime.
	reservedFiles = 192
	// maxOverflow is how many connections past the budget may be open at once, only to be
	// sent a refusal.
	maxOverflow = 64
	// maxReservedForRequests is the most connections that are kept from streams, for
	// commands and pages.
	maxReservedForRequests = 1024
	// defaultMaxConnections bounds memory where descriptors are all but unlimited.
	defaultMaxConnections = 100_000 + maxReservedForRequests
	minConnections        = 8
)

// Budget is how many clients a process can hold.
type Budget struct {
	Connections int
	// Streams is how many of the connections may be streams, which never go
	// idle. The rest is room for commands and pages.
	Streams int
}

// NewBudget fits a number of connections, or with 0 as many as possible, into
// the process's limit on open files. Outgoing is how many connections the
// process may open itself.
func NewBudget(connections, outgoing int) (Budget, error) {
	return budgetWithin(descriptorLimit(), connections, outgoing)
}

func budgetWithin(descriptors, connections, outgoing int) (Budget, error) {
	reserved := min(reservedFiles, descriptors/4) + maxOverflow + outgoing
	if connections == 0 {
		connections = max(minConnections, min(descriptors-reserved, defaultMaxConnections))
	}
	if connections < minConnections {
		return Budget{}, fmt.Errorf("--max-connections must be at least %d", minConnections)
	}
	if connections > descriptors-reserved {
		return Budget{}, fmt.Errorf("%d connections do not fit the limit of %d open files: "+
			"raise it to %d (ulimit -n, or LimitNOFILE in systemd)",
			connections, descriptors, connections+reservedFiles+maxOverflow+outgoing)
	}
	return Budget{Connections: connections, Streams: connections - min(connections/4, maxReservedForRequests)}, nil
}
