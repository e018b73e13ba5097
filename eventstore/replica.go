package eventstore

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
)

// Only the log of a cluster's node has this table. A backup leaves it out, and serving the log alone drops it.
const (
	createReplica = "CREATE TABLE replica (history TEXT NOT NULL, number INTEGER NOT NULL, key BLOB NOT NULL)"
	dropReplica   = "DROP TABLE IF EXISTS replica;"
	putMark       = "UPDATE replica SET number = ?, key = ?"
)

// Mark is how far a log has come in a cluster's history. It is stored with each transaction.
type Mark struct {
	// History names the cluster. It is empty in a log that belongs to none.
	History string
	// Number counts the cluster's transactions.
	Number int64
	// Key decrypts the next transaction.
	Key []byte
}

// Replicator carries a store's transactions to the other logs of a cluster.
type Replicator interface {
	// Replicate is given each transaction just before it commits, and returns the log's mark
	// after it. On an error the transaction is rolled back, though other logs may yet take it.
	Replicate(change []byte) (Mark, error)
	// Finished is told how each transaction has ended, whether or not it came as far as Replicate.
	Finished(err error)
}

// OpenReplica is Open for a log that may be a cluster's. It leaves a large batch that was cut short
// for the server that next writes to settle.
func OpenReplica(dir string) (*Store, error) { return openWith(dir, (*Store).connect) }

// SetReplicator sends all later transactions through r. Call Settle before the first.
func (s *Store) SetReplicator(r Replicator) { s.replicator = r }

// Apply commits a change that a Replicator was given, and the mark that it returned.
func (s *Store) Apply(ctx context.Context, change []byte, mark Mark) error {
	w := s.beginLocal(ctx)
	w.replay(change)
	w.run(putMark, mark.Number, mark.Key)
	return w.commit()
}

// Found makes this log the start of a cluster's history.
func (s *Store) Found(ctx context.Context, mark Mark) error {
	w := s.beginLocal(ctx)
	w.run(dropReplica)
	w.run(createReplica)
	w.run("INSERT INTO replica VALUES (?, ?, ?)", mark.History, mark.Number, mark.Key)
	return w.commit()
}

// leaveCluster keeps a log that is served alone from passing for a replica afterwards.
func (s *Store) leaveCluster(ctx context.Context) error {
	found, err := s.own.hasTable(ctx, "replica")
	if err != nil || !found {
		return err
	}
	w := s.beginLocal(ctx)
	w.run(dropReplica)
	return w.commit()
}

// Mark returns the mark of the last transaction.
func (r *Reader) Mark(ctx context.Context) (Mark, error) {
	found, err := r.hasTable(ctx, "replica")
	if err != nil || !found {
		return Mark{}, err
	}
	scan := func(rows *sql.Rows) (Mark, error) {
		var m Mark
		err := rows.Scan(&m.History, &m.Number, &m.Key)
		return m, err
	}
	return first(rowsOf(ctx, r, scan, "SELECT history, number, key FROM replica"))
}

// Tip is a log's last event. Ids are random, so a log that has this event has all before it too.
type Tip struct {
	Position int64
	ID       string
}

// Tip is zero for an empty log.
func (r *Reader) Tip(ctx context.Context) (Tip, error) {
	last, err := first(r.records(ctx, selectRecords+"ORDER BY e.position DESC LIMIT 1"))
	if err != nil && !errors.Is(err, ErrNotFound) {
		return Tip{}, err
	}
	return Tip{Position: last.Position, ID: last.ID}, nil
}

// Extends reports whether this log has every event of the log with that tip.
func (r *Reader) Extends(ctx context.Context, tip Tip) (bool, error) {
	if tip.Position == 0 {
		return true, nil
	}
	return lookUp[bool](ctx, r, "SELECT EXISTS (SELECT 1 FROM events WHERE position = ? AND id = ?)", tip.Position, tip.ID)
}

// Clone writes all of the log in dir, as of one commit, to an empty file. Unlike Backup it leaves nothing out.
func Clone(ctx context.Context, dir, path string) error {
	source, err := OpenReader(dir)
	if err != nil {
		return err
	}
	defer source.Close()
	return source.vacuumInto(ctx, path)
}

// Replace closes the store, and opens a clone in place of its log. The folder stays locked
// throughout. Call PrepareToReplace first.
func (s *Store) Replace(ctx context.Context, clone string) (*Store, error) {
	if err := s.disconnect(); err != nil {
		return nil, err
	}
	dir, err := filepath.Abs(filepath.Dir(s.path))
	if err != nil {
		return nil, err
	}
	// SQLite would apply the old log's write-ahead log to the new one.
	if err := errors.Join(os.RemoveAll(s.path+"-wal"), os.RemoveAll(s.path+"-shm"), SyncFolder(dir)); err != nil {
		return nil, err
	}
	if err := errors.Join(os.Rename(clone, s.path), SyncFolder(dir)); err != nil {
		return nil, err
	}
	next := newStore(s.lock)
	if err := next.connect(ctx, dir); err != nil {
		return nil, errors.Join(err, next.disconnect())
	}
	return next, nil
}

// PrepareToReplace leaves both files whole on disk, so that a crash leaves one or the other.
func (s *Store) PrepareToReplace(ctx context.Context, clone string) error {
	if _, err := checkCopy(ctx, clone); err != nil {
		return err
	}
	if err := SyncFile(clone); err != nil {
		return err
	}
	s.walHasErased = true
	if err := s.Scrub(ctx); err != nil {
		return err
	}
	if s.walHasErased {
		return errors.New("the log is being read")
	}
	return nil
}
