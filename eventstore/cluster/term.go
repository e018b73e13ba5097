package cluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"parlor/eventstore"
)

const (
	// leaseLength is how long a leader may serve after it has sent a message, once a quorum has taken
	// the next one too. A successor may see a dead leader's last message only after the election, but
	// saw the one before in time. Elections take longer than this, so it seldom has to wait.
	leaseLength = 3 * time.Second
	// leaseMargin allows for clocks that run at different rates.
	leaseMargin = 250 * time.Millisecond
	// renewAfter is how long an idle leader goes without a message.
	renewAfter = 400 * time.Millisecond
)

var errTermOver = errors.New("the term is over")

// term is one spell of this node as the leader. It is its store's eventstore.Replicator.
// The first error ends it for good: only reading the stream can tell what became of that message.
type term struct {
	node   *Node
	stream *stream
	ctx    context.Context //nolint:containedctx // It ends with the term.
	end    context.CancelCauseFunc
	// renewed is when the lease began: when the last acknowledged message but one was sent.
	renewed atomic.Pointer[time.Time]

	// mu is held while publishing, so that nothing comes between the parts of a commit.
	mu sync.Mutex
	// published is the sequence of the last acknowledged message, and mark that of the last commit in the stream.
	published uint64
	mark      eventstore.Mark
	// sent is when that message was sent.
	sent time.Time
	// stored is the sequence up to which this node's log has every commit.
	stored uint64
}

func newTerm(ctx context.Context, n *Node, s *stream, after uint64) *term {
	t := &term{node: n, stream: s, published: after, stored: after, mark: *n.mark.Load()}
	t.ctx, t.end = context.WithCancelCause(ctx)
	t.renewed.Store(&time.Time{})
	return t
}

// run returns an error only if the program cannot lead at all.
func (t *term) run() error {
	n := t.node
	var upkeep sync.WaitGroup
	defer upkeep.Wait()
	defer t.end(errTermOver)
	// The first message shuts out earlier leaders, and the second gives the lease.
	for range 2 {
		if err := t.signal(kindLease); err != nil {
			n.log.Debug("cannot take the lead", "error", err)
			return nil
		}
	}
	upkeep.Go(t.keepLease)
	upkeep.Go(t.keepTrimming)
	n.store.SetReplicator(t)
	stop, err := t.begin()
	if err != nil && t.ctx.Err() != nil {
		n.log.Warn("lost the lead while taking it", "error", context.Cause(t.ctx))
		return nil
	}
	if err != nil {
		return err
	}
	n.term.Store(t)
	n.current.Store(true)
	n.peers.announce()
	n.log.Info("this node leads the cluster", "commit", n.mark.Load().Number)

	for t.ctx.Err() == nil && t.stream.isLeader() && !n.isRetiring() {
		sleep(t.ctx, readEvery)
	}
	n.term.Store(nil)
	if err := stop(); err != nil {
		n.log.Warn("cannot stop leading cleanly", "error", err)
	}
	n.peers.lose(n.place, nil) // This node's own connections to itself lead nowhere now.
	if err := t.signal(kindRelease); err != nil {
		n.log.Warn("this node has lost the lead", "error", err)
	} else {
		n.log.Info("this node has handed the lead over")
	}
	return nil
}

func (t *term) begin() (stop func() error, _ error) {
	if err := t.node.store.Settle(t.ctx); err != nil {
		return nil, err
	}
	return t.node.roles.Lead(t.ctx, t.node.store)
}

// holdsLease asks both clocks, because the monotonic one may stand still while a machine is suspended.
func (t *term) holdsLease() bool {
	renewed := *t.renewed.Load()
	now := time.Now()
	return now.Sub(renewed) < leaseLength && now.Round(0).Sub(renewed.Round(0)) < leaseLength && t.ctx.Err() == nil
}

// publish needs mu.
func (t *term) publish(m message) error {
	if t.ctx.Err() != nil {
		return context.Cause(t.ctx)
	}
	sent := time.Now()
	sequence, err := t.stream.publish(t.ctx, m, t.published)
	if err != nil {
		t.end(fmt.Errorf("a quorum has not confirmed a message: %w", err))
		return context.Cause(t.ctx)
	}
	t.published = sequence
	t.renewed.Store(new(t.sent))
	t.sent = sent
	return nil
}

// signal publishes a message that is no commit. Nothing follows a release.
func (t *term) signal(kind byte) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.publish(message{kind: kind, number: t.mark.Number})
	if err == nil && t.mark.Number == t.node.mark.Load().Number {
		t.stored = t.published
	}
	if kind == kindRelease {
		t.end(errTermOver)
	}
	return err
}

// Replicate implements eventstore.Replicator.
func (t *term) Replicate(change []byte) (eventstore.Mark, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	sealed, err := seal(t.mark, change)
	if err != nil {
		return eventstore.Mark{}, err
	}
	next := markAfter(t.mark, sealed)
	for offset := 0; offset < len(sealed); offset += partBytes {
		end := min(offset+partBytes, len(sealed))
		m := message{kind: kindPart, number: next.Number, offset: int64(offset), data: sealed[offset:end]}
		if end == len(sealed) {
			m.kind = kindLastPart
		}
		if err := t.publish(m); err != nil {
			return eventstore.Mark{}, err
		}
	}
	t.mark = next
	return next, nil
}

// Finished implements eventstore.Replicator. A node whose own disk fails gives way to another.
func (t *term) Finished(err error) {
	if err != nil {
		t.end(err)
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	mark := t.mark
	t.node.mark.Store(&mark)
	t.stored = t.published
}

func (t *term) storedThrough() uint64 {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.stored
}

func (t *term) lastSent() time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.sent
}

func (t *term) keepLease() {
	for t.ctx.Err() == nil {
		if idle := time.Since(t.lastSent()); idle < renewAfter {
			sleep(t.ctx, renewAfter-idle)
		} else {
			_ = t.signal(kindLease) // An error ends the term.
		}
	}
}
