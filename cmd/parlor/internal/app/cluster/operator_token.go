package cluster

import (
	"context"
	"errors"

	"parlor/domain"
	"parlor/eventstore/cluster"
)

var errNotLeading = errors.New("the cluster has no leader just now; try again in a moment")

// answerTokenRequests lets parlor operator-link work on any node.
func (n *node) answerTokenRequests() {
	cluster.Answer(n.Node, "/operator-token", func(ctx context.Context, key domain.Key) (bool, error) {
		o := n.origin.Load()
		if o == nil {
			return false, errNotLeading
		}
		return true, o.ReplaceAdminToken(ctx, key)
	})
}

func (n *node) sendToken(ctx context.Context, key domain.Key) error {
	leader, known := n.Leader()
	if !known {
		return errNotLeading
	}
	ctx, cancel := context.WithTimeout(ctx, askLimit)
	defer cancel()
	_, err := cluster.Ask[bool](ctx, n.Node, leader, "/operator-token", key)
	return err
}
