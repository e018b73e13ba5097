package cluster

import (
	"context"
	"errors"
	"fmt"

	"parlor/eventstore"
)

// upgradeAdvice follows an objection to another node's version.
const upgradeAdvice = "nodes can be upgraded one at a time only while the format and the events stay the same, " +
	"so stop them all, and start them with one version"

// objection says why this node cannot work with the one at a place, or returns nil.
func (n *Node) objection(place int, g greeting) error {
	addr := n.cfg.Peers[place]
	history := n.mark.Load().History
	switch {
	case g.Format != eventstore.Format():
		return fmt.Errorf("node %s (Parlor %s) has log format %d, and %s has %d: %s",
			addr, g.Version, g.Format, n.cfg.Addr, eventstore.Format(), upgradeAdvice)
	case g.Events != shortHash(n.cfg.Events...):
		return fmt.Errorf("node %s (Parlor %s) has another set of events than %s (Parlor %s): %s",
			addr, g.Version, n.cfg.Addr, n.cfg.Version, upgradeAdvice)
	case g.Place != place || g.Size != len(n.cfg.Peers):
		return fmt.Errorf("node %s has other --cluster-peers than %s: give every node the same list, in the same order", addr, n.cfg.Addr)
	case history != "" && g.History != "" && g.History != history:
		return fmt.Errorf("node %s has a different history from %s, as they were in different clusters: "+
			"empty the data folder of the one whose games you do not want", addr, n.cfg.Addr)
	}
	return nil
}

func errDiverged(stray, other string) error {
	return fmt.Errorf("node %s has a different history from %s, with events that are not there; neither is overwritten. "+
		"To give up those events, start %[1]s with an empty data folder", stray, other)
}

func (n *Node) logObjection(place int, objection error) {
	if objection != nil && n.peers.isNewObjection(place, objection) {
		n.log.Error("refusing a node", "node", n.cfg.Peers[place], "error", objection)
	}
}

// Check returns why the nodes that are running refuse this one, unless one of them accepts it.
// Call it before migrating the log, which they could not follow.
func (n *Node) Check(ctx context.Context) error {
	var objections []error
	for _, answer := range n.greetAll(ctx) {
		if answer.err != nil {
			continue
		}
		objection := n.objection(answer.place, answer.greeting)
		if objection == nil {
			return nil
		}
		objections = append(objections, objection)
	}
	return errors.Join(objections...)
}
