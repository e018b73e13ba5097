package engine

import (
	"errors"
	"fmt"

	"parlor/domain"
	"parlor/eventstore"
)

// record applies a decision and adds it to the batch: all of it, or none. The
// call is nil for a decision that no command asked for.
func (t *job) record(d domain.Decision, c *call) error {
	s := t.stream
	own, err := t.encode(s, d.Events)
	if err != nil {
		return err
	}
	if d.Next == nil {
		if err := t.reserve(c, &own); err != nil {
			return err
		}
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
	summary := eventstore.Summary{Inherited: s.summary.Inherited + s.summary.Size, Trusted: s.summary.Trusted}
	if err := t.initStream(next, s.info.Kind, summary); err != nil {
		return err
	}
	inherited, err := t.encode(next, d.Next.Events)
	if err != nil {
		return err
	}
	if err := t.reserve(c, &own, &inherited); err != nil {
		return err
	}
	inherited.apply()
	own.apply()
	own.addToBatch()
	inherited.addToBatch()
	return nil
}

// encoded is one stream's events of a decision, which have changed nothing yet.
type encoded struct {
	job     *job
	stream  *stream
	events  []domain.Event
	entries []eventstore.Entry
	aliases []string
	info    eventstore.Stream
	size    int64
	counted bool // against the bounds
}

func (t *job) encode(s *stream, events []domain.Event) (encoded, error) {
	part := encoded{job: t, stream: s, events: events, entries: make([]eventstore.Entry, len(events)), info: s.info}
	for i, event := range events {
		entry, err := t.cfg.Catalog.Encode(s.info.Kind, event)
		if err != nil {
			return part, err
		}
		entry.Stream, entry.Version, entry.At = s.id, s.version+int64(i)+1, t.at
		part.entries[i] = entry
		part.size += sizeOf(&entry.Record)
		if _, ok := event.(domain.Restatement); ok {
			part.info.Base = entry.Version
		}
		if aliased, ok := event.(domain.Aliased); ok {
			part.aliases = append(part.aliases, aliased.Aliases()...)
		}
	}
	return part, nil
}

// reserve enters a decision in the ledger, or refuses it. The last part is the
// stream that grows: the job's own, or its successor.
func (t *job) reserve(c *call, parts ...*encoded) error {
	grows := parts[len(parts)-1]
	s := grows.stream
	opens := s.version == 0 && len(grows.events) > 0
	if game, ok := s.game.(domain.Hosted); ok && c != nil && len(grows.events) > 0 {
		grows.counted = opens || !game.Spares(grows.events)
	}
	if !opens && !grows.counted && len(parts[0].aliases)+len(grows.aliases) == 0 {
		return nil
	}
	t.ledgerMu.Lock()
	defer t.ledgerMu.Unlock()
	// A stream that ends in this same decision frees its place for its successor. One that
	// ended earlier needs a free place.
	if opens && (s == t.stream || t.stream.info.Ending != "") && len(t.open)+t.opening >= t.cfg.MaxOpen {
		return errTooManyOpen
	}
	for _, part := range parts {
		for _, alias := range part.aliases {
			if err := t.checkAlias(alias, part.stream.id); err != nil {
				return err
			}
		}
	}
	if grows.counted && !s.summary.Trusted && !c.By.Admin {
		t.ease(t.now)
		if err := t.checkBounds(s.summary, grows.size); err != nil {
			return err
		}
		t.held, t.written, t.charged = t.held+grows.size, t.written+grows.size, t.charged+grows.size
	}
	if opens {
		t.opening++
		t.opened++
	}
	for _, part := range parts {
		for _, alias := range part.aliases {
			t.aliases[alias], t.claims = part.stream.id, append(t.claims, alias)
		}
	}
	return nil
}

// checkAlias refuses an alias that belongs to neither this stream nor the job's own.
func (t *job) checkAlias(alias, id string) error {
	owner, ok := t.aliases[alias]
	if !ok {
		var err error
		if owner, err = t.cfg.Store.Own().Resolve(t.ctx, alias); errors.Is(err, eventstore.ErrNotFound) {
			return nil
		} else if err != nil {
			return t.cannotRead(err)
		}
	}
	if owner != id && owner != t.stream.id {
		return ErrAliasTaken
	}
	return nil
}

func (part *encoded) apply() {
	for _, event := range part.events {
		part.stream.game.Apply(event, part.job.at)
	}
	if ending := part.stream.game.Ending(); ending != part.info.Ending {
		part.info.Ending, part.info.EndedAt = ending, part.job.at
	}
}

func (part *encoded) addToBatch() {
	t, s, batch := part.job, part.stream, &part.job.batch
	if len(part.entries) == 0 {
		return
	}
	if s.version == 0 || part.info != s.info {
		batch.Streams = append(batch.Streams, part.info)
	}
	s.info, s.lastAt, t.holdOf(s).changed = part.info, t.at, true
	s.version += int64(len(part.entries))
	if part.counted {
		s.summary.Size += part.size
	}
	batch.Events = append(batch.Events, part.entries...)
	const bytesAnEvent = 1024 // that cost about as much to write as one more row
	t.weight += len(part.entries) + int(part.size/bytesAnEvent)
	if _, hosted := s.game.(domain.Hosted); hosted {
		t.split = t.split || len(part.entries) > eventstore.SliceEvents || part.entries[len(part.entries)-1].WipesMany()
	}
	for _, alias := range part.aliases {
		if batch.Aliases == nil {
			batch.Aliases = map[string]string{}
		}
		batch.Aliases[alias] = s.id
	}
}
