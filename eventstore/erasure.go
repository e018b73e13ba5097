package eventstore

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"
)

// Erasure says which texts an event wipes from the vault. It spares the event's
// own, and all later ones.
type Erasure struct {
	// Family is the id of the event's family.
	Family string
	// Subjects are wiped from every stream of the family.
	Subjects []string
	// Streams are wiped whole. They must be of the family.
	Streams []string
}

const (
	// Texts are overwritten in place. Deleting rows would make SQLite move their
	// neighbours, and a move can leave a copy behind.
	zeroTexts      = "UPDATE vault SET texts = zeroblob(length(texts)) WHERE "
	inFamily       = "stream IN (SELECT ?1 UNION ALL SELECT id FROM streams WHERE parent = ?1)"
	eraseStream    = zeroTexts + "stream = ? AND position < ?"
	eraseSubject   = zeroTexts + inFamily + " AND subject = ?2 AND position < ?3"
	erasePositions = zeroTexts + "position IN (SELECT value FROM json_each(?))"
)

func (w *writeTx) erase(e *Erasure, before int64) {
	w.erased = true
	for _, stream := range e.Streams {
		w.exec(eraseStream, stream, before)
	}
	for _, subject := range e.Subjects {
		w.exec(eraseSubject, e.Family, subject, before)
	}
}

func (w *writeTx) wipe(positions []int64) {
	if len(positions) > 0 {
		w.erased = true
		list, _ := json.Marshal(positions) // Numbers always encode.
		w.exec(erasePositions, string(list))
	}
}

// ErasureCost is about what the erasures among one family's entries cost to commit, in
// events. It stops counting once that is over SliceEvents, so it is quick for any size.
func (r *Reader) ErasureCost(ctx context.Context, entries []Entry) (int, error) {
	const (
		// A subject is looked for in every child. So many look-ups, or wipes, cost about as much as one event.
		probesPerEvent = 64
		wipesPerEvent  = sliceWipes / SliceEvents
		countChildren  = "SELECT count(*) FROM streams WHERE parent = ?"
		countTexts     = "SELECT count(*) FROM (SELECT 1 FROM vault WHERE stream = ? LIMIT ?)"
	)
	cost := 0
	perSubject := 0 // It is looked up at the first erasure.
	for i := range entries {
		erasure := entries[i].Erasure
		if erasure == nil {
			continue
		}
		if perSubject == 0 {
			children, err := lookUp[int](ctx, r, countChildren, erasure.Family)
			if err != nil {
				return 0, err
			}
			perSubject = 1 + children/probesPerEvent
		}
		cost += len(erasure.Subjects) * perSubject
		for _, stream := range erasure.Streams {
			if cost > SliceEvents {
				return cost, nil
			}
			texts, err := lookUp[int](ctx, r, countTexts, stream, sliceWipes)
			if err != nil {
				return 0, err
			}
			cost += 1 + texts/wipesPerEvent
		}
	}
	return cost, nil
}

// wipeSet is the union of some erasures of one family.
type wipeSet struct {
	family   string
	subjects map[string]bool
	streams  map[string]bool
}

func (s *wipeSet) add(e *Erasure) {
	s.family = e.Family
	for _, subject := range e.Subjects {
		s.subjects[subject] = true
	}
	for _, stream := range e.Streams {
		s.streams[stream] = true
	}
}

func (s *wipeSet) has(stream, subject string) bool { return s.streams[stream] || s.subjects[subject] }

// resolveErasures takes the erasures out of one family's entries, drops the texts that they
// wipe among those entries, and returns the positions of the stored events that they wipe.
// It reads the family's index once, where a commit probes each stream for each subject.
func (r *Reader) resolveErasures(ctx context.Context, entries []Entry) ([]int64, error) {
	wiped := wipeSet{subjects: map[string]bool{}, streams: map[string]bool{}}
	for i := range slices.Backward(entries) {
		e := &entries[i]
		if wiped.has(e.Stream, e.Subject) {
			e.Texts = nil
		}
		if e.Erasure != nil {
			wiped.add(e.Erasure)
			e.Erasure = nil
		}
	}
	if wiped.family == "" {
		return nil, nil
	}
	type row struct {
		position int64
		stream   string
		subject  string
	}
	scan := func(rows *sql.Rows) (row, error) {
		var v row
		err := rows.Scan(&v.position, &v.stream, &v.subject)
		return v, err
	}
	var positions []int64
	for v, err := range rowsOf(ctx, r, scan, "SELECT position, stream, subject FROM vault WHERE "+inFamily, wiped.family) {
		if err != nil {
			return nil, err
		}
		if wiped.has(v.stream, v.subject) {
			positions = append(positions, v.position)
		}
	}
	// In this order a slice rewrites neighbouring rows, and so few pages.
	slices.Sort(positions)
	return positions, nil
}
