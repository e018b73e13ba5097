// Package cluster adds what needs NATS to an app: a server's relay, edges, and the nodes of a cluster.
package cluster

import (
	"parlor/cmd/parlor/internal/app"
	"parlor/projections/live"
	"parlor/projections/relay"
)

// NATS is the relay that publishes frames to NATS.
type NATS relay.Config

// Start returns the sink that feeds the edges. NATS need not be up.
func (n NATS) Start(a *app.App) (live.Sink, error) {
	publisher, err := relay.NewPublisher(relay.Config(n), a.Options.Clock(), a.Log)
	if err != nil {
		return nil, err
	}
	a.Background(publisher.Run)
	watchPublisher(a.Metrics, publisher)
	return publisher, nil
}
