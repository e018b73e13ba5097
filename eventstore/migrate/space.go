package migrate

import (
	"errors"
	"fmt"
	"syscall"

	sqlite3 "modernc.org/sqlite/lib"

	"parlor/eventstore"
)

// ErrNoSpace is a disk that has no room for the new log beside the old.
var ErrNoSpace = errors.New("there is not enough disk space")

// checkSpace wants room for the new log, and half as much again for the plan.
func checkSpace(log, work string) error {
	const mebibyte = 1 << 20
	size := eventstore.SizeOf(log)
	needed := size + size/2 + mebibyte
	free, known := eventstore.FreeSpace(work)
	if known && free < needed {
		return fmt.Errorf("%w: migrating needs %d MiB in %s, and %d MiB are free", ErrNoSpace, (needed+mebibyte-1)/mebibyte, work, free/mebibyte)
	}
	return nil
}

// explainSpace names a disk that has filled up on the way.
func explainSpace(err error) error {
	code := eventstore.ResultCode(err)
	switch {
	case code == sqlite3.SQLITE_FULL, errors.Is(err, syscall.ENOSPC):
		return fmt.Errorf("%w (%w): make room for twice the log's size", ErrNoSpace, err)
	case code == sqlite3.SQLITE_IOERR:
		return fmt.Errorf("the disk is full or failing (%w): make room for twice the log's size", err)
	}
	return err
}
