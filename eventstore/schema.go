package eventstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
)

// applicationID marks a SQLite file as a Parlor log: "PRLR".
const applicationID = 0x50524c52

// format is the user_version of a log with this schema.
const format = 3

const schema = `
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
CREATE INDEX events_uncounted ON events (stream, version) WHERE ` + isUncounted + `;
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
	number         INTEGER PRIMARY KEY, -- a parent's children are numbered in the order of their first events
	id             TEXT    NOT NULL UNIQUE,
	kind           TEXT    NOT NULL,
	opened_at      INTEGER NOT NULL,
	ending         TEXT    NOT NULL, -- empty while the stream is open, and for a parent
	ended_at       INTEGER NOT NULL,
	base           INTEGER NOT NULL, -- the version from which live state is folded
	is_parent      INTEGER NOT NULL,
	parent         TEXT    NOT NULL, -- empty unless the stream is a child
	parent_version INTEGER NOT NULL  -- how many of the parent's events lie before the child's first
);
CREATE INDEX streams_open ON streams (number) WHERE ending = '' AND NOT is_parent;
CREATE INDEX streams_by_parent ON streams (parent);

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

CREATE TABLE summaries (
	stream       TEXT PRIMARY KEY, -- a parent
	size         INTEGER NOT NULL,
	trusted      INTEGER NOT NULL,
	parked_until INTEGER NOT NULL -- 0 unless the family is parked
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
`

// Format is the format of the logs that this build writes.
func Format() int { return format }

// ErrOlder is a log that must be migrated before it can be read.
var ErrOlder = errors.New("was written by an older Parlor")

// ErrNewer is a log that only a later release can read.
var ErrNewer = errors.New("was written by a newer Parlor")

// ErrDamaged is a log that cannot be trusted.
var ErrDamaged = errors.New("is damaged")

// readFormat returns a log's format. To notice damage at the same cost for any size,
// it also reads the first or last entry of the tables that every format has.
func readFormat(ctx context.Context, db *sql.DB) (int, error) {
	var id, found int
	err := db.QueryRowContext(ctx, "SELECT application_id, user_version FROM pragma_application_id, pragma_user_version").Scan(&id, &found)
	switch {
	case err != nil:
		return 0, explain(err)
	case id != applicationID:
		return 0, errors.New("is not a Parlor log")
	case found > format:
		return 0, fmt.Errorf("%w (format %d; this one reads up to %d): upgrade Parlor", ErrNewer, found, format)
	}
	for _, query := range []string{"min(position) FROM events", "max(position) FROM events", "max(stream) FROM events",
		"max(position) FROM vault", "max(number) FROM streams", "max(alias) FROM aliases", "max(key) FROM receipts"} {
		var value sql.NullString
		if err := db.QueryRowContext(ctx, "SELECT "+query).Scan(&value); err != nil {
			return 0, damaged(err)
		}
	}
	return found, nil
}
