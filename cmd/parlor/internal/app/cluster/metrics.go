package cluster

import (
	"parlor/cmd/parlor/internal/app"
	"parlor/eventstore/cluster"
	"parlor/http/edge"
	"parlor/projections/relay"
)

func watchRelay(m app.Metrics, connected func() bool) {
	up := func() int { return oneIf(connected()) }
	m.Gauge("parlor_relay_up", "1 while an origin reaches NATS, or an edge hears its origin there.", up)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func watchCluster(m app.Metrics, n *cluster.Node) {
	for place, node := range n.Nodes() {
		gauge := func(name, help string, read func(cluster.Status) int) {
			m.LabelledGauge(name, help, "node", node.Addr, func() int { return read(n.Nodes()[place]) })
		}
		gauge("parlor_cluster_node_up", "1 while this node hears that one.", func(s cluster.Status) int { return oneIf(s.Up) })
		gauge("parlor_cluster_leader", "1 for the node that leads.", func(s cluster.Status) int { return oneIf(s.Leader) })
		gauge("parlor_cluster_lag_commits", "Commits that a node's log lacks.", func(s cluster.Status) int { return int(s.Lag) })
	}
}

func watchPublisher(m app.Metrics, p *relay.Publisher) {
	watchRelay(m, p.Connected)
	m.Gauge("parlor_relay_topics", "Games whose frames are being paced for NATS.", p.Topics)
	m.Counter("parlor_relay_published_total", "Frames published to NATS.", p.Published)
}

func watchEdge(m app.Metrics, e *edge.Edge, s *relay.Subscriber) {
	watchRelay(m, s.Connected)
	m.Counter("parlor_relay_received_total", "Frames received from NATS.", s.Received)
	m.Counter("parlor_origin_fetches_total", "Views fetched from the origin.", e.Fetches)
}
