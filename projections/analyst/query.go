package analyst

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"parlor/domain"
)

// Result is the answer to a query.
type Result struct {
	Columns []string  `json:"columns"`
	Rows    [][]Value `json:"rows"`
	// Truncated says that there were more rows than MaxRows or MaxResultBytes allow.
	Truncated bool `json:"truncated"`
	Progress
}

var (
	errTooSlow = domain.BadField("sql", "ran for over %g seconds and was stopped; narrow it, or download the statistics and run it there",
		MaxQueryTime.Seconds())
	errTooHungry = domain.BadField("sql", "needs over %d MiB of memory and was stopped; narrow it, or download the statistics and run it there",
		MaxMemoryBytes>>20)
)

// Query runs one statement that reads the tables in stats.Tables.
func (d *Desk) Query(ctx context.Context, text string) (Result, error) {
	statement, err := oneStatement(text)
	if err != nil {
		return Result{}, err
	}
	d.Progress(ctx)
	if err := d.queries.enter(ctx); err != nil {
		return Result{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, MaxQueryTime, errTooSlow)
	defer cancel()
	// SQLite does not stop inside a call such as instr(). The analyst need not
	// wait for that, but the query keeps its turn until it has really ended.
	var result Result
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() {
			if fault := recover(); fault != nil {
				err = fmt.Errorf("a query panicked: %v", fault)
			}
			d.queries.leave()
			done <- err
		}()
		result, err = d.query(ctx, statement)
	}()
	select {
	case err := <-done:
		return result, err
	case <-ctx.Done():
		return Result{}, context.Cause(ctx)
	}
}

// query opens a connection of its own, because a kept one would go on reading
// a file that a rebuild has replaced.
func (d *Desk) query(ctx context.Context, statement string) (Result, error) {
	db := sql.OpenDB(private{d.stats.Path()})
	defer db.Close()
	// The meter alone stops the query. Given a context, database/sql would use
	// and close the connection from another goroutine.
	steady := context.WithoutCancel(ctx)
	conn, err := db.Conn(steady)
	if err != nil {
		return Result{}, d.unreadable(ctx, err)
	}
	defer conn.Close()
	g, err := newGuard(steady, conn)
	if err != nil {
		return Result{}, d.unreadable(ctx, err)
	}
	defer g.meter.release()
	defer g.meter.stopWhenDone(ctx)()

	result := Result{Rows: [][]Value{}}
	if err = g.check(steady, statement); err == nil {
		err = result.read(steady, conn, statement)
	}
	// These come first: the driver reads a value that it had no memory for as empty.
	switch {
	case ctx.Err() != nil:
		return Result{}, context.Cause(ctx)
	case g.meter.exceeded:
		return Result{}, errTooHungry
	case g.denied != nil:
		return Result{}, g.denied
	case err != nil:
		return Result{}, d.explain(ctx, err)
	}
	result.Progress = d.progressAt(g.position)
	return result, nil
}

func (r *Result) read(ctx context.Context, conn *sql.Conn, statement string) error {
	rows, err := conn.QueryContext(ctx, statement)
	if err != nil {
		return err
	}
	defer rows.Close()
	if r.Columns, err = rows.Columns(); err != nil {
		return err
	}
	for size := 0; rows.Next(); {
		row, err := scanRow(rows, len(r.Columns))
		if err != nil {
			return err
		}
		for _, value := range row {
			size += value.size()
		}
		if r.Truncated = len(r.Rows) == MaxRows || size > MaxResultBytes; r.Truncated {
			return nil
		}
		r.Rows = append(r.Rows, row)
	}
	return rows.Err()
}

// decoration is what the driver puts around SQLite's message.
var decoration = regexp.MustCompile(`^SQL logic error: | \(\d+\)$`)

// explain tells the analyst's mistakes from the file's faults.
func (d *Desk) explain(ctx context.Context, err error) error {
	if domain.CodeOf(err) != "" {
		return err
	}
	cause, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return err
	}
	message := decoration.ReplaceAllString(cause.Error(), "")
	const primaryCode = 0xff
	switch cause.Code() & primaryCode {
	case sqlite3.SQLITE_TOOBIG:
		message += fmt.Sprintf(": the most is %d bytes", MaxValueBytes)
	case sqlite3.SQLITE_ERROR, sqlite3.SQLITE_MISMATCH, sqlite3.SQLITE_RANGE:
		if message == "too many SQL variables" || strings.HasPrefix(message, "variable number must be") {
			return domain.BadField("sql", "has a parameter such as ? or :name; write its value in its place")
		}
	default:
		return d.unreadable(ctx, err)
	}
	return &domain.Refusal{Code: domain.Invalid, Field: "sql", Message: message}
}
