package cluster_test

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	natsd "github.com/nats-io/nats-server/v2/server"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/app/cluster"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/projections/relay"
)

// broker is a real NATS server in this process.
type broker struct {
	*natsd.Server
	t       testing.TB
	options natsd.Options
	addr    string
}

func newBroker(t testing.TB, changes ...func(*natsd.Options)) *broker {
	t.Helper()
	addr := apptest.FreeAddress(t)
	port := int(netip.MustParseAddrPort(addr).Port())
	b := &broker{t: t, addr: addr, options: natsd.Options{Host: "127.0.0.1", Port: port, NoLog: true, NoSigs: true}}
	for _, change := range changes {
		change(&b.options)
	}
	b.start()
	t.Cleanup(b.stop)
	return b
}

// start starts a stopped broker again, on the same port.
func (b *broker) start() {
	b.t.Helper()
	apptest.AwaitPorts(b.t, b.addr)
	var err error
	if b.Server, err = natsd.NewServer(b.options.Clone()); err != nil {
		b.t.Fatal(err)
	}
	if b.Start(); !b.ReadyForConnections(apptest.Patience) {
		b.t.Fatal("NATS did not start")
	}
}

func (b *broker) stop() {
	b.Shutdown()
	b.WaitForShutdown()
}

// subscribers counts the subscriptions that a topic's frames would reach.
func (b *broker) subscribers(topic string) int {
	return b.GlobalAccount().Interest(relay.DefaultPrefix + ".frames." + topic)
}

// viaNATS is for an origin or an edge. It turns the metrics on, by which tests watch the relay.
func viaNATS(addr string) func(*app.Options) {
	return func(o *app.Options) { o.Relay, o.MetricsAddr = cluster.NATS{URL: addr}, "127.0.0.1:0" }
}

// edgeNode is an edge in this process, on its origin's clock.
type edgeNode struct {
	*apptest.Client
	app  *app.App
	logs *apptest.Buffer
}

func newEdge(s *apptest.Server, changes ...func(*app.Options)) *edgeNode {
	s.T.Helper()
	origin, _ := url.Parse(s.URL)
	o := app.Options{Addr: "127.0.0.1:0", MetricsAddr: "127.0.0.1:0", Origin: origin, Relay: s.Options.Relay, Now: s.Clock.Now}
	for _, change := range changes {
		change(&o)
	}
	apptest.AwaitPorts(s.T, o.Addr)
	e := &edgeNode{logs: &apptest.Buffer{}}
	var err error
	if e.app, err = cluster.StartEdge(context.Background(), o, o.Relay.(cluster.NATS), slog.New(slog.NewTextHandler(e.logs, nil))); err != nil {
		s.T.Fatal(err)
	}
	e.Client = apptest.NewClient(s.T, e.app.URL)
	s.T.Cleanup(func() {
		if e.stop(); s.T.Failed() {
			s.T.Logf("the edge's log:\n%s", e.logs)
		}
	})
	return e
}

func (e *edgeNode) stop() {
	e.HTTP.CloseIdleConnections()
	if err := e.app.Stop(); err != nil {
		e.T.Error(err)
	}
}

// scrape reads one metric as Prometheus would.
func scrape(c *apptest.Client, a *app.App, name string) float64 {
	c.T.Helper()
	found := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + ` (\S+)$`).FindStringSubmatch(c.Get(a.MetricsURL+"/metrics", "").OK("\n" + name + " ").Body)
	value, err := strconv.ParseFloat(found[1], 64)
	if err != nil {
		c.T.Fatal(err)
	}
	return value
}

func metric(s *apptest.Server, name string) float64 {
	s.T.Helper()
	return scrape(s.Client, s.App, name)
}

func (e *edgeNode) metric(name string) float64 { e.T.Helper(); return scrape(e.Client, e.app, name) }

// awaitRelay waits until the edge hears its origin on NATS, or with 0 until it does not.
func (e *edgeNode) awaitRelay(up float64) *edgeNode {
	e.T.Helper()
	apptest.Eventually(e.T, "the relay to come or go", func() bool { return e.metric("parlor_relay_up") == up })
	return e
}

// awaitFrameByNATS requires that moves reach the edge through NATS.
func (e *edgeNode) awaitFrameByNATS(m apptest.Match) {
	e.T.Helper()
	before, locked := e.metric("parlor_relay_received_total"), false
	apptest.Eventually(e.T, "a frame through NATS", func() bool {
		e.Post(m.API("/lock"), m.Token, obj{"locked": !locked}).OK()
		e.Post(m.API("/lock"), m.Token, obj{"locked": locked}).OK()
		return e.metric("parlor_relay_received_total") > before
	})
}

// natsProxy carries one node's connections to a broker. It records what the node
// sends, and can lose it without closing anything.
type natsProxy struct {
	addr string
	sent apptest.Buffer

	mu   sync.Mutex
	dead bool
}

func newNATSProxy(t testing.TB, to string) *natsProxy {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	c := &natsProxy{addr: listener.Addr().String()}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial("tcp", to)
			if err != nil {
				_ = near.Close()
				continue
			}
			go c.forward(far, io.TeeReader(near, &c.sent))
			go c.forward(near, far)
		}
	}()
	return c
}

func (c *natsProxy) forward(to net.Conn, from io.Reader) {
	defer to.Close()
	piece := make([]byte, 32<<10)
	for lost := false; ; {
		n, err := from.Read(piece)
		c.mu.Lock()
		dead := c.dead
		c.mu.Unlock()
		// TCP does not go on after a hole.
		if lost = lost || dead; err != nil || lost && !dead {
			return
		}
		if !dead {
			_, _ = to.Write(piece[:n])
		}
	}
}

func (c *natsProxy) setDead(dead bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dead = dead
}

// orderedStream follows a stream, and fails the test if its version ever falls.
type orderedStream struct {
	*apptest.Stream
	version int64
}

func newOrderedStream(c *apptest.Client, path string, headers ...string) *orderedStream {
	c.T.Helper()
	return &orderedStream{Stream: c.Stream(path, headers...)}
}

func (r *orderedStream) until(text string) {
	r.T.Helper()
	for {
		fr := r.Until("")
		version, err := strconv.ParseInt(fr.ID, 10, 64)
		if err != nil || version < r.version || !strings.Contains(fr.Data, `"version":`+fr.ID+",") {
			r.T.Fatalf("after version %d came %q: %s", r.version, fr.ID, fr.Data)
		}
		if r.version = version; strings.Contains(fr.Data, text) {
			return
		}
	}
}

// newEdgeProcess starts `parlor edge` as a program of its own.
func newEdgeProcess(t testing.TB, origin, nats string, args ...string) *apptest.Process {
	t.Helper()
	p := apptest.PrepareProcess(t, "", append([]string{"--origin", origin, "--nats", nats}, args...)...)
	p.Edge = true
	p.Start()
	return p
}
