package cluster_test

import (
	"context"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/apptest"
)

func TestTheDeploymentPageHasEveryMetricAndNoOther(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr), func(o *app.Options) {
		o.Backups = app.Backups{Dir: t.TempDir(), Every: time.Hour, Keep: 1}
	})
	e := newEdge(s)
	e.Get("/rules", "").OK()
	names := func(pattern, text string) []string {
		set := map[string]bool{}
		for _, found := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
			set[found[1]] = true
		}
		return slices.Sorted(maps.Keys(set))
	}
	// These need a certificate authority or a cluster, so e2e/acme and e2e/nodes check that they are served.
	const elsewhere = `# TYPE parlor_certificate_expiry_timestamp_seconds
# TYPE parlor_cluster_node_up
# TYPE parlor_cluster_leader
# TYPE parlor_cluster_lag_commits
`
	served := names(`# TYPE (parlor_\w+)`, elsewhere+s.Get(s.App.MetricsURL+"/metrics", "").OK().Body+e.Get(e.app.MetricsURL+"/metrics", "").OK().Body)
	page, err := os.ReadFile("../../../../docs/deployment.md")
	if err != nil {
		t.Fatal(err)
	}
	if listed := names("`(parlor_\\w+)`", string(page)); len(served) == 0 || !slices.Equal(listed, served) {
		t.Errorf("docs/deployment.md lists\n%v\nbut these are served:\n%v", listed, served)
	}
}

func TestMetricsFollowAMatchAndArePrivate(t *testing.T) {
	t.Parallel()
	if s := apptest.NewServer(t); s.App.MetricsURL != "" {
		t.Errorf("metrics are served by default, at %s", s.App.MetricsURL)
	}
	s := apptest.NewServer(t, viaNATS(newBroker(t).addr))
	e := newEdge(s)
	m := s.NewMatch(obj{"name": "Friday"})
	s.Stream(m.API("/stream"))
	e.Stream(m.API("/stream"))
	e.Stream(m.API("/stream"))
	want := map[string]float64{"parlor_streams": 1, "parlor_queue_depth": 0, "parlor_projection_lag_events": 0, `parlor_requests_total{code="404"}`: 4}
	for _, name := range []string{"parlor_commit_seconds_count", "parlor_batch_commands_sum", "parlor_batch_events_sum"} {
		want[name] = metric(s, name) + 3
	}
	s.Join(m, "Ada", "Bob", "Cy")
	for _, c := range []*apptest.Client{s.Client, e.Client} {
		c.Get("/metrics", apptest.AdminToken).Is(http.StatusNotFound)
		c.Get("/debug/pprof/", apptest.AdminToken).Is(http.StatusNotFound)
	}
	s.WaitForStats()
	for name, value := range want {
		if got := metric(s, name); got != value {
			t.Errorf("%s is %v, want %v", name, got, value)
		}
	}
	if streams, took := e.metric("parlor_streams"), metric(s, "parlor_commit_seconds_sum"); streams != 2 || took <= 0 {
		t.Errorf("the edge has %v streams, and commits took %v s", streams, took)
	}
	s.Get(s.App.MetricsURL+"/metrics", "").OK("go_goroutines").Lacks(m.ID, "Ada")
	s.Get(s.App.MetricsURL+"/debug/pprof/goroutine", "").OK()
	s.Get(s.App.MetricsURL+"/debug/pprof/cmdline", "").Is(http.StatusNotFound)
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
	e := newEdge(apptest.NewServer(t, viaNATS(newBroker(t).addr)), func(o *app.Options) { o.Origin, _ = url.Parse(slow.URL) })
	request, _ := http.NewRequestWithContext(waiting, http.MethodGet, e.URL+"/rules", nil)
	if res, err := e.HTTP.Do(request); err == nil {
		t.Fatal("answered with", res.Status, res.Body.Close())
	}
	scrape := func() apptest.Response { return e.Get(e.app.MetricsURL+"/metrics", "") }
	apptest.Eventually(t, "the request to be counted", func() bool { return strings.Contains(scrape().Body, `parlor_requests_total{code="499"} 1`) })
	scrape().OK(`parlor_requests_total{code="500"} 0`, `parlor_requests_total{code="503"} 0`)
}
