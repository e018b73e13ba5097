package engine

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"parlor/domain"
	"parlor/eventstore"
)

// record records a stream's decision, and then what the stream reports of it to its parent.
// The call is nil for a decision that no command asked for.
func (j *job) record(s *stream, d domain.Decision, c *call) error {
	if err := j.recordDecision(s, d, c); err != nil {
		return err
	}
	reporter, ok := s.game.(domain.Reporter)
	if !ok {
		return nil
	}
	report := reporter.Report()
	if len(report) == 0 {
		return nil
	}
	return j.recordDecision(s, domain.Emit(report...), nil)
}

// recordDecision applies a decision and adds it to the batch: all of it, or none.
func (j *job) recordDecision(s *stream, d domain.Decision, c *call) error {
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
	j.residency.addStream(f, d.Next.ID)
	return nil
}

// familyOfSuccessor returns the job's own family for a child, and locks a new one for a plain stream.
func (j *job) familyOfSuccessor(id string) (*family, error) {
	f := j.family
	if f.parent == nil {
		return j.lockNewFamily(id)
	}
	if f.latest != nil && f.find(id) != nil {
		return nil, successorExists(id)
	}
	_, err := j.cfg.Store.Own().Stream(j.ctx, id)
	if err == nil {
		return nil, successorExists(id)
	}
	if !errors.Is(err, eventstore.ErrNotFound) {
		return nil, j.cannotRead(err)
	}
	return f, nil
}

func (j *job) lockNewFamily(id string) (*family, error) {
	f := j.residency.retainAs(id, id)
	defer j.residency.release(f)
	if f.id != id {
		return nil, successorExists(id) // It is a child in another family.
	}
	if err := j.lock(f); err != nil {
		return nil, err
	}
	if f.latest != nil {
		return nil, successorExists(id)
	}
	f.parent = nil // A refused command may have left one.
	return f, nil
}

func successorExists(id string) error { return fmt.Errorf("the successor %s exists already", id) }

// recordChanges takes the change of the stream that decided, and then its successor's, if any.
func (j *job) recordChanges(c *call, changes ...*change) error {
	erasing, err := j.erasureCost(changes)
	if err != nil {
		return err
	}
	counted := countedSize(c, changes)
	needed := j.demandOf(c, changes, counted)
	if err := j.quotas.reserve(&j.reserved, needed, j.now, j.holderInLog); err != nil {
		return err
	}
	if needed.bytes > 0 {
		j.family.summary.Owner = needed.owner
		j.family.summary.OwnerExpires = time.Time{} // summarize sets it anew.
	}
	// A game may panic, so nothing goes into the batch until everything is applied.
	for _, ch := range changes {
		ch.apply(j.at)
	}
	weight := 0
	for _, ch := range changes {
		j.addToBatch(ch)
		weight += eventstore.WeightOf(ch.entries)
	}
	j.family.summary.Size += counted
	j.cost += erasing
	if j.family.parent != nil && max(weight, erasing) > eventstore.SliceEvents {
		j.isLarge = true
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
	for _, ch := range changes {
		size += ch.size
	}
	if size > 0 && !opensStream(changes) && own.stream.child.Exempt(own.events) {
		return 0
	}
	if prepayer, ok := own.stream.child.(domain.Prepayer); ok {
		size += prepayer.Prepaid(own.events)
	}
	return size
}

// demandOf is what a decision needs of the quotas, given its countedSize.
func (j *job) demandOf(c *call, changes []*change, counted int64) demand {
	f := j.family
	d := demand{
		family:     f.id,
		familySize: f.summary.Size,
		stream:     changes[0].stream.info.ID,
		// A stream that ends in this same decision leaves its place to its successor.
		needsPlace: opensStream(changes) && !f.isOpen(),
	}
	if counted > 0 && !f.summary.Trusted && !c.By.Admin {
		d.bytes = counted
		d.owner = j.ownerFor(c)
	}
	for _, ch := range changes {
		d.aliases = append(d.aliases, ch.claims...)
	}
	return d
}

// ownerFor is who pays for a call: the family's owner, or the sender if it is new or has outlived its owner.
func (j *job) ownerFor(c *call) string {
	summary := j.family.summary
	hasOwner := summary.Owner != "" && !isDue(summary.OwnerExpires, j.now)
	if hasOwner || j.family.isOpen() {
		return summary.Owner
	}
	return j.cfg.Store.OwnerOf(c.By.Address)
}

func opensStream(changes []*change) bool {
	return slices.ContainsFunc(changes, func(ch *change) bool { return ch.opens })
}

// holderInLog is an aliasLookup.
func (j *job) holderInLog(alias string) (string, error) {
	holder, err := j.cfg.Store.Own().Resolve(j.ctx, alias)
	if errors.Is(err, eventstore.ErrNotFound) {
		return "", nil
	}
	if err != nil {
		return "", j.cannotRead(err)
	}
	return holder, nil
}

func (j *job) addToBatch(ch *change) {
	if len(ch.entries) == 0 {
		return
	}
	f := j.findLocked(ch.family)
	f.changed = true
	f.erased = f.erased || ch.erased
	f.lastAt = j.at
	batch := &j.batch
	batch.Events = append(batch.Events, ch.entries...)
	batch.Streams = append(batch.Streams, ch.rows...)
	const bytesPerRow = 1024 // So many bytes cost about as much to write as one more event.
	j.cost += len(ch.entries) + int(ch.size/bytesPerRow)
	for _, claim := range ch.claims {
		if batch.Aliases == nil {
			batch.Aliases = map[string]string{}
		}
		batch.Aliases[claim.Name] = claim.Stream
	}
}
