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
	// sliceWipes is how many events' texts are erased at a time.
	sliceWipes = 4096
	// stageSlices is how many slices are staged at a time.
	stageSlices = 8
)

// weight is about what an entry costs to store, in events without texts.
func (e *Entry) weight() int {
	const bytesPerEvent = 1024
	return 1 + len(e.Texts)/bytesPerEvent
}

// WeightOf is how many events some entries count as, against SliceEvents.
func WeightOf(entries []Entry) int {
	weight := 0
	for i := range entries {
		weight += entries[i].weight()
	}
	return weight
}

// firstSlice returns as many entries as make up one slice.
func firstSlice(entries []Entry) []Entry {
	count := 0
	for weight := 0; count < len(entries) && weight < SliceEvents; count++ {
		weight += entries[count].weight()
	}
	return entries[:count]
}

// Large is a batch that is stored in many short transactions, between which
// other streams can commit. Its slices are first staged, and the transaction
// that stages the last one makes them binding. They then move into the log one
// by one, where readers pass over them until the last is in.
type Large struct {
	// Events is how many events the batch has.
	Events   int
	unstaged [][]byte
	// firstVersions has the first version that the batch adds to each of its streams.
	firstVersions map[string]int64
}

// slice is a part of a large batch. It is staged as a gob, so the names of its
// fields, and of theirs, are part of the log's format.
type slice struct {
	Batch Batch
	// Wipe has the positions of events whose texts are erased.
	Wipe []int64
	// Erasure, if set, wipes fields of the events before it.
	Erasure *Erasure
}

// Split prepares one family's batch for Advance, and uses it up. It is slow. Nothing may
// be committed to the family from now until the batch is whole.
func (r *Reader) Split(ctx context.Context, b *Batch) (*Large, error) {
	fields := fieldErasures(b.Events)
	wipe, err := r.resolveErasures(ctx, b.Events)
	if err != nil {
		return nil, err
	}
	l := &Large{Events: len(b.Events), firstVersions: map[string]int64{}}
	for i := range b.Events {
		e := &b.Events[i]
		if l.firstVersions[e.Stream] == 0 {
			l.firstVersions[e.Stream] = e.Version
		}
	}
	var parts []slice
	for len(b.Events) > 0 {
		events := firstSlice(b.Events)
		parts = append(parts, slice{Batch: Batch{Events: events}})
		b.Events = b.Events[len(events):]
	}
	for _, erasure := range fields {
		parts = append(parts, slice{Erasure: erasure})
	}
	for positions := range slices.Chunk(wipe, sliceWipes) {
		parts = append(parts, slice{Wipe: positions})
	}
	b.Events = nil
	parts = append(parts, slice{Batch: *b})
	for _, part := range parts {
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
// touch its family. After an error, call Settle before writing anything else.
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
	l.unstaged = l.unstaged[n:]
	if len(l.unstaged) == 0 {
		// These rows make the batch binding, and hide its events until it is whole.
		for stream, version := range l.firstVersions {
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
	w.writeBatch(&part.Batch)
	w.wipe(part.Wipe)
	if part.Erasure != nil {
		w.erase(part.Erasure, s.head+1)
	}
	w.exec("DELETE FROM staged WHERE number = ?", number)
	if whole {
		w.exec("DELETE FROM unfinished")
	}
	if err := w.commit(); err != nil {
		return false, err
	}
	s.head += int64(len(part.Batch.Events))
	if whole {
		_ = s.Scrub(ctx) // As in Commit.
	}
	return whole, nil
}

// Settle finishes a large batch that was cut short, or drops it if it was not
// yet binding. Without one it writes nothing.
func (s *Store) Settle(ctx context.Context) error {
	var staged, binding bool
	const state = "SELECT EXISTS (SELECT 1 FROM staged), EXISTS (SELECT 1 FROM unfinished), (SELECT coalesce(max(position), 0) FROM events)"
	if err := s.own.db.QueryRowContext(ctx, state).Scan(&staged, &binding, &s.head); err != nil {
		return explain(err)
	}
	if binding {
		return s.rollForwardAll(ctx)
	}
	if staged {
		w := s.begin(ctx)
		w.exec("DELETE FROM staged")
		return w.commit()
	}
	return nil
}

func (s *Store) rollForwardAll(ctx context.Context) error {
	for {
		whole, err := s.rollForward(ctx)
		if err != nil || whole {
			return err
		}
	}
}
