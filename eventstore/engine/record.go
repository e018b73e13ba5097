package engine

import (
	"errors"
	"fmt"

	"parlor/domain"
	"parlor/eventstore"
)

// record applies a stream's decision and adds it to the batch: all of it, or none.
// The call is nil for a decision that no command asked for.
func (j *job) record(s *stream, d domain.Decision, c *call) error {
	own, err := newChange(j.family, s, d.Events)
	if err != nil {
		return err
	}
	if d.Next == nil {
		return j.recordChanges(c, &own)
	}
	f, err := j.familyOfSuccessor(d.Next.ID)
	if err != nil {
		return err
	}
	next, err := newChange(f, j.newStream(f, s.kind, d.Next.ID), d.Next.Events)
	if err != nil {
		return err
	}
	if err := j.recordChanges(c, &own, &next); err != nil {
		return err
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.addMember(f, d.Next.ID)
	return nil
}

// familyOfSuccessor returns the job's own family for a child, and locks a new one for a plain stream.
func (j *job) familyOfSuccessor(id string) (*family, error) {
	exists := fmt.Errorf("the successor %s exists already", id)
	if j.family.parent == nil {
		f := j.retainAs(id, id)
		defer j.release(f)
		if f.id != id {
			return nil, exists
		}
		if err := j.lock(f); err != nil {
			return nil, err
		}
		if f.latest != nil {
			return nil, exists
		}
		f.parent = nil
		return f, nil
	}
	_, err := j.cfg.Store.Own().Stream(j.ctx, id)
	if err == nil || j.family.latest != nil && j.family.find(id) != nil {
		return nil, exists
	}
	if !errors.Is(err, eventstore.ErrNotFound) {
		return nil, j.cannotRead(err)
	}
	return j.family, nil
}

// recordChanges takes the change of the stream that decided, and then its successor's, if any.
func (j *job) recordChanges(c *call, changes ...*change) error {
	erasing, err := j.erasureCost(changes)
	if err != nil {
		return err
	}
	counted := countedSize(c, changes)
	if err := j.reserve(c, changes, counted); err != nil {
		return err
	}
	// A game may panic, so nothing goes into the batch until everything is applied.
	for _, ch := range changes {
		ch.apply(j.at)
	}
	events := 0
	for _, ch := range changes {
		j.addToBatch(ch)
		events += len(ch.entries)
	}
	j.family.summary.Size += counted
	j.weight += erasing
	if j.family.parent != nil && max(events, erasing) > eventstore.SliceEvents {
		j.split = true
	}
	return nil
}

// erasureCost is about what the changes' erasures cost to write, in events. Only a family
// with a parent is stored in slices, so no other is measured.
func (j *job) erasureCost(changes []*change) (int, error) {
	if j.family.parent == nil {
		return 0, nil
	}
	total := 0
	for _, ch := range changes {
		cost, err := j.cfg.Store.Own().ErasureCost(j.ctx, ch.entries)
		if err != nil {
			return 0, j.cannotRead(err)
		}
		total += cost
	}
	return total, nil
}

// countedSize is how many bytes of a decision count against the bounds: all of them, or none.
func countedSize(c *call, changes []*change) int64 {
	own := changes[0]
	if c == nil || own.stream.child == nil {
		return 0
	}
	var size int64
	opens := false
	for _, ch := range changes {
		size += ch.size
		opens = opens || ch.opens
	}
	if size == 0 || !opens && own.stream.child.Exempt(own.events) {
		return 0
	}
	return size
}

// reserve enters a decision in the ledger, or refuses it.
func (j *job) reserve(c *call, changes []*change, counted int64) error {
	f := j.family
	opens := false
	var claims []eventstore.Alias
	for _, ch := range changes {
		opens = opens || ch.opens
		claims = append(claims, ch.claims...)
	}
	if !opens && counted == 0 && len(claims) == 0 {
		return nil
	}
	j.ledgerMu.Lock()
	defer j.ledgerMu.Unlock()
	// A stream that ends in this same decision frees its place for its successor. One that
	// ended earlier needs a free place.
	needsPlace := opens && !f.isOpen()
	if needsPlace && len(j.open)+j.opening >= j.cfg.MaxOpen {
		return errTooManyOpen
	}
	for _, claim := range claims {
		if err := j.checkAlias(claim, changes[0].stream); err != nil {
			return err
		}
	}
	if counted > 0 && !f.summary.Trusted && !c.By.Admin {
		j.ease(j.now)
		reopens := needsPlace && j.open[f.id] == nil
		if err := j.checkBounds(f, counted, reopens); err != nil {
			j.refused++
			return err
		}
		j.held += counted
		j.written += counted
		j.charged += counted
	}
	if needsPlace {
		j.opening++
		j.opened++
	}
	for _, claim := range claims {
		j.aliases[claim.Name] = claim.Stream
		j.claims = append(j.claims, claim.Name)
	}
	return nil
}

// checkAlias refuses an alias that belongs to neither the claimant nor the stream that decided.
func (j *job) checkAlias(claim eventstore.Alias, decider *stream) error {
	owner, ok := j.aliases[claim.Name]
	if !ok {
		var err error
		owner, err = j.cfg.Store.Own().Resolve(j.ctx, claim.Name)
		if errors.Is(err, eventstore.ErrNotFound) {
			return nil
		}
		if err != nil {
			return j.cannotRead(err)
		}
	}
	if owner != claim.Stream && owner != decider.info.ID {
		return ErrAliasTaken
	}
	return nil
}

func (j *job) addToBatch(ch *change) {
	if len(ch.entries) == 0 {
		return
	}
	h := j.holdOf(ch.family)
	h.changed = true
	h.erased = h.erased || ch.erased
	h.lastAt = j.at
	batch := &j.batch
	batch.Events = append(batch.Events, ch.entries...)
	batch.Streams = append(batch.Streams, ch.rows...)
	const bytesAnEvent = 1024 // that cost about as much to write as one more row
	j.weight += len(ch.entries) + int(ch.size/bytesAnEvent)
	for _, claim := range ch.claims {
		if batch.Aliases == nil {
			batch.Aliases = map[string]string{}
		}
		batch.Aliases[claim.Name] = claim.Stream
	}
}
