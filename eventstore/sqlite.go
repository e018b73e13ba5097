package eventstore

import (
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// DSN names a SQLite file, whatever characters its path has. The driver
// ignores options such as mode=ro unless the name is a file: URI.
func DSN(path, options string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	uri := url.URL{Scheme: "file", Path: path, RawQuery: options}
	return uri.String()
}

const (
	readOptions = "mode=ro&_pragma=busy_timeout(5000)"
	// recursive_triggers stops REPLACE from slipping past the append-only triggers, and
	// secure_delete keeps erased bytes out of free space. wal_autocheckpoint is high
	// because every busy stream dirties its own page of the index, which each checkpoint
	// copies. The shapes benchmark of parlor-bench measures that.
	writeOptions = "_txlock=immediate&_pragma=busy_timeout(2000)&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)" +
		"&_pragma=fullfsync(1)&_pragma=recursive_triggers(1)&_pragma=secure_delete(1)&_pragma=cache_size(-8192)" +
		"&_pragma=temp_store(MEMORY)&_pragma=wal_autocheckpoint(4000)&_pragma=journal_size_limit(67108864)"
)

func damaged(cause error) error {
	return fmt.Errorf("%w (%w): restore it from a backup", ErrDamaged, cause)
}

// ResultCode is SQLite's primary result code, or 0 for any other error.
func ResultCode(err error) int {
	const primary = 0xff // The other bits are the details of an extended code.
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause.Code() & primary
	}
	return 0
}

// lacksAccess reports whether SQLite could not open or make a file.
func lacksAccess(err error) bool {
	code := ResultCode(err)
	return code == sqlite3.SQLITE_CANTOPEN || code == sqlite3.SQLITE_READONLY
}

// explain turns SQLite's errors that an operator can act on into plain words.
func explain(err error) error {
	switch ResultCode(err) {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return damaged(err)
	case sqlite3.SQLITE_FULL:
		return fmt.Errorf("the disk is full: %w", err)
	case sqlite3.SQLITE_IOERR:
		return fmt.Errorf("the disk is full or failing: %w", err)
	}
	return err
}
