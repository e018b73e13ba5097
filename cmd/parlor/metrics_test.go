package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
)

func TestMetricsFollowAMatchAndArePrivate(t *testing.T) {
	t.Parallel()
	if s := newServer(t); s.app.metricsURL != "" {
		t.Errorf("metrics are served by default, at %s", s.app.metricsURL)
	}
	s := newServer(t, viaNATS(newBroker(t).addr))
	e, m := s.newEdge(), s.newMatch(obj{"name": "Friday"})
	s.stream(m.api("/stream"))
	e.stream(m.api("/stream"))
	e.stream(m.api("/stream"))
	want := map[string]float64{"parlor_streams": 1, "parlor_queue_depth": 0, "parlor_projection_lag_events": 0, `parlor_requests_total{code="404"}`: 4}
	for _, name := range []string{"parlor_commit_seconds_count", "parlor_batch_commands_sum", "parlor_batch_events_sum"} {
		want[name] = s.metric(name) + 3
	}
	s.join(m, "Ada", "Bob", "Cy")
	for _, c := range []*client{s.client, e.client} {
		c.get("/metrics", adminToken).is(http.StatusNotFound)
		c.get("/debug/pprof/", adminToken).is(http.StatusNotFound)
	}
	s.statsCatchUp()
	for name, value := range want {
		if got := s.metric(name); got != value {
			t.Errorf("%s is %v, want %v", name, got, value)
		}
	}
	if streams, took := e.metric("parlor_streams"), s.metric("parlor_commit_seconds_sum"); streams != 2 || took <= 0 {
		t.Errorf("the edge has %v streams, and commits took %v s", streams, took)
	}
	s.get(s.app.metricsURL+"/metrics", "").ok("go_goroutines").lacks(m.ID, "Ada")
	s.get(s.app.metricsURL+"/debug/pprof/goroutine", "").ok()
	s.get(s.app.metricsURL+"/debug/pprof/cmdline", "").is(http.StatusNotFound)
}

func TestAClientThatLeavesIsNotCountedAsAFailure(t *testing.T) {
	t.Parallel()
	waiting, leave := context.WithCancel(t.Context())
	defer leave()
	slow := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		leave()
		<-r.Context().Done()
	}))
	t.Cleanup(slow.Close)
	e := newServer(t, viaNATS(newBroker(t).addr)).newEdge(func(o *options) { o.origin, _ = url.Parse(slow.URL) })
	request, _ := http.NewRequestWithContext(waiting, http.MethodGet, e.url+"/rules", nil)
	if res, err := e.http.Do(request); err == nil {
		t.Fatal("answered with", res.Status, res.Body.Close())
	}
	scrape := func() response { return e.get(e.app.metricsURL+"/metrics", "") }
	eventually(t, "the request to be counted", func() bool { return strings.Contains(scrape().body, `parlor_requests_total{code="499"} 1`) })
	scrape().ok(`parlor_requests_total{code="500"} 0`, `parlor_requests_total{code="503"} 0`)
}
