package api_test

import (
	"net/http"
	"testing"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestStreamsLeaveRoomForCommands(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, func(o *app.Options) { o.MaxConnections = 8 })
	m := s.NewMatch(obj{"name": "Full house"})
	var streams []*apptest.Stream
	for range 6 {
		streams = append(streams, s.Stream(m.API("/stream")))
	}
	if refused := s.Get(m.API("/stream"), "").Is(http.StatusServiceUnavailable, "as many live connections"); refused.Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	// Each visitor leaves a connection idle, and together they are more than fit.
	for _, name := range []string{"Ada", "Bo", "Cy", "Di", "Ed"} {
		visitor := apptest.NewClient(t, s.URL)
		apptest.Eventually(t, "a join", func() bool { return visitor.Post(m.JoinAll, "", obj{"name": name}).Status == http.StatusOK })
	}
	for _, stream := range streams {
		stream.Until(`"players":5`)
	}
	streams[0].Close()
	apptest.Eventually(t, "a stream's place to come free", func() bool { return s.App.Hub.Streams() == 5 })
	apptest.NewClient(t, s.URL).Stream(m.API("/stream")).Until(`"players":5`)
}
