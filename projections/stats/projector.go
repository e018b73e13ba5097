package stats

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"parlor/eventstore"
)

const (
	// minInterval is the least time between two passes, so that a busy log is taken
	// in by few transactions.
	minInterval = 250 * time.Millisecond
	// maxInterval is the most time between them.
	maxInterval = 2 * time.Second
	// maxBackoff is the most time between attempts after a failure.
	maxBackoff = time.Minute
	maxReaders = 4
)

// Projector keeps a data folder's statistics up to date with its log, and
// makes them anew if they are damaged or belong to another log or version.
type Projector struct {
	path    string
	schema  *Schema
	log     *eventstore.Reader
	logger  *slog.Logger
	readers *sql.DB
	wake    chan struct{}
	waiters chan chan error
	stopped chan struct{}
	head    atomic.Int64
	suspect atomic.Bool

	mu     sync.Mutex
	status Status

	// The rest belongs to Run.
	builder *builder
	// rebuilding is set from starting a new file until it has caught up. A failure
	// in that time starts no further file, which would fail in the same way.
	rebuilding bool
	// rebuilds counts them. A rebuild passes the same events again, and must not
	// repeat a Revision under which a half-built table has been cached.
	rebuilds int64
}

// Status says how far the statistics have got.
type Status struct {
	// Position is that of the last event taken in.
	Position int64 `json:"position"`
	// Lag is how many events the log is ahead.
	Lag int64 `json:"lag"`
	// Revision changes whenever a trigger calls Write.Changed. It is for caches.
	Revision int64 `json:"-"`
}

// Open prepares the statistics of a data folder whose log the caller has
// locked. It does not fail: the games go on without statistics, and Run keeps
// trying. Call Run once, and Close after it has returned.
func Open(ctx context.Context, dir string, schema *Schema, log *eventstore.Reader, logger *slog.Logger) *Projector {
	p := &Projector{
		path:    filepath.Join(dir, FileName),
		schema:  schema,
		log:     log,
		logger:  logger,
		wake:    make(chan struct{}, 1),
		waiters: make(chan chan error),
		stopped: make(chan struct{}),
	}
	p.readers, _ = sql.Open("sqlite", eventstore.DSN(p.path, readOptions)) // It only looks the driver up.
	// An idle connection would go on reading a file that has been replaced.
	p.readers.SetMaxIdleConns(0)
	p.readers.SetMaxOpenConns(maxReaders)
	p.suspect.Store(true)
	_ = p.repairing(ctx, p.open) // The first pass tries again, and reports.
	return p
}

// Close releases the file.
func (p *Projector) Close() error { return errors.Join(p.readers.Close(), p.closeBuilder()) }

// Schema describes the tables.
func (p *Projector) Schema() *Schema { return p.schema }

// Log is what the statistics are made from.
func (p *Projector) Log() *eventstore.Reader { return p.log }

// Path is where the file is.
func (p *Projector) Path() string { return p.path }

// Read calls read on one snapshot of the file, and reports any error to Suspect.
// Keep it short, because erased rows cannot be scrubbed while it runs.
func (p *Projector) Read(ctx context.Context, read func(*sql.Tx) error) error {
	tx, err := p.readers.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err == nil {
		err = read(tx)
		_ = tx.Rollback() // Nothing was written.
	}
	// These queries are the program's own, so a missing table is the file's fault too.
	if eventstore.ResultCode(err) == sqlite3.SQLITE_ERROR {
		p.Suspect(ErrUnfit)
	}
	p.Suspect(err)
	return err
}

// Suspect takes an error from reading the file, and has the file checked if
// the error speaks of damage.
func (p *Projector) Suspect(err error) {
	if unfit(err) {
		p.suspect.Store(true)
		p.Wake(0)
	}
}

