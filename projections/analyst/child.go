package analyst

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"parlor/domain"
	"parlor/eventstore"
	"parlor/projections/stats"
)

// SQLite can neither limit one connection's memory nor stop inside a function
// call, and a few lines of SQL can ask for gigabytes. So each query runs in a
// process of its own, which can be measured and killed. This file is that
// process; askChild is the server's side.

const (
	// childVariable is set in the environment of a query's process.
	childVariable = "PARLOR_QUERY_PROCESS"
	// readyByte is written to stdout when the process has started. It then
	// reads one request from stdin and writes one reply, both as gob.
	readyByte = 0
	// exitTooMuchMemory is the exit code of a process that passed MaxMemoryBytes.
	exitTooMuchMemory = 77
	// memoryCheckInterval is how often the process measures itself.
	memoryCheckInterval = 5 * time.Millisecond
)

type request struct {
	Path      string
	Statement string
	// Tables names those that the statement may read.
	Tables []string
}

// reply holds rows, a Refusal or a Failure.
type reply struct {
	Columns []string
	// Rows hold the cells of Values, which gob cannot reach inside them.
	Rows      [][]any
	Truncated bool
	Position  int64
	// Refusal is the analyst's mistake, and Failure is any other error.
	Refusal *domain.Refusal
	Failure string
	// Damaged says that the Failure is one that a rebuild would cure.
	Damaged bool
}

// The child starts here, so that no program or test needs a line in its main.
func init() {
	if os.Getenv(childVariable) == "" {
		return
	}
	if err := runChild(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func runChild() error {
	// Ctrl-C and systemd signal this process too, but the server lets requests in flight finish.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	checkMemory, err := watchMemory()
	if err != nil {
		return err
	}
	if _, err := os.Stdout.Write([]byte{readyByte}); err != nil {
		return err
	}
	var req request
	if err := gob.NewDecoder(os.Stdin).Decode(&req); err != nil {
		return err
	}
	go func() {
		// The server holds stdin open, so its end means that the server has died.
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(1)
	}()
	answer, err := execute(context.Background(), req)
	checkMemory()
	if err != nil {
		answer = errorReply(err)
	}
	return gob.NewEncoder(os.Stdout).Encode(answer)
}

func errorReply(err error) reply {
	if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
		return reply{Refusal: refusal}
	}
	code := eventstore.ResultCode(err)
	damaged := code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || errors.Is(err, stats.ErrOutdated)
	return reply{Failure: err.Error(), Damaged: damaged}
}

// watchMemory ends the process once it has grown by MaxMemoryBytes. The
// function that it returns makes one more check at once.
func watchMemory() (check func(), err error) {
	start, err := memoryUsed()
	if err != nil {
		return nil, err
	}
	check = func() {
		if used, err := memoryUsed(); err == nil && used > start+MaxMemoryBytes {
			os.Exit(exitTooMuchMemory)
		}
	}
	go func() {
		for range time.Tick(memoryCheckInterval) {
			check()
		}
	}()
	// The hard limit holds between checks. It is higher, because it also counts
	// memory that is never touched, and Go crashes where it meets it.
	return check, setHardMemoryLimit(2 * MaxMemoryBytes)
}
