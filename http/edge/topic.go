package edge

import (
	"context"
	"path"
	"time"

	"github.com/oklog/ulid/v2"

	"parlor/http/games"
)

// topicAt returns the topic of the view at dir, or "". A topic becomes part of a
// NATS subject, where * and > are wildcards, so only a ULID or a game's name will do.
func topicAt(dir string) string {
	topic := path.Base(dir)
	if games.All.IsTopic(topic) && (dir == pathOf(topic) || dir == matchPath(topic)) {
		return topic
	}
	if _, err := ulid.ParseStrict(topic); err == nil && dir == matchPath(topic) {
		return topic
	}
	return ""
}

// pathOf is where the origin serves a topic's view.
func pathOf(topic string) string {
	if games.All.IsTopic(topic) {
		return "/api/" + topic + "/"
	}
	return matchPath(topic)
}

func matchPath(id string) string { return "/api/matches/" + id + "/" }

// outageLimit is how long streams stay open on a view that cannot be checked.
// It outlasts an origin's restart, and after it pages show that they are offline.
const outageLimit = 30 * time.Second

// watch keeps a topic current for as long as it has clients.
func (e *Edge) watch(topic string) (stop func()) {
	ctx, stop := context.WithCancel(context.Background())
	var failingSince time.Time
	catchUp := func() bool {
		known := e.hub.Version(topic)
		f, err := e.fetcher.fresh(ctx, topic)
		switch {
		case ctx.Err() != nil:
		case err == nil && f.Version >= known:
			failingSince = time.Time{}
			e.hub.Publish(f)
			return true
		case err == nil:
			// The hub would drop every frame until the origin had caught up with it.
			e.cfg.Log.Warn("the origin is behind this edge: it was restored, or another site has the same --nats-prefix", "topic", topic)
			e.hub.Rewind(f)
		case e.cfg.CutOff != nil && e.cfg.CutOff():
			e.hub.Drop(topic)
		case failingSince.IsZero():
			failingSince = e.cfg.Hub.Now()
		case e.cfg.Hub.Now().Sub(failingSince) > outageLimit:
			e.hub.Drop(topic)
		}
		return false
	}
	e.following.Go(func() { e.cfg.Relay.Follow(ctx, topic, e.hub, catchUp) })
	return stop
}