// Wake says that the log has grown to head. It never blocks, so the engine can
// call it on its loop.
func (p *Projector) Wake(head int64) {
	for {
		known := p.head.Load()
		if head <= known || p.head.CompareAndSwap(known, head) {
			break
		}
	}
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// Status is cheap enough for every request.
func (p *Projector) Status() Status {
	p.mu.Lock()
	defer p.mu.Unlock()
	status := p.status
	status.Lag = max(0, p.head.Load()-status.Position)
	return status
}

// Wait returns once everything committed before the call is in the file.
func (p *Projector) Wait(ctx context.Context) error {
	done := make(chan error, 1)
	select {
	case p.waiters <- done:
	case <-p.stopped:
		return errors.New("the statistics have stopped")
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Run follows the log until ctx ends.
func (p *Projector) Run(ctx context.Context) {
	defer close(p.stopped)
	var waiter chan error
	backoff := minInterval
	for ctx.Err() == nil {
		err := p.repairing(ctx, p.pass)
		if waiter != nil {
			waiter <- err
		}
		if err == nil {
			backoff = minInterval
		} else if ctx.Err() == nil {
			backoff = min(2*backoff, maxBackoff)
			p.logger.Error("cannot update the statistics; games are not affected", "error", err, "retryIn", backoff)
		}
		waiter = p.sleep(ctx, backoff, nil)
		if waiter == nil {
			waiter = p.sleep(ctx, maxInterval, p.wake)
		}
	}
	if waiter != nil {
		waiter <- ctx.Err()
	}
}

// sleep waits, and returns the waiter who cut that short, if one did.
func (p *Projector) sleep(ctx context.Context, d time.Duration, wake <-chan struct{}) chan error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case waiter := <-p.waiters:
		return waiter
	case <-wake:
	case <-timer.C:
	case <-ctx.Done():
	}
	return nil
}

// repairing runs a step, and once more on a new file if the old one is at fault.
func (p *Projector) repairing(ctx context.Context, step func(context.Context) error) error {
	err := step(ctx)
	if !unfit(err) || p.rebuilding {
		return err
	}
	p.logger.Warn("rebuilding the statistics from the log", "reason", fmt.Sprintf("%s: %v", FileName, err))
	_ = p.closeBuilder() // A damaged file may not close cleanly.
	if err := removeFile(p.path); err != nil {
		return err
	}
	p.rebuilding = true
	p.rebuilds++
	return step(ctx)
}

func (p *Projector) closeBuilder() error {
	b := p.builder
	p.builder = nil
	if b == nil {
		return nil
	}
	return b.db.Close()
}

func (p *Projector) open(ctx context.Context) (err error) {
	if p.builder == nil {
		p.builder, err = openBuilder(ctx, p.path, p.schema, p.log, forServing)
		if err != nil {
			return err
		}
		p.updateStatus()
	}
	err = p.builder.inPlace()
	if err != nil {
		_ = p.closeBuilder() // Even a fresh file must be opened again.
	}
	return err
}

func (p *Projector) pass(ctx context.Context) error {
	head, err := p.log.Head(ctx)
	if err != nil {
		return err
	}
	if head > p.head.Load() {
		p.Wake(head)
	}
	if p.suspect.Load() && p.builder != nil && !p.rebuilding {
		_ = p.closeBuilder() // Reopen, because the connection's page cache may hide damage that readers meet.
	}
	if err := p.open(ctx); err != nil {
		return err
	}
	suspect := p.suspect.Swap(false)
	if suspect {
		if err := p.builder.inspect(ctx); err != nil {
			return err
		}
	}
	if err := p.builder.advance(ctx, head, p.updateStatus); err != nil {
		return err
	}
	p.rebuilding = false
	return p.builder.scrub(ctx)
}

func (p *Projector) updateStatus() {
	p.mu.Lock()
	defer p.mu.Unlock()
	const positionBits = 48
	p.status = Status{
		Position: p.builder.at.Position,
		Revision: p.rebuilds<<positionBits | p.builder.changedAt,
	}
}
