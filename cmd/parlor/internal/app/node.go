package app

import (
	"context"
	"errors"

	"golang.org/x/crypto/acme/autocert"

	"parlor/eventstore"
	"parlor/http/config"
	"parlor/http/games"
	"parlor/projections/stats"
)

// Cluster is what the app of a node asks of its cluster. It is an interface for the same reason as Relay.
type Cluster interface {
	Leading() bool
	// Describe lists the nodes for the desk.
	Describe() []config.Node
	// ShareCertificates extends this node's store of certificates and challenges to all nodes.
	ShareCertificates(local autocert.Cache) autocert.Cache
}

// Lead starts the ordinary server for one term of a node as its cluster's leader. The result has
// no ports of its own: the node passes requests to its Site. The relay feeds the cluster's nodes.
func (a *App) Lead(ctx context.Context, store *eventstore.Store, relay Relay) (*App, error) {
	term := &App{
		Options: a.Options,
		Log:     a.Log,
		Store:   store,
		Metrics: a.Metrics.nested(),
		Budget:  a.Budget,
		URL:     a.URL,
		LANURL:  a.LANURL,
		node:    a,
	}
	term.OnStop(func() error {
		a.Metrics.dropNested()
		return nil
	})
	if err := term.startSite(ctx, relay); err != nil {
		return nil, errors.Join(err, term.Stop())
	}
	return term, nil
}

// Follow keeps the statistics of a node that does not lead current, so that erasures reach
// them and they are ready when it does.
func (a *App) Follow(log *eventstore.Reader) *App {
	follower := &App{Options: a.Options, Log: a.Log}
	follower.Stats = stats.Open(context.Background(), a.Options.Data, games.All.Schema(), log, a.Log)
	follower.OnStop(follower.Stats.Close)
	follower.Background(follower.Stats.Run)
	return follower
}
