package eventstore

import (
	"context"
	"database/sql"
	"encoding/json"
	"maps"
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
	// Fields has, by subject, the names of the fields that are wiped while the others stay.
	// No later event may have those fields.
	Fields map[string][]string
}

const (
	// Texts are overwritten in place. Deleting rows would make SQLite move their
	// neighbours, and a move can leave a copy behind.
	zeroTexts      = "UPDATE vault SET texts = zeroblob(length(texts)) WHERE "
	inFamily       = "stream IN (SELECT ?1 UNION ALL SELECT id FROM streams WHERE parent = ?1)"
	eraseStream    = zeroTexts + "stream = ? AND position < ?"
	eraseSubject   = zeroTexts + inFamily + " AND subject = ?2 AND position < ?3"
	erasePositions = zeroTexts + "position IN (SELECT value FROM json_each(?))"
	// Spaces fill up what is left of the object, so that it too is overwritten in place.
	eraseFields = `UPDATE vault
		SET texts = substr(CAST(json_patch(CAST(texts AS TEXT), ?4) || printf('%*s', length(texts), '') AS BLOB), 1, length(texts))
		WHERE ` + inFamily + " AND subject = ?2 AND position < ?3 AND substr(texts, 1, 1) != x'00'"
	// fieldsCost is about what it costs to wipe some fields of one subject, in events.
	fieldsCost = 32
)

func (w *writeTx) erase(e *Erasure, before int64) {
	w.erased = true
	for _, stream := range e.Streams {
		w.exec(eraseStream, stream, before)
	}
	for _, subject := range e.Subjects {
		w.exec(eraseSubject, e.Family, subject, before)
	}
	for subject, names := range e.Fields {
		removals := map[string]any{}
		for _, name := range names {
			removals[name] = nil
		}
		patch, _ := json.Marshal(removals) // Strings always encode.
		w.exec(eraseFields, e.Family, subject, before, string(patch))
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
		cost += len(erasure.Subjects)*perSubject + len(erasure.Fields)*fieldsCost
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

// fieldErasures cuts what some entries wipe of fields into erasures of one slice each.
func fieldErasures(entries []Entry) []*Erasure {
	var erasures []*Erasure
	for i := range entries {
		whole := entries[i].Erasure
		if whole == nil {
			continue
		}
		for subjects := range slices.Chunk(slices.Sorted(maps.Keys(whole.Fields)), SliceEvents/fieldsCost) {
			part := &Erasure{Family: whole.Family, Fields: map[string][]string{}}
			for _, subject := range subjects {
				part.Fields[subject] = whole.Fields[subject]
			}
			erasures = append(erasures, part)
		}
	}
	return erasures
}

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
