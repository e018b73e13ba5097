// Package eventstore keeps the event log and its erasable vault in one SQLite
// file. It knows no game.
package eventstore

import (
	"bufio"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrLocked is a data folder that another process is writing to.
var ErrLocked = errors.New("is in use by another Parlor process")

// Store is the one writer of a log. Its Reader is safe for concurrent use;
// the methods that write belong to one goroutine.
type Store struct {
	*Reader
	lock io.Closer
	// writer connects at the first write, so that a log that start-up refuses is left
	// exactly as it was.
	writer     *sql.DB
	own        *Reader
	statements map[string]*sql.Stmt
	head       int64 // the position of the last event
	// walHasErased is set while erased texts may linger in the write-ahead log.
	walHasErased bool
	purgedAt     time.Time // when expired receipts and owners were last dropped
	ownerKey     []byte
	// entropy is for events' ids. It reads ahead, as a call of crypto/rand for each adds up.
	entropy io.Reader
	// replicator is nil outside a cluster.
	replicator Replicator
}

func newStore(lock io.Closer) *Store {
	return &Store{
		lock:       lock,
		statements: map[string]*sql.Stmt{},
		entropy:    bufio.NewReader(rand.Reader),
		// The last process may have stopped between an erasure and emptying the write-ahead log.
		walHasErased: true,
	}
}

// Lock keeps other Parlor processes from writing to a data folder until the result is closed.
func Lock(dir string) (io.Closer, error) {
	lock := flock.New(filepath.Join(dir, "lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	}
	if !locked {
		return nil, fmt.Errorf("%s %w", dir, ErrLocked)
	}
	return lock, nil
}

// Open opens the log in a data folder for writing. It makes the folder and the
// log if they are missing. A log of an older format is ErrOlder.
func Open(dir string) (*Store, error) { return openWith(dir, (*Store).connectAlone) }

func openWith(dir string, connect func(*Store, context.Context, string) error) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("making the data folder: %w", err)
	}
	if err := refuseUnfinished(dir); err != nil {
		return nil, err
	}
	lock, err := Lock(dir)
	if err != nil {
		return nil, err
	}
	s := newStore(lock)
	if err := connect(s, context.Background(), dir); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// connectAlone connects, and settles what a crash has left.
func (s *Store) connectAlone(ctx context.Context, dir string) error {
	if err := s.connect(ctx, dir); err != nil {
		return err
	}
	if err := s.leaveCluster(ctx); err != nil {
		return err
	}
	return s.wrapError(s.Settle(ctx))
}

// connect opens the store's three pools of connections.
func (s *Store) connect(ctx context.Context, dir string) error {
	path := filepath.Join(dir, FileName)
	if errors.Is(checkPresent(path), os.ErrNotExist) {
		if err := Create(ctx, path); err != nil {
			return fmt.Errorf("making %s: %w", path, err)
		}
	}
	var err error
	s.Reader, err = OpenFile(path)
	if err != nil {
		return err
	}
	if s.frozen {
		return fmt.Errorf("%s is read-only, and a server must write to it", dir)
	}
	s.writer, err = sql.Open("sqlite", DSN(path, writeOptions))
	if err != nil {
		return err
	}
	s.writer.SetMaxOpenConns(1)
	own, err := sql.Open("sqlite", DSN(path, readOptions))
	if err != nil {
		return err
	}
	own.SetMaxOpenConns(2)
	s.own = &Reader{db: own, path: s.path}
	return s.loadOwnerKey(ctx)
}

// Own has connections of its own, so it never waits for other readers. It is
// for the short lookups that a commit waits for, and must not be closed.
func (s *Store) Own() *Reader { return s.own }

// Close releases the log and the folder.
func (s *Store) Close() error { return errors.Join(s.disconnect(), s.lock.Close()) }

func (s *Store) disconnect() error {
	var errs []error
	if s.Reader != nil {
		errs = append(errs, s.Reader.Close())
	}
	if s.own != nil {
		errs = append(errs, s.own.Close())
	}
	// The writer goes last: only it can checkpoint the write-ahead log.
	if s.writer != nil {
		errs = append(errs, s.writer.Close())
	}
	return errors.Join(errs...)
}

// Probe reports whether a modest commit would succeed. It stores nothing new,
// and settles a large batch that was cut short.
func (s *Store) Probe(ctx context.Context) error {
	if err := s.ProbeDisk(ctx); err != nil {
		return err
	}
	return s.Settle(ctx)
}

// ProbeDisk is Probe that settles nothing.
func (s *Store) ProbeDisk(ctx context.Context) error {
	// A checkpoint lets the write-ahead log be reused, which needs no new disk space.
	_, _ = s.writer.ExecContext(ctx, "PRAGMA wal_checkpoint(PASSIVE)")
	_, err := s.writer.ExecContext(ctx, "INSERT INTO probe VALUES (randomblob(65536)); DELETE FROM probe")
	return explain(err)
}

// purgeReceipts drops only some, since the receipts of a million joins would hold up every commit
// for seconds. Its order makes each node of a cluster drop the same ones.
const purgeReceipts = `DELETE FROM receipts WHERE key IN (
	SELECT key FROM receipts WHERE expires_at <= ? ORDER BY expires_at, key LIMIT 2000)`

// purge is due again at once while expired receipts are left.
func (s *Store) purge(ctx context.Context, now time.Time) error {
	s.purgedAt = now
	w := s.begin(ctx)
	w.exec(purgeReceipts, now.UnixMilli())
	w.exec(purgeOwners, now.UnixMilli())
	if err := w.commit(); err != nil {
		return err
	}
	more, err := lookUp[bool](ctx, s.Own(), "SELECT EXISTS (SELECT 1 FROM receipts WHERE expires_at <= ?)", now.UnixMilli())
	if more {
		s.purgedAt = time.Time{}
	}
	return err
}

// Tidy drops expired receipts and owners, and empties the write-ahead log if readers kept an
// erasure from doing so. Call it every second or so.
func (s *Store) Tidy(ctx context.Context, now time.Time) error {
	if now.Sub(s.purgedAt).Abs() > time.Minute {
		if err := s.purge(ctx, now); err != nil {
			return err
		}
	}
	return s.Scrub(ctx)
}

// Scrub empties the write-ahead log, whose old pages still hold erased texts.
// It waits only briefly for readers, because every command waits for it.
func (s *Store) Scrub(ctx context.Context) error {
	if !s.walHasErased {
		return nil
	}
	if _, err := s.writer.ExecContext(ctx, "PRAGMA busy_timeout = 50"); err != nil {
		return explain(err)
	}
	var busy, pages, moved int
	err := s.writer.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved)
	s.walHasErased = err != nil || busy != 0
	_, restoreErr := s.writer.ExecContext(ctx, "PRAGMA busy_timeout = 2000")
	return explain(errors.Join(err, restoreErr))
}
