package eventstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// applicationID marks a SQLite file as a Parlor log: "PRLR".
const applicationID = 0x50524c52

// migrations[n] turns format n into format n+1. A released entry never changes.
var migrations = []string{`
CREATE TABLE events (
	position INTEGER PRIMARY KEY,
	id       TEXT    NOT NULL, -- a ULID
	stream   TEXT    NOT NULL,
	version  INTEGER NOT NULL,
	type     TEXT    NOT NULL,
	schema   INTEGER NOT NULL,
	at       INTEGER NOT NULL, -- Unix milliseconds
	data     TEXT    NOT NULL, -- JSON
	UNIQUE (stream, version)
);
CREATE TRIGGER events_never_change BEFORE UPDATE ON events
	BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;
CREATE TRIGGER events_never_go BEFORE DELETE ON events
	BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END;

CREATE TABLE vault (
	position INTEGER PRIMARY KEY, -- of the event
	stream   TEXT NOT NULL,
	subject  TEXT NOT NULL,
	texts    BLOB NOT NULL        -- a JSON object, or zero bytes once erased
);
CREATE INDEX vault_by_subject ON vault (stream, subject);

CREATE TABLE streams (
	number    INTEGER PRIMARY KEY,
	id        TEXT    NOT NULL UNIQUE,
	kind      TEXT    NOT NULL,
	opened_at INTEGER NOT NULL,
	ending    TEXT    NOT NULL, -- empty while the stream is open
	ended_at  INTEGER NOT NULL,
	base      INTEGER NOT NULL  -- the version from which live state is folded
);
CREATE INDEX streams_open ON streams (number) WHERE ending = '';

CREATE TABLE aliases (
	alias  TEXT PRIMARY KEY,
	stream TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE receipts (
	key        BLOB    NOT NULL UNIQUE,
	expires_at INTEGER NOT NULL,
	sealed     BLOB    NOT NULL
);
CREATE INDEX receipts_by_expiry ON receipts (expires_at);

CREATE TABLE probe (filler BLOB);
`, `
CREATE TABLE summaries (
	stream       TEXT PRIMARY KEY,
	size         INTEGER NOT NULL,
	inherited    INTEGER NOT NULL,
	trusted      INTEGER NOT NULL,
	parked_until INTEGER NOT NULL -- 0 unless the stream is parked
) WITHOUT ROWID;

CREATE TABLE staged (
	number  INTEGER PRIMARY KEY,
	-- A page of zeros pushes the slice into overflow pages. SQLite never moves
	-- those, and wipes them with the row, so no copy of a text stays behind.
	padding BLOB NOT NULL,
	slice   BLOB NOT NULL
);

-- While this has rows, what is staged is binding.
CREATE TABLE unfinished (
	stream   TEXT PRIMARY KEY,
	version  INTEGER NOT NULL, -- the first that readers pass over
	position INTEGER NOT NULL  -- no event of the batch lies before it
) WITHOUT ROWID;
`}

// Format is the format of the logs that this build writes.
func Format() int { return len(migrations) }

// ErrNewer is a log that only a later release can read.
var ErrNewer = errors.New("was written by a newer Parlor")

// ErrDamaged is a log that cannot be trusted.
var ErrDamaged = errors.New("is damaged")

// readFormat returns a log's format. To notice damage at the same cost for any size,
// it also reads the first or last entry of the tables that every format has.
func readFormat(ctx context.Context, db *sql.DB) (int, error) {
	var id, format int
	err := db.QueryRowContext(ctx, "SELECT application_id, user_version FROM pragma_application_id, pragma_user_version").Scan(&id, &format)
	switch {
	case err != nil:
		return 0, explain(err)
	case id != applicationID:
		return 0, errors.New("is not a Parlor log")
	case format > Format():
		return 0, fmt.Errorf("%w (format %d; this one reads up to %d): upgrade Parlor", ErrNewer, format, Format())
	}
	for _, query := range []string{"min(position) FROM events", "max(position) FROM events", "max(stream) FROM events",
		"max(position) FROM vault", "max(number) FROM streams", "max(alias) FROM aliases", "max(key) FROM receipts"} {
		var value sql.NullString
		if err := db.QueryRowContext(ctx, "SELECT "+query).Scan(&value); err != nil {
			return 0, damaged(err)
		}
	}
	return format, nil
}

// migrate brings a log up to date. Each step commits with its format number,
// so a crash leaves a log of one format or the next.
func migrate(ctx context.Context, db *sql.DB, from int) error {
	for format := from; format < Format(); format++ {
		setFormat := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;", applicationID, format+1)
		err := transact(ctx, db, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, migrations[format]+setFormat)
			return err
		})
		if err != nil {
			return fmt.Errorf("migrating to format %d: %w", format+1, err)
		}
	}
	return nil
}

func transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := work(tx); err != nil {
		_ = tx.Rollback() // SQLite has often rolled back by itself, and err is the cause.
		return err
	}
	return tx.Commit()
}
