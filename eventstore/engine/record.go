package engine

import (
	"errors"
	"fmt"

	"parlor/domain"
	"parlor/eventstore"
)

// record applies a decision and adds it to the batch: all of it, or none.
func (t *transaction) record(s *stream, d domain.Decision) error {
	own, err := t.stage(s, d.Events, "")
	if err != nil {
		return err
	}
	if d.Next == nil {
		own.apply()
		own.addToBatch()
		return nil
	}
	next := t.retain(d.Next.ID)
	defer t.release(next)
	if err := t.lock(next); err != nil {
		return err
	}
	if next.version > 0 {
		return fmt.Errorf("the successor %s exists already", next.id)
	}
	// A stream that ends in this same decision frees its place for its successor. One that
	// ended earlier needs a free place.
	if s.info.Ending != "" && t.atOpenLimit() {
		return errTooManyOpen
	}
	if err := t.initStream(next, s.info.Kind); err != nil {
		return err
	}
	inherited, err := t.stage(next, d.Next.Events, s.id)
	if err != nil {
		return err
	}
	inherited.apply()
	own.apply()
	own.addToBatch()
	inherited.addToBatch()
	t.schedule(next)
	return nil
}

// staged is events that are encoded and checked, and have changed nothing yet.
type staged struct {
	transaction *transaction
	stream      *stream
	events      []domain.Event
	entries     []eventstore.Entry
	aliases     []string
	info        eventstore.Stream
}

func (t *transaction) stage(s *stream, events []domain.Event, predecessor string) (staged, error) {
	st := staged{transaction: t, stream: s, events: events, entries: make([]eventstore.Entry, len(events)), info: s.info}
	for i, event := range events {
		entry, err := t.cfg.Catalog.Encode(s.info.Kind, event)
		if err != nil {
			return st, err
		}
		entry.Stream, entry.Version, entry.At = s.id, s.version+int64(i)+1, t.now
		st.entries[i] = entry
		if _, ok := event.(domain.Restatement); ok {
			st.info.Base = entry.Version
		}
		if aliased, ok := event.(domain.Aliased); ok {
			st.aliases = append(st.aliases, aliased.Aliases()...)
		}
	}
	for _, alias := range st.aliases {
		if err := t.checkAlias(alias, s.id, predecessor); err != nil {
			return st, err
		}
	}
	return st, nil
}

// checkAlias refuses an alias that belongs to neither this stream nor its predecessor.
func (t *transaction) checkAlias(alias, id, predecessor string) error {
	owner, ok := t.batch.Aliases[alias]
	if !ok {
		var err error
		if owner, err = t.cfg.Store.Own().Resolve(t.ctx, alias); errors.Is(err, eventstore.ErrNotFound) {
			return nil
		} else if err != nil {
			return t.cannotRead(err)
		}
	}
	if owner != id && owner != predecessor {
		return ErrAliasTaken
	}
	return nil
}

func (st *staged) apply() {
	for _, event := range st.events {
		st.stream.game.Apply(event, st.transaction.now)
	}
	if ending := st.stream.game.Ending(); ending != st.info.Ending {
		st.info.Ending, st.info.EndedAt = ending, st.transaction.now
	}
}

func (st *staged) addToBatch() {
	s, batch := st.stream, &st.transaction.batch
	if len(st.entries) == 0 {
		return
	}
	if s.version == 0 {
		st.transaction.opened++
	}
	if s.version == 0 || st.info != s.info {
		batch.Streams = append(batch.Streams, st.info)
	}
	s.info, s.changed = st.info, true
	s.version += int64(len(st.entries))
	batch.Events = append(batch.Events, st.entries...)
	for _, alias := range st.aliases {
		if batch.Aliases == nil {
			batch.Aliases = map[string]string{}
		}
		batch.Aliases[alias] = s.id
	}
}
