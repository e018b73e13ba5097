package eventstore

import (
	"context"
	"maps"
	"strings"
	"time"
)

// Batch is everything that one commit writes.
type Batch struct {
	Events []Entry
	// Streams are new, or have a new ending or base.
	Streams []Stream
	// Aliases maps each alias to the stream that takes it.
	Aliases   map[string]string
	Receipts  []Receipt
	Summaries []Summary
}

// Entry is an event to append. The log gives it its position and id.
type Entry struct {
	Record
	// Subject says whom Texts belong to.
	Subject string
	// Erasure, if set, wipes texts of earlier events.
	Erasure *Erasure
}

// Receipt is the sealed reply to a request that may be repeated.
type Receipt struct {
	Key     []byte
	Expires time.Time
	Sealed  []byte
}

// Empty reports whether there is nothing to write.
func (b *Batch) Empty() bool {
	return len(b.Events) == 0 && len(b.Receipts) == 0 && len(b.Summaries) == 0
}

// Add puts another batch after this one.
func (b *Batch) Add(other *Batch) {
	b.Events = append(b.Events, other.Events...)
	b.Streams = append(b.Streams, other.Streams...)
	b.Receipts = append(b.Receipts, other.Receipts...)
	b.Summaries = append(b.Summaries, other.Summaries...)
	if b.Aliases == nil && len(other.Aliases) > 0 {
		b.Aliases = map[string]string{}
	}
	maps.Copy(b.Aliases, other.Aliases)
}

const (
	putStream = `INSERT INTO streams (id, kind, opened_at, ending, ended_at, base, is_parent, parent, parent_version)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET ending = excluded.ending, ended_at = excluded.ended_at, base = excluded.base`
	putAlias = "REPLACE INTO aliases (alias, stream) VALUES (?, ?)"
)

// millisOrZero is a time as it is stored, where 0 stands for none.
func millisOrZero(t time.Time) int64 { return max(0, t.UnixMilli()) }

func placeholders(n int) string { return strings.Repeat(",?", n)[1:] }

// Commit writes a batch in one transaction, and returns once it is on disk.
// It returns the position of the log's last event.
func (s *Store) Commit(ctx context.Context, b *Batch) (int64, error) {
	w := s.begin(ctx)
	w.writeBatch(b)
	if err := w.commit(); err != nil {
		return 0, err
	}
	s.head += int64(len(b.Events))
	if w.erased {
		_ = s.Scrub(w.ctx) // The commit has succeeded either way. Tidy tries again, and reports.
	}
	return s.head, nil
}

// writeTx is a transaction on the writer's only connection. It does nothing
// more after its first error.
//
// Every write to a log that is being served goes through its exec, which is how it reaches the
// other nodes of a cluster. So a statement must not draw random numbers or read the clock.
type writeTx struct {
	ctx   context.Context
	store *Store
	err   error
	// erased is set if the transaction wipes texts.
	erased bool
	// change is nil unless the transaction is replicated.
	change *recording
}

func (s *Store) begin(ctx context.Context) *writeTx {
	w := s.beginLocal(ctx)
	if s.replicator != nil {
		w.change = &recording{queries: map[string]int64{}}
	}
	return w
}

// beginLocal begins a transaction that is not replicated.
func (s *Store) beginLocal(ctx context.Context) *writeTx {
	w := &writeTx{ctx: context.WithoutCancel(ctx), store: s}
	w.run("BEGIN IMMEDIATE")
	return w
}

func (w *writeTx) writeBatch(b *Batch) {
	w.writeEvents(b.Events)
	// The streams go before the texts, because an erasure finds a family by their rows.
	for _, s := range b.Streams {
		w.exec(putStream, s.ID, s.Kind, s.OpenedAt.UnixMilli(), s.Ending, millisOrZero(s.EndedAt), s.Base, s.IsParent, s.Parent, s.ParentVersion)
	}
	w.writeTexts(b.Events)
	for _, s := range b.Summaries {
		w.exec(putSummary, s.Stream, s.Size, s.Trusted, millisOrZero(s.ParkedUntil))
		if s.Owner != "" {
			w.exec(putOwner, s.Stream, s.Owner, millisOrZero(s.OwnerExpires))
		}
	}
	for alias, stream := range b.Aliases {
		w.exec(putAlias, alias, stream)
	}
	var receipts []any
	for _, r := range b.Receipts {
		receipts = append(receipts, r.Key, r.Expires.UnixMilli(), r.Sealed)
	}
	w.insert(putReceipts, receipts)
}

func (w *writeTx) commit() error {
	if w.change != nil {
		w.replicate()
		defer func() { w.store.replicator.Finished(w.err) }()
	}
	w.run("COMMIT")
	if w.err != nil {
		_, _ = w.store.writer.ExecContext(w.ctx, "ROLLBACK") // SQLite has often rolled back by itself.
		return explain(w.err)
	}
	w.store.walHasErased = w.store.walHasErased || w.erased
	return nil
}

// replicate comes after the statements have run here, so that none that fails is sent to the other logs.
func (w *writeTx) replicate() {
	if w.err != nil {
		return
	}
	if w.erased {
		w.change.item(tagErasure, 0)
	}
	var mark Mark
	mark, w.err = w.store.replicator.Replicate(w.change.data)
	w.run(putMark, mark.Number, mark.Key)
}

func (w *writeTx) exec(query string, args ...any) {
	w.run(query, args...)
	if w.change != nil && w.err == nil {
		w.err = w.change.statement(query, args)
	}
}

// run is exec for this log alone.
func (w *writeTx) run(query string, args ...any) {
	if w.err != nil {
		return
	}
	statement := w.store.statements[query]
	if statement == nil {
		statement, w.err = w.store.writer.PrepareContext(w.ctx, query) //nolint:sqlclosecheck // It lives as long as the writer.
		if w.err != nil {
			return
		}
		w.store.statements[query] = statement
	}
	_, w.err = statement.ExecContext(w.ctx, args...)
}

// writeTexts stores the entries' texts and carries out their erasures.
func (w *writeTx) writeTexts(entries []Entry) {
	var values []any
	for i := range entries {
		e := &entries[i]
		position := w.store.head + int64(i) + 1
		if e.Texts != nil {
			values = append(values, position, e.Stream, e.Subject, e.Texts)
		}
		if e.Erasure != nil {
			w.insert(insertTexts, values)
			values = values[:0]
			w.erase(e.Erasure, position)
		}
	}
	w.insert(insertTexts, values)
}
