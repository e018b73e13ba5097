package main

import (
	"net/http"
	"testing"
)

func TestStreamsLeaveRoomForCommands(t *testing.T) {
	t.Parallel()
	s := newServer(t, func(o *options) { o.maxConnections = 8 })
	m := s.newMatch(obj{"name": "Full house"})
	var streams []*frames
	for range 6 {
		streams = append(streams, s.stream(m.api("/stream")))
	}
	if refused := s.get(m.api("/stream"), "").is(http.StatusServiceUnavailable, "as many live connections"); refused.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	// Each visitor leaves a connection idle, and together they are more than fit.
	for _, name := range []string{"Ada", "Bo", "Cy", "Di", "Ed"} {
		visitor := newClient(t, s.url)
		eventually(t, "a join", func() bool { return visitor.post(m.JoinAll, "", obj{"name": name}).status == http.StatusOK })
	}
	for _, stream := range streams {
		stream.until(`"players":5`)
	}
	streams[0].close()
	eventually(t, "a stream's place to come free", func() bool { return s.app.hub.Streams() == 5 })
	newClient(t, s.url).stream(m.api("/stream")).until(`"players":5`)
}
