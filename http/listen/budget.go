package listen

import "fmt"

const (
	// fileRoom is the descriptors kept for SQLite, NATS and the runtime.
	fileRoom = 192
	// refusalRoom is how many connections past the budget can be told so at once.
	refusalRoom = 64
	// commandRoom is the most connections that streams leave for requests.
	commandRoom = 1024
	// mostByDefault bounds memory where descriptors are all but unlimited.
	mostByDefault = 100_000 + commandRoom
	fewest        = 8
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
	reserved := min(fileRoom, descriptors/4) + refusalRoom + outgoing
	if connections == 0 {
		connections = max(fewest, min(descriptors-reserved, mostByDefault))
	}
	if connections < fewest {
		return Budget{}, fmt.Errorf("--max-connections must be at least %d", fewest)
	}
	if connections > descriptors-reserved {
		return Budget{}, fmt.Errorf("%d connections do not fit the limit of %d open files: raise it to %d (ulimit -n, or LimitNOFILE in systemd)",
			connections, descriptors, connections+fileRoom+refusalRoom+outgoing)
	}
	return Budget{Connections: connections, Streams: connections - min(connections/4, commandRoom)}, nil
}
