package eventstore

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"slices"
)

// These sizes keep each transaction of a large batch about as short as a full
// commit of moves. The neighbours benchmark of parlor-bench measures them.
const (
	// SliceEvents is how many events of a large batch are stored at a time.
	SliceEvents = 512
	// wipeVersions is how many events' texts are erased at a time.
	wipeVersions = 4096
	// stageSlices is how many slices are staged at a time.
	stageSlices = 8
)

// Large is a batch that is stored in many short transactions, between which
// other streams can commit. Its slices are first staged, and the transaction
// that stages the last one makes them binding. They then move into the log one
// by one, where readers pass over them until the last is in.
type Large struct {
	// Events is how many events the batch has.
	Events   int
	unstaged [][]byte
	// firsts has the first version that the batch adds to each of its streams.
	firsts map[string]int64
}

// slice is a part of a large batch. It is staged as a gob, so the names of its
// fields, and of theirs, are part of the log's format.
type slice struct {
	Batch Batch
	// The texts of the stream Wipe are erased from version From to just before To.
	Wipe     string
	From, To int64
}

// WipesMany reports whether an entry erases too much for one transaction.
func (e *Entry) WipesMany() bool { return e.ErasesAll && e.Version > wipeVersions }

// Split prepares a batch for Advance. It is slow, and needs no store.
func Split(b *Batch) (*Large, error) {
	l := &Large{Events: len(b.Events), firsts: map[string]int64{}}
	var parts, wipes []slice
	for chunk := range slices.Chunk(b.Events, SliceEvents) {
		chunk = slices.Clone(chunk)
		for i := range chunk {
			e := &chunk[i]
			if l.firsts[e.Stream] == 0 {
				l.firsts[e.Stream] = e.Version
			}
			if e.WipesMany() {
				e.ErasesAll = false
				for from := int64(1); from < e.Version; from += wipeVersions {
					wipes = append(wipes, slice{Wipe: e.Stream, From: from, To: min(from+wipeVersions, e.Version)})
				}
			}
		}
		parts = append(parts, slice{Batch: Batch{Events: chunk}})
	}
	tables := slice{Batch: *b}
	tables.Batch.Events = nil
	for _, part := range append(append(parts, wipes...), tables) {
		var data bytes.Buffer
		if err := gob.NewEncoder(&data).Encode(part); err != nil {
			return nil, err
		}
		l.unstaged = append(l.unstaged, data.Bytes())
	}
	return l, nil
}

// Advance runs the next transaction of a large batch, and reports whether the
// batch is whole. Until it is, no other large batch may begin, and no commit may
// touch its streams. After an error, call Settle before writing anything else.
func (s *Store) Advance(ctx context.Context, l *Large) (whole bool, _ error) {
	if len(l.unstaged) == 0 {
		return s.rollForward(ctx)
	}
	w := s.begin(ctx)
	n := min(stageSlices, len(l.unstaged))
	for _, data := range l.unstaged[:n] {
		w.exec("INSERT INTO staged (padding, slice) VALUES (zeroblob(4096), ?)", data)
	}
	clear(l.unstaged[:n])
	if l.unstaged = l.unstaged[n:]; len(l.unstaged) == 0 {
		for stream, version := range l.firsts {
			w.exec("INSERT INTO unfinished (stream, version, position) VALUES (?, ?, ?)", stream, version, s.head+1)
		}
	}
	return false, w.commit()
}

// rollForward moves the first staged slice into the log.
func (s *Store) rollForward(ctx context.Context) (whole bool, _ error) {
	var number int64
	var data []byte
	const next = "SELECT number, slice, number = (SELECT max(number) FROM staged) FROM staged ORDER BY number LIMIT 1"
	if err := s.writer.QueryRowContext(ctx, next).Scan(&number, &data, &whole); err != nil {
		return false, explain(err)
	}
	var part slice
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&part); err != nil {
		return false, damaged(fmt.Errorf("a staged slice cannot be read: %w", err))
	}
	w := s.begin(ctx)
	erased := w.batch(&part.Batch) || part.Wipe != ""
	if part.Wipe != "" {
		w.exec(eraseVersions, part.Wipe, part.From, part.To)
	}
	if w.exec("DELETE FROM staged WHERE number = ?", number); whole {
		w.exec("DELETE FROM unfinished")
	}
	if err := w.commit(); err != nil {
		return false, err
	}
	s.head += int64(len(part.Batch.Events))
	if s.walHasErased = s.walHasErased || erased; whole {
		_ = s.truncateWAL(ctx) // As in Commit.
	}
	return whole, nil
}

// Settle finishes a large batch that was cut short, or drops it if it was not
// yet binding. Without one it writes nothing.
func (s *Store) Settle(ctx context.Context) error {
	var staged, binding bool
	const state = "SELECT EXISTS (SELECT 1 FROM staged), EXISTS (SELECT 1 FROM unfinished), (SELECT coalesce(max(position), 0) FROM events)"
	err := s.own.db.QueryRowContext(ctx, state).Scan(&staged, &binding, &s.head)
	if err == nil && staged && !binding {
		_, err = s.writer.ExecContext(ctx, "DELETE FROM staged")
	}
	if err != nil {
		return explain(err)
	}
	for whole := !binding; !whole && err == nil; {
		whole, err = s.rollForward(ctx)
	}
	return err
}
