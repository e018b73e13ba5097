// These tests run clusters of three nodes. e2e/crash kills, freezes and cuts off theirs.
package nodes_test

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/app/cluster"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/cmd/parlor/internal/apptest/browser"
	"parlor/eventstore"
	"parlor/eventstore/engine"
)

type obj = apptest.Obj

func TestMain(m *testing.M) { apptest.Main(m, browser.Stop) }

// node is one in this process, on a clock that runs.
type node struct {
	*apptest.Client
	options    app.Options
	membership cluster.Membership
	logs       *apptest.Buffer
	app        *app.App
	cancel     context.CancelFunc
	ended      chan error
	// nextDay puts the clock that giveDuties has set a day ahead.
	nextDay atomic.Bool
}

// prepareNodes returns three nodes that have yet to start.
func prepareNodes(t *testing.T) []*node {
	t.Helper()
	apptest.SkipIfShort(t, "a cluster takes seconds to form")
	peers := []string{apptest.FreeAddress(t), apptest.FreeAddress(t), apptest.FreeAddress(t)}
	var nodes []*node
	for _, addr := range peers {
		public := apptest.FreeAddress(t)
		n := &node{
			Client:     apptest.NewClient(t, "http://"+public),
			options:    app.Options{Addr: public, Data: t.TempDir(), AdminToken: apptest.AdminToken, MaxOpenMatches: engine.DefaultMaxOpen},
			membership: cluster.Membership{Addr: addr, Peers: peers, Secret: apptest.ClusterSecret},
			logs:       &apptest.Buffer{},
		}
		n.Send = n.sendUntilAnswered
		nodes = append(nodes, n)
	}
	t.Cleanup(func() {
		for _, n := range nodes {
			n.stop()
			if logs := n.logs.String(); t.Failed() {
				t.Logf("the end of the log of %s:\n%s", n.membership.Addr, logs[max(0, len(logs)-6000):])
			}
		}
	})
	return nodes
}

func startAll(nodes ...*node) {
	for _, n := range nodes {
		n.start()
	}
	for _, n := range nodes {
		n.AwaitHealth()
	}
}

// sendUntilAnswered repeats a request after a 503, as a page does.
func (n *node) sendUntilAnswered(method, path, token string, body any, headers ...string) (r apptest.Response) {
	n.T.Helper()
	if _, rest, isLink := strings.Cut(path, "://"); isLink {
		_, afterHost, _ := strings.Cut(rest, "/")
		path = "/" + afterHost
	}
	headers = append([]string{"Idempotency-Key", rand.Text()}, headers...)
	apptest.Eventually(n.T, "an answer to "+path, func() bool {
		var err error
		r, err = n.Try(method, path, token, body, headers...)
		return err == nil && r.Status != http.StatusServiceUnavailable
	})
	return r
}

func (n *node) tryStart() error {
	apptest.AwaitPorts(n.T, n.options.Addr)
	apptest.AwaitPorts(n.T, n.membership.Addr)
	log := slog.New(slog.NewTextHandler(n.logs, &slog.HandlerOptions{Level: slog.LevelDebug}))
	a, err := cluster.StartNode(context.Background(), n.options, n.membership, log)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	n.app = a
	n.cancel = cancel
	n.ended = ended
	go func() { ended <- a.RunUntil(ctx) }()
	return nil
}

func (n *node) start() {
	n.T.Helper()
	if err := n.tryStart(); err != nil {
		n.T.Fatal(err)
	}
}

func (n *node) stop() {
	n.T.Helper()
	if n.ended == nil {
		return
	}
	n.HTTP.CloseIdleConnections()
	n.cancel()
	if err := <-n.ended; err != nil {
		n.T.Error(err)
	}
	n.ended = nil
}

// requireRefusal starts the node, which must stop by itself with all the texts in its error.
func (n *node) requireRefusal(texts ...string) {
	n.T.Helper()
	err := n.tryStart()
	if err == nil {
		select {
		case err = <-n.ended:
			n.ended = nil
		case <-time.After(apptest.Patience):
		}
	}
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			n.T.Fatalf("want a refusal with %q, and got %v", text, err)
		}
	}
}

func (n *node) awaitLog(text string) {
	n.T.Helper()
	apptest.Eventually(n.T, "the log to say "+text, func() bool { return strings.Contains(n.logs.String(), text) })
}

// byRole puts the leader first.
func byRole(nodes []*node) (leader, second, third *node) {
	at := nodes[0].Leader()
	return nodes[at], nodes[(at+1)%3], nodes[(at+2)%3]
}

func tipOf(t *testing.T, dir string) eventstore.Tip {
	t.Helper()
	log, err := eventstore.OpenReader(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	tip, err := log.Tip(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return tip
}

// serveAlone serves a folder without a cluster.
func serveAlone(t *testing.T, dir string) *apptest.Server {
	t.Helper()
	return apptest.NewServer(t, func(o *app.Options) {
		o.Data = dir
		o.Now = nil
	})
}
