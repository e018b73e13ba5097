package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/eventstore"
	"parlor/eventstore/cluster"
	"parlor/eventstore/migrate"
	"parlor/http/config"
	"parlor/http/edge"
	"parlor/projections/live"
	"parlor/projections/relay"
)

// askLimit bounds a question to another node.
const askLimit = 3 * time.Second

// Membership says which cluster a server is a node of.
type Membership struct {
	// Addr is one of Peers.
	Addr   string
	Peers  []string
	Secret string
	// TrimAfter has no flag: tests shorten it.
	TrimAfter time.Duration
}

// node is a server in a cluster. It is always an edge, and while it leads it is the origin too.
type node struct {
	*cluster.Node
	app  *app.App
	edge *edge.Edge
	// joined is closed once the node has the cluster's history.
	joined   chan struct{}
	joinOnce sync.Once
	// origin is set while the node leads.
	origin atomic.Pointer[origin]
}

// StartNode returns once requests are being answered, which is with 503 until the cluster has a leader.
// The app has no store, engine or site: those belong to a term as the leader.
func StartNode(ctx context.Context, o app.Options, m Membership, log *slog.Logger) (_ *app.App, err error) {
	// Which node leads first is chance, and so would be where the token is shown.
	o.ShowsAdminToken = false
	o.TrustedProxies = append(slices.Clone(o.TrustedProxies), linkPrefix)
	n := &node{app: app.New(o, log), joined: make(chan struct{})}
	n.app.Cluster = n
	n.Node, err = cluster.New(cluster.Config{
		Addr:      m.Addr,
		Peers:     m.Peers,
		Secret:    m.Secret,
		TrimAfter: m.TrimAfter,
		Dir:       o.Data,
		Version:   o.Version,
		Events:    app.Catalog.Events(),
		Settings:  settingsOf(o),
		Log:       log,
	})
	if err != nil {
		return nil, err
	}
	n.app.OnStop(n.Close)
	if err := n.start(ctx, len(m.Peers)); err != nil {
		return nil, errors.Join(err, n.app.Stop())
	}
	return n.app, nil
}

func (n *node) start(ctx context.Context, size int) error {
	a := n.app
	// A node that leads takes connections from all the others.
	outgoing, err := budgetForEdges(a, size+1)
	if err != nil {
		return err
	}
	if err := n.openLog(ctx); err != nil {
		return err
	}
	backups, err := a.PlanBackups()
	if err != nil {
		return err
	}
	link, err := n.Listen(ctx)
	if err != nil {
		return err
	}
	a.OnStop(func() error {
		_ = link.Close() // Serving closes it first.
		return nil
	})
	ports, err := a.Listen(ctx)
	if err != nil {
		return err
	}
	subscriber, err := relay.NewSubscriber(relay.Config{Embedded: n}, a.Options.Clock(), slog.New(slog.DiscardHandler))
	if err != nil {
		return err
	}
	n.edge = startEdge(a, edge.Config{
		Origin:            &url.URL{Scheme: "http", Host: "leader"},
		OriginConnections: outgoing,
		Relay:             subscriber,
		Dial:              n.DialLeader,
		CutOff:            n.CutOff,
	})
	n.answerTokenRequests()
	a.ServePrivately(link, n.Handler(n, linkHandler{n}))
	watchCluster(a.Metrics, n.Node)
	a.Background(func(ctx context.Context) {
		if err := n.Run(ctx); err != nil {
			a.Fail(err)
		}
	})
	a.Background(n.onceJoined(subscriber.Run))
	a.Background(n.onceJoined(backups))
	a.OnStop(func() error {
		n.CatchUp(context.WithoutCancel(ctx))
		return nil
	})
	a.Serve(ports, n)
	a.OnStop(func() error {
		n.handOver(context.WithoutCancel(ctx))
		return nil
	})
	return nil
}

func (n *node) openLog(ctx context.Context) error {
	dir := n.app.Options.Data
	if format, err := eventstore.FormatOf(dir); err == nil && format < eventstore.Format() {
		if err := n.Check(ctx); err != nil {
			return err
		}
	}
	if err := migrate.Folder(ctx, dir, app.MigrationOptions(n.app.Log)); err != nil {
		return err
	}
	return n.Open(ctx)
}

// handOver comes first in a stop, so that play goes on elsewhere while this node's requests finish.
func (n *node) handOver(ctx context.Context) {
	wasLeading := n.Leading()
	n.Retire()
	if wasLeading {
		n.AwaitLeader(ctx)
	}
}

func (n *node) onceJoined(work func(context.Context)) func(context.Context) {
	return func(ctx context.Context) {
		select {
		case <-n.joined:
			work(ctx)
		case <-ctx.Done():
		}
	}
}

// Joined implements cluster.Roles.
func (n *node) Joined() { n.joinOnce.Do(func() { close(n.joined) }) }

// Streams implements cluster.Roles.
func (n *node) Streams() int { return n.edge.Hub().Streams() }

// Follow implements cluster.Roles.
func (n *node) Follow(log *eventstore.Reader) (stop func() error) {
	follower := n.app.Follow(log)
	follower.Background(func(ctx context.Context) { n.app.WatchTokenRequests(ctx, n.Healthy, n.sendToken) })
	return follower.Stop
}

// Lead implements cluster.Roles.
func (n *node) Lead(ctx context.Context, store *eventstore.Store) (stop func() error, _ error) {
	term, err := n.app.Lead(ctx, store, nodesRelay{n})
	if err != nil {
		return nil, fmt.Errorf("taking the lead: %w", err)
	}
	o := &origin{App: term}
	n.origin.Store(o)
	return func() error {
		n.origin.Store(nil)
		return o.stop()
	}, nil
}

// nodesRelay carries the leader's frames to every node's streams, through the embedded server.
type nodesRelay struct{ node *node }

// Start implements app.Relay.
func (r nodesRelay) Start(term *app.App) (live.Sink, error) {
	publisher, err := relay.NewPublisher(relay.Config{Embedded: r.node}, term.Options.Clock(), slog.New(slog.DiscardHandler))
	if err != nil {
		return nil, err
	}
	term.Background(publisher.Run)
	return publisher, nil
}

// Describe implements app.Cluster.
func (n *node) Describe() []config.Node {
	var nodes []config.Node
	for _, status := range n.Nodes() {
		nodes = append(nodes, config.Node(status))
	}
	return nodes
}
