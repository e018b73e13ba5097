package cluster

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/time/rate"
)

// readEvery is how often a follower looks for new messages.
const readEvery = 50 * time.Millisecond

// errBehind is a stream that does not continue this node's log.
var errBehind = errors.New("the stream no longer has the commits that this node needs")

// follower applies the stream to the log, and takes the lead when JetStream gives it to this node.
type follower struct {
	node   *Node
	stream *stream
	// read is the sequence of the last message that was dealt with.
	read uint64
	// parts is the beginning of the next commit.
	parts    []byte
	lease    leaseWatch
	warnings rate.Sometimes
}

// leaseWatch works out when the last leader's lease has surely run out, by this node's clock alone.
type leaseWatch struct {
	ends time.Time
	// last is the sequence of the message that was seen last, and seenAt is when.
	last   uint64
	seenAt time.Time
}

// note relies on a message being sent before it is seen.
func (w *leaseWatch) note(m message, sequence uint64, now time.Time) {
	began := now
	if w.last > 0 && sequence == w.last+1 {
		began = w.seenAt
	}
	w.ends = began.Add(leaseLength + leaseMargin)
	if m.kind == kindRelease {
		w.ends = time.Time{}
	}
	w.last = sequence
	w.seenAt = now
}

// takeTurn follows until the node leads or must copy a log, and then does that.
func (f *follower) takeTurn(ctx context.Context) error {
	n := f.node
	stop := n.roles.Follow(n.store.Reader)
	err := f.follow(ctx)
	if err := stop(); err != nil {
		n.log.Warn("cannot stop following", "error", err)
	}
	if errors.Is(err, errBehind) {
		return f.copyLog(ctx)
	}
	if err != nil {
		return err
	}
	return f.lead(ctx)
}

// follow returns nil once this node may claim the lead.
func (f *follower) follow(ctx context.Context) error {
	n := f.node
	for ; ctx.Err() == nil; sleep(ctx, readEvery) {
		err := f.applyAll(ctx)
		n.current.Store(err == nil)
		if err == nil {
			err = n.store.Scrub(ctx)
		}
		if err == nil && f.mayClaim() {
			err = n.store.ProbeDisk(ctx)
			if err == nil {
				return nil
			}
		}
		switch {
		case errors.Is(err, errBehind):
			return err
		case !f.stream.server.JetStreamEnabled():
			return errors.New("JetStream has stopped, as it does when the disk is full or failing")
		case errors.Is(err, nats.ErrNoResponders):
			if err := f.stream.create(ctx); err != nil {
				n.log.Debug("cannot make the stream yet", "error", err)
			}
		case err != nil && ctx.Err() == nil:
			f.warnings.Do(func() { n.log.Error("cannot keep this node's log current", "error", err) })
			f.stream.stepDown()
			sleep(ctx, time.Second)
		case n.isRetiring():
			f.stream.stepDown()
		}
	}
	return ctx.Err()
}

func (f *follower) mayClaim() bool {
	return f.stream.isLeader() && time.Now().After(f.lease.ends) && !f.node.isRetiring()
}

func (f *follower) applyAll(ctx context.Context) error {
	for {
		m, sequence, err := f.stream.next(ctx, f.read)
		if errors.Is(err, errEndOfStream) {
			return nil
		}
		if err != nil {
			return err
		}
		f.lease.note(m, sequence, time.Now())
		if err := f.take(ctx, m); err != nil {
			return err
		}
		f.read = sequence
	}
}

// take may be given a message again after an error.
func (f *follower) take(ctx context.Context, m message) error {
	n := f.node
	mark := *n.mark.Load()
	if m.number <= mark.Number {
		f.parts = nil
		return nil
	}
	if m.offset == 0 {
		f.parts = nil // A leader may have died half way through a commit of this number.
	}
	isPart := m.kind == kindPart || m.kind == kindLastPart
	if !isPart || m.number != mark.Number+1 || m.offset != int64(len(f.parts)) {
		return errBehind
	}
	sealed := append(f.parts, m.data...) //nolint:gocritic // The parts must stay as they are if the commit fails.
	if m.kind == kindPart {
		f.parts = sealed
		return nil
	}
	change, err := unseal(mark, sealed)
	if err != nil {
		return errBehind // Copying checks the history, and refuses one that differs.
	}
	next := markAfter(mark, sealed)
	if err := n.store.Apply(ctx, change, next); err != nil {
		return errors.Join(err, n.reloadMark(ctx))
	}
	f.parts = nil
	n.mark.Store(&next)
	return nil
}

// copyLog makes one try at copying the log of a node that is ahead.
func (f *follower) copyLog(ctx context.Context) error {
	n := f.node
	ctx, cancel := context.WithCancel(ctx)
	var declining sync.WaitGroup
	defer declining.Wait()
	defer cancel()
	declining.Go(func() { f.keepDeclining(ctx) })
	for ctx.Err() == nil {
		source, found := furthestMember(n.peers.agreeing())
		if found && source.Commit > n.mark.Load().Number {
			_, err := n.copyFrom(ctx, source.Place)
			f.parts = nil
			f.read = 0
			return err
		}
		f.warnings.Do(func() { n.log.Warn("waiting for a node to copy the log from", "reason", errBehind) })
		sleep(ctx, greetEvery)
	}
	return nil
}

// keepDeclining passes the lead on whenever JetStream elects this node. Its replica of the stream
// is current long before its log is, and nobody would lead until a copy of minutes had ended.
func (f *follower) keepDeclining(ctx context.Context) {
	for ; ctx.Err() == nil; sleep(ctx, greetEvery) {
		f.stream.stepDown()
	}
}

// lead claims the lead, and returns when the term is over.
func (f *follower) lead(ctx context.Context) error {
	n := f.node
	n.leadMu.Lock()
	defer n.leadMu.Unlock()
	if n.isRetiring() {
		return nil
	}
	t := newTerm(ctx, n, f.stream, f.read)
	err := t.run()
	// The stream is read again from where the log is known to be, since it may hold a commit that failed here.
	f.parts = nil
	f.read = t.storedThrough()
	return errors.Join(err, n.reloadMark(ctx))
}
