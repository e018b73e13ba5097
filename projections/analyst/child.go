package analyst

import (
	"context"
	"database/sql"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"parlor/domain"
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
	if refusal, ok := errors.AsType[*domain.Refusal](err); ok {
		answer = reply{Refusal: refusal}
	} else if err != nil {
		code := sqliteCode(err)
		damaged := code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || errors.Is(err, stats.ErrOutdated)
		answer = reply{Failure: err.Error(), Damaged: damaged}
	}
	return gob.NewEncoder(os.Stdout).Encode(answer)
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

func execute(ctx context.Context, req request) (reply, error) {
	db := sql.OpenDB(plainConnector{req.Path})
	defer db.Close()
	conn, err := db.Conn(ctx)
	if err != nil {
		return reply{}, err
	}
	defer conn.Close()
	g, err := newGuard(ctx, conn, req.Tables)
	if err != nil {
		return reply{}, err
	}
	answer := reply{Position: g.position}
	err = g.check(ctx, req.Statement)
	if err == nil {
		err = answer.read(ctx, conn, req.Statement)
	}
	if g.denied != nil {
		return reply{}, g.denied
	}
	return answer, asRefusal(err)
}

func (r *reply) read(ctx context.Context, conn *sql.Conn, statement string) error {
	rows, err := conn.QueryContext(ctx, statement)
	if err != nil {
		return err
	}
	defer rows.Close()
	r.Columns, err = rows.Columns()
	if err != nil {
		return err
	}
	for size := 0; rows.Next(); {
		row, err := scanRow(rows, len(r.Columns))
		if err != nil {
			return err
		}
		cells := make([]any, len(row))
		for i, value := range row {
			cells[i] = value.cell
			size += value.size()
		}
		r.Truncated = len(r.Rows) == MaxRows || size > MaxResultBytes
		if r.Truncated {
			return nil
		}
		r.Rows = append(r.Rows, cells)
	}
	return rows.Err()
}

// driverWrapping is what the driver puts around SQLite's message.
var driverWrapping = regexp.MustCompile(`^SQL logic error: | \(\d+\)$`)

// asRefusal turns an error that the query caused into a refusal, and returns any other as it is.
func asRefusal(err error) error {
	cause, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	message := driverWrapping.ReplaceAllString(cause.Error(), "")
	switch sqliteCode(err) {
	case sqlite3.SQLITE_NOMEM:
		return errTooMuchMemory
	case sqlite3.SQLITE_TOOBIG:
		message += fmt.Sprintf(": the most is %d bytes", MaxValueBytes)
	case sqlite3.SQLITE_ERROR, sqlite3.SQLITE_MISMATCH, sqlite3.SQLITE_RANGE:
		if message == "too many SQL variables" || strings.HasPrefix(message, "variable number must be") {
			return domain.BadField("sql", "api.sqlParameter")
		}
	default:
		return err
	}
	return &domain.Refusal{Code: domain.Invalid, Field: "sql", Message: message}
}

// sqliteCode is SQLite's primary result code, or 0 for any other error.
func sqliteCode(err error) int {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause.Code() & 0xff
	}
	return 0
}
