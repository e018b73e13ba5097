package analyst

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"parlor/domain"
	"parlor/eventstore"
	"parlor/projections/stats"
)

// A read-only connection can still attach and write other files, so these
// options are only the last line of defence. Without _dqs=0, SQLite would read a
// misspelt "column" as a text.
const guardedOptions = "mode=ro&_dqs=0&_pragma=busy_timeout(1000)" +
	"&_pragma=query_only(1)&_pragma=temp_store(MEMORY)&_pragma=trusted_schema(0)"

// plainConnector opens a file with a driver of its own, which has our aggregates and
// none of the functions, modules and hooks that other code registers.
type plainConnector struct{ path string }

func (p plainConnector) Connect(context.Context) (driver.Conn, error) {
	return p.Driver().Open(eventstore.DSN(p.path, guardedOptions))
}

func (plainConnector) Driver() driver.Driver {
	d := &sqlite.Driver{}
	registerAggregates(d)
	return d
}

var sqliteLimits = map[int]int{
	sqlite3.SQLITE_LIMIT_LENGTH:              MaxValueBytes,
	sqlite3.SQLITE_LIMIT_COLUMN:              MaxColumns,
	sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH: MaxPatternBytes,
	sqlite3.SQLITE_LIMIT_ATTACHED:            0,
	sqlite3.SQLITE_LIMIT_WORKER_THREADS:      0,
	// A parameter such as $a(') can hold a quote, which would mislead oneStatement.
	sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER: 0,
}

// allowedFunctions are those that compute a value and do nothing else.
var allowedFunctions = strings.Fields(`
	abs char coalesce concat concat_ws format glob hex if ifnull iif instr length like likelihood likely lower
	ltrim max min nullif octet_length printf quote random randomblob replace round rtrim sign soundex
	sqlite_version substr substring trim typeof unhex unicode unistr unlikely upper zeroblob
	avg count group_concat string_agg sum total corr median percentile stddev
	cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number
	current_date current_time current_timestamp date datetime julianday strftime time timediff unixepoch
	acos acosh asin asinh atan atan2 atanh ceil ceiling cos cosh degrees exp floor ln log log10 log2 mod pi
	pow power radians sin sinh sqrt tan tanh trunc
	-> ->> json json_array json_array_length json_extract json_group_array json_group_object json_insert
	json_object json_patch json_quote json_remove json_replace json_set json_type json_valid`)

var errNotARead = domain.BadField("sql", "api.sqlNotRead")

// guard limits a connection to reading the schema's tables, for one query.
type guard struct {
	conn     *sql.Conn
	position int64
	// tables names those that may be read.
	tables []string
	// hidden names the tables and indexes outside the schema, by root page.
	hidden map[int64]string
	// denied is why the authorizer first said no.
	denied error
}

// newGuard begins a transaction on conn and restricts it for good.
func newGuard(ctx context.Context, conn *sql.Conn, tables []string) (*guard, error) {
	if _, err := conn.ExecContext(ctx, "BEGIN"); err != nil {
		return nil, err
	}
	checkpoint, err := stats.ReadCheckpoint(ctx, conn)
	if err != nil {
		return nil, err
	}
	g := &guard{conn: conn, tables: tables, position: checkpoint.Position}
	if err := g.findHidden(ctx); err != nil {
		return nil, err
	}
	for id, limit := range sqliteLimits {
		if _, err := sqlite.Limit(conn, id, limit); err != nil {
			return nil, err
		}
	}
	return g, conn.Raw(func(driverConn any) error {
		return driverConn.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(g.authorize)
	})
}

func (g *guard) findHidden(ctx context.Context) error {
	g.hidden = map[int64]string{1: "sqlite_schema"}
	rows, err := g.conn.QueryContext(ctx, "SELECT rootpage, tbl_name FROM sqlite_schema")
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var page int64
		var table string
		if err := rows.Scan(&page, &table); err != nil {
			return err
		}
		if !slices.Contains(g.tables, table) {
			g.hidden[page] = table
		}
	}
	return rows.Err()
}

// authorize is asked about each thing that a statement would do, as it is compiled.
func (g *guard) authorize(action sqlite.AuthorizerActionCode, table, name, _, _ string) sqlite.AuthorizerReturnCode {
	denied := errNotARead
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRecursive:
		return sqlite.AuthorizerOK
	case sqlite.AuthRead:
		// Without a column's name, as for count(*), the table may be a CTE.
		// checkPlan tells them apart.
		if slices.Contains(g.tables, table) || name == "" {
			return sqlite.AuthorizerOK
		}
		denied = g.errTableDenied(table)
	case sqlite.AuthFunction:
		if slices.Contains(allowedFunctions, strings.ToLower(name)) {
			return sqlite.AuthorizerOK
		}
		denied = domain.BadField("sql", "api.sqlFunctionDenied", "Text", name)
	default:
	}
	if g.denied == nil {
		g.denied = denied
	}
	return sqlite.AuthorizerDeny
}

func (g *guard) errTableDenied(table string) error {
	return domain.BadField("sql", "api.sqlTableDenied", "Text", table, "Choices", strings.Join(g.tables, ", "))
}

// check compiles a statement without running it.
func (g *guard) check(ctx context.Context, statement string) error {
	var columns []sqlite.ColumnInfo
	err := g.conn.Raw(func(driverConn any) (err error) {
		columns, err = driverConn.(interface {
			ColumnInfo(query string) ([]sqlite.ColumnInfo, error)
		}).ColumnInfo(statement)
		return err
	})
	switch {
	case err != nil:
		return err
	case len(columns) == 0: // Such as VACUUM, which compiles without asking the authorizer.
		return errNotARead
	case strings.HasPrefix(strings.ToUpper(statement), "EXPLAIN"): // It runs nothing.
		return nil
	}
	return g.checkPlan(ctx, statement)
}

// checkPlan looks at what the compiled statement opens. The authorizer is not
// told of columns that are read only by USING or NATURAL JOIN.
func (g *guard) checkPlan(ctx context.Context, statement string) error {
	steps, err := g.conn.QueryContext(ctx, "EXPLAIN "+statement)
	if err != nil {
		return err
	}
	defer steps.Close()
	for steps.Next() {
		var opcode string
		var page int64
		var unused sql.RawBytes
		if err := steps.Scan(&unused, &opcode, &unused, &page, &unused, &unused, &unused, &unused); err != nil {
			return fmt.Errorf("reading a query's plan: %w", err)
		}
		if opcode == "VOpen" {
			return g.errTableDenied("a virtual table")
		}
		if table, ok := g.hidden[page]; ok && (opcode == "OpenRead" || opcode == "ReopenIdx") {
			return g.errTableDenied(table)
		}
	}
	return steps.Err()
}
