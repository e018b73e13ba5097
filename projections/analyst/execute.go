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
	"parlor/eventstore"
)

// execute runs a request under a guard, in the query's process.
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
	size := 0
	for rows.Next() {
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
	switch eventstore.ResultCode(err) {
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
