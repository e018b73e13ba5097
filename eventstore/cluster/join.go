package cluster

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"parlor/eventstore"
)

// join gives a log that is in no cluster the cluster's history. It copies the log of a node that has
// joined. If none has, the longest log of all founds the cluster, so every node must be there.
func (n *Node) join(ctx context.Context) error {
	n.log.Info("joining the cluster, which needs most of its members, or all nodes if it is new", "peers", n.cfg.Peers)
	for ctx.Err() == nil {
		done, err := n.tryToJoin(ctx)
		if err != nil || done {
			return err
		}
		sleep(ctx, greetEvery)
	}
	return ctx.Err()
}

func (n *Node) tryToJoin(ctx context.Context) (done bool, _ error) {
	others := n.greetAgreeing(ctx)
	if source, found := furthestMember(others); found {
		// Without a quorum of members, the missing ones may have commits that this one lacks.
		if source.Commit > 0 && countMembers(others) < n.quorum() {
			return false, nil
		}
		return n.copyFrom(ctx, source.Place)
	}
	if len(others) < len(n.Others()) {
		return false, nil
	}
	own, err := n.ownGreeting(ctx)
	if err != nil {
		return false, err
	}
	founder := slices.MaxFunc(append(others, own), func(a, b greeting) int {
		return cmp.Or(cmp.Compare(a.Tip.Position, b.Tip.Position), cmp.Compare(b.Place, a.Place))
	})
	if founder.LacksTip {
		return false, errDiverged(n.cfg.Addr, n.cfg.Peers[founder.Place])
	}
	if founder.Place != n.place {
		return false, nil
	}
	for _, other := range others {
		// A node with another history stops by itself.
		if extends, err := n.extends(ctx, other.Tip); err != nil || !extends {
			return false, err
		}
	}
	if err := n.found(ctx); err != nil {
		return false, err
	}
	n.log.Info("founded the cluster with this node's log", "events", own.Tip.Position)
	return true, nil
}

var errMajorityLost = errors.New("most nodes have lost their data")

// awaitLostMajority returns errMajorityLost once all nodes answer, and too few have the history to
// make a quorum. JetStream's elections would then be decided by nodes that remember nothing.
func (n *Node) awaitLostMajority(ctx context.Context) error {
	isLost := func(others []greeting) bool {
		return len(others) == len(n.Others()) && 1+countMembers(others) < n.quorum()
	}
	for ; ctx.Err() == nil; sleep(ctx, greetEvery) {
		// Before the first commit the others have yet to join, and what was last heard of them may be from then.
		if n.mark.Load().Number > 0 && isLost(n.peers.agreeing()) && isLost(n.greetAgreeing(ctx)) {
			return errMajorityLost
		}
	}
	return ctx.Err()
}

// leave makes the node join again.
func (n *Node) leave() error {
	n.mark.Store(&eventstore.Mark{})
	return n.forgetStream()
}

func countMembers(nodes []greeting) int {
	members := 0
	for _, g := range nodes {
		if g.History != "" {
			members++
		}
	}
	return members
}

func furthestMember(nodes []greeting) (furthest greeting, found bool) {
	for _, g := range nodes {
		if g.History != "" && (!found || g.Commit > furthest.Commit) {
			furthest = g
			found = true
		}
	}
	return furthest, found
}

func (n *Node) found(ctx context.Context) error {
	mark := eventstore.Mark{History: rand.Text(), Key: make([]byte, keySize)}
	_, _ = rand.Read(mark.Key) // It cannot fail.
	if err := n.forgetStream(); err != nil {
		return err
	}
	if err := n.store.Found(ctx, mark); err != nil {
		return err
	}
	return n.adopt(mark)
}

// forgetStream removes what JetStream kept for an earlier life of this folder.
func (n *Node) forgetStream() error { return os.RemoveAll(filepath.Join(n.cfg.Dir, Folder)) }

// adopt makes the node a member at a mark, which its log has.
func (n *Node) adopt(mark eventstore.Mark) error {
	if mark.History == "" {
		return errors.New("the log belongs to no cluster")
	}
	if err := os.MkdirAll(n.streamDir(mark), 0o700); err != nil {
		return err
	}
	n.mark.Store(&mark)
	return nil
}
