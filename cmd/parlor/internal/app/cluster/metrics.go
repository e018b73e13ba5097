package cluster

import (
	"parlor/cmd/parlor/internal/app"
	"parlor/http/edge"
	"parlor/projections/relay"
)

func watchRelay(m app.Metrics, connected func() bool) {
	m.Gauge("parlor_relay_up", "1 while an origin reaches NATS, or an edge hears its origin there.", func() int {
		if connected() {
			return 1
		}
		return 0
	})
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
