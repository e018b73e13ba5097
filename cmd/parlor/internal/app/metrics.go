package app

import (
	"net/http"
	"net/http/pprof"
	"strconv"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"parlor/eventstore/engine"
	"parlor/http/hub"
	"parlor/http/listen"
	"parlor/projections/stats"
)

// Metrics is what Prometheus can read of one process. No label names a match or a person.
type Metrics struct {
	registry *prometheus.Registry
	// inner has the metrics of a node's term as the leader, while there is one.
	inner *atomic.Pointer[prometheus.Registry]
}

func newMetrics(version string) Metrics {
	m := Metrics{registry: prometheus.NewRegistry(), inner: new(atomic.Pointer[prometheus.Registry])}
	m.registry.MustRegister(
		collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name:        "parlor_build_info",
			Help:        "Always 1, with the version as a label.",
			ConstLabels: prometheus.Labels{"version": version},
		}, func() float64 { return 1 }),
	)
	return m
}

// nested returns metrics that are served with these, until dropNested.
func (m Metrics) nested() Metrics {
	registry := prometheus.NewRegistry()
	m.inner.Store(registry)
	return Metrics{registry: registry}
}

func (m Metrics) dropNested() { m.inner.Store(nil) }

// LabelledGauge adds a gauge for one value of a label.
func (m Metrics) LabelledGauge(name, help, label, value string, read func() int) {
	options := prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: prometheus.Labels{label: value}}
	m.registry.MustRegister(prometheus.NewGaugeFunc(options, func() float64 { return float64(read()) }))
}

// Gauge adds a metric that can rise and fall.
func (m Metrics) Gauge(name, help string, read func() int) {
	options := prometheus.GaugeOpts{Name: name, Help: help}
	m.registry.MustRegister(prometheus.NewGaugeFunc(options, func() float64 { return float64(read()) }))
}

// Counter adds a metric that only rises.
func (m Metrics) Counter(name, help string, read func() int64) {
	options := prometheus.CounterOpts{Name: name, Help: help}
	m.registry.MustRegister(prometheus.NewCounterFunc(options, func() float64 { return float64(read()) }))
}

func (m Metrics) histogram(name, help string, least float64, doublings int) prometheus.Observer {
	h := prometheus.NewHistogram(prometheus.HistogramOpts{
		Name:    name,
		Help:    help,
		Buckets: prometheus.ExponentialBuckets(least, 2, doublings+1),
	})
	m.registry.MustRegister(h)
	return h
}

func (m Metrics) watchClients(h *hub.Hub, l *listen.Listener, budget listen.Budget) {
	m.Gauge("parlor_streams", "Clients connected to a stream.", h.Streams)
	m.Gauge("parlor_streams_limit", "The most streams that this process will hold.", func() int { return budget.Streams })
	m.Gauge("parlor_connections", "Open connections, streams included.", func() int { return l.Counts().Open })
	m.Counter("parlor_connections_shed_total", "Idle or stalled connections closed to make room.", func() int64 { return l.Counts().Shed })
	m.Counter("parlor_connections_refused_total", "Requests refused for want of a connection.", func() int64 { return l.Counts().Refused })
}

// statusClientLeft is nginx's number for a request whose client did not wait.
// Phones do that all the time, and it must not look like the server's failure.
const statusClientLeft = 499

// statusWriter remembers a response's status.
type statusWriter struct {
	http.ResponseWriter
	status int
}

func (w *statusWriter) WriteHeader(status int) {
	w.status = status
	w.ResponseWriter.WriteHeader(status)
}

// Unwrap is for http.ResponseController.
func (w *statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (m Metrics) countRequests(next http.Handler) http.Handler {
	requests := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "parlor_requests_total",
		Help: "Requests answered, by status.",
	}, []string{"code"})
	m.registry.MustRegister(requests)
	// Prometheus sees no rise in a counter that first appears above 0, so an alert would miss the first failures.
	requests.WithLabelValues("500")
	requests.WithLabelValues("503")
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := &statusWriter{ResponseWriter: w, status: http.StatusOK}
		next.ServeHTTP(reply, r)
		if reply.status >= http.StatusInternalServerError && r.Context().Err() != nil {
			reply.status = statusClientLeft
		}
		requests.WithLabelValues(strconv.Itoa(reply.status)).Inc()
	})
}

// watchCommits returns what the engine should call after each commit.
func (m Metrics) watchCommits() func(engine.Commit) {
	took := m.histogram("parlor_commit_seconds", "Time to write and sync one batch.", 0.00025, 14)
	commands := m.histogram("parlor_batch_commands", "Commands in one commit.", 1, 11)
	events := m.histogram("parlor_batch_events", "Events in one commit.", 1, 14)
	return func(c engine.Commit) {
		took.Observe(c.Took.Seconds())
		commands.Observe(float64(c.Commands))
		events.Observe(float64(c.Events))
	}
}

func (m Metrics) watchEngine(e *engine.Engine, p *stats.Projector) {
	m.Gauge("parlor_queue_depth", "Commands waiting for the engine.", e.Waiting)
	m.Gauge("parlor_projection_lag_events", "Events that the statistics have yet to take in.", func() int { return int(p.Status().Lag) })
}

func (m Metrics) watchBounds(e *engine.Engine, bounds engine.Bounds) {
	m.Gauge("parlor_hosted_open_bytes", "Seats, tickets and settings of unfinished matches in memory.",
		func() int { return int(e.Usage().Open) })
	m.Gauge("parlor_hosted_open_bytes_limit", "The bound on that, or 0 for none.", func() int { return int(bounds.Open) })
	m.Gauge("parlor_hosted_daily_bytes", "What hosts have stored lately, against the bound for a day.",
		func() int { return int(e.Usage().Daily) })
	m.Gauge("parlor_hosted_daily_bytes_limit", "The bound on that, or 0 for none.", func() int { return int(bounds.Daily) })
	m.Counter("parlor_hosted_refusals_total", "Commands refused by a bound on what hosts store.", func() int64 { return e.Usage().Refused })
}

// handler serves the metrics and Go's profiles. It leaves out the profile of
// the command line, which may hold tokens.
func (m Metrics) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		all := prometheus.Gatherers{m.registry}
		if inner := m.inner.Load(); inner != nil {
			all = append(all, inner)
		}
		promhttp.HandlerFor(all, promhttp.HandlerOpts{}).ServeHTTP(w, r)
	})
	mux.HandleFunc("GET /debug/pprof/", pprof.Index)
	mux.HandleFunc("GET /debug/pprof/profile", pprof.Profile)
	mux.HandleFunc("GET /debug/pprof/trace", pprof.Trace)
	return mux
}
