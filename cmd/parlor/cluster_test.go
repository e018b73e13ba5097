package main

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
	b := &broker{t: t, options: natsd.Options{Host: "127.0.0.1", Port: natsd.RANDOM_PORT, NoLog: true, NoSigs: true}}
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
	var err error
	if b.Server, err = natsd.NewServer(b.options.Clone()); err != nil {
		b.t.Fatal(err)
	}
	if b.Start(); !b.ReadyForConnections(patience) {
		b.t.Fatal("NATS did not start")
	}
	b.addr, b.options.Port = b.Addr().String(), b.Addr().(*net.TCPAddr).Port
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
func viaNATS(addr string) func(*options) {
	return func(o *options) { o.nats.URL, o.metricsAddr = addr, "127.0.0.1:0" }
}

func trustLoopback(o *options) {
	o.trustedProxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
}

// edgeNode is an edge in this process, on its origin's clock.
type edgeNode struct {
	*client
	app  *app
	logs *safeBuffer
}

func (s *server) newEdge(changes ...func(*options)) *edgeNode {
	s.t.Helper()
	origin, _ := url.Parse(s.url)
	o := options{addr: "127.0.0.1:0", metricsAddr: "127.0.0.1:0", origin: origin, nats: s.options.nats, now: s.clock.Now}
	for _, change := range changes {
		change(&o)
	}
	e := &edgeNode{logs: &safeBuffer{}}
	var err error
	if e.app, err = startEdge(context.Background(), o, slog.New(slog.NewTextHandler(e.logs, nil))); err != nil {
		s.t.Fatal(err)
	}
	e.client = newClient(s.t, e.app.url)
	s.t.Cleanup(func() {
		if e.stop(); s.t.Failed() {
			s.t.Logf("the edge's log:\n%s", e.logs)
		}
	})
	return e
}

func (e *edgeNode) stop() {
	e.http.CloseIdleConnections()
	if err := e.app.stop(); err != nil {
		e.t.Error(err)
	}
}

// scrape reads one metric as Prometheus would.
func (c *client) scrape(a *app, name string) float64 {
	c.t.Helper()
	found := regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(name) + ` (\S+)$`).FindStringSubmatch(c.get(a.metricsURL+"/metrics", "").ok("\n" + name + " ").body)
	value, err := strconv.ParseFloat(found[1], 64)
	if err != nil {
		c.t.Fatal(err)
	}
	return value
}

func (s *server) metric(name string) float64 { s.t.Helper(); return s.scrape(s.app, name) }

func (e *edgeNode) metric(name string) float64 { e.t.Helper(); return e.scrape(e.app, name) }

// awaitRelay waits until the edge hears its origin on NATS, or with 0 until it does not.
func (e *edgeNode) awaitRelay(up float64) *edgeNode {
	e.t.Helper()
	eventually(e.t, "the relay to come or go", func() bool { return e.metric("parlor_relay_up") == up })
	return e
}

// awaitFrameByNATS requires that moves reach the edge through NATS.
func (e *edgeNode) awaitFrameByNATS(m hosted) {
	e.t.Helper()
	before, locked := e.metric("parlor_relay_received_total"), false
	eventually(e.t, "a frame through NATS", func() bool {
		e.post(m.api("/lock"), m.Token, obj{"locked": !locked}).ok()
		e.post(m.api("/lock"), m.Token, obj{"locked": locked}).ok()
		return e.metric("parlor_relay_received_total") > before
	})
}

// cable carries one node's connections to a broker. It records what the node
// sends, and can lose it without closing anything.
type cable struct {
	addr string
	sent safeBuffer

	mu   sync.Mutex
	dead bool
}

func newCable(t testing.TB, to string) *cable {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	c := &cable{addr: listener.Addr().String()}
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial("tcp", to)
			if err != nil {
				_ = near.Close()
				continue
			}
			go c.carry(far, io.TeeReader(near, &c.sent))
			go c.carry(near, far)
		}
	}()
	return c
}

func (c *cable) carry(to net.Conn, from io.Reader) {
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

func (c *cable) setDead(dead bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.dead = dead
}

// rising follows a stream, and fails the test if its version ever falls.
type rising struct {
	*frames
	version int64
}

func (c *client) rising(path string, headers ...string) *rising {
	c.t.Helper()
	return &rising{frames: c.stream(path, headers...)}
}

func (r *rising) until(text string) {
	r.t.Helper()
	for {
		fr := r.frames.until("")
		version, err := strconv.ParseInt(fr.id, 10, 64)
		if err != nil || version < r.version || !strings.Contains(fr.data, `"version":`+fr.id+",") {
			r.t.Fatalf("after version %d came %q: %s", r.version, fr.id, fr.data)
		}
		if r.version = version; strings.Contains(fr.data, text) {
			return
		}
	}
}

// newEdgeProcess starts `parlor edge` as a program of its own.
func newEdgeProcess(t testing.TB, origin, nats string, args ...string) *process {
	t.Helper()
	p := prepareProcess(t, "", append([]string{"--origin", origin, "--nats", nats}, args...)...)
	p.edge = true
	p.start()
	return p
}
