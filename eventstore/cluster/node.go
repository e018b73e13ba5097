// Package cluster keeps the logs of several nodes the same. Replication, quorum and elections are
// those of NATS JetStream, which each node embeds.
//
// The node that leads JetStream's stream also leads the cluster. It publishes each transaction before
// it commits it, and the others apply what is published. Every message names the sequence that it
// expects to follow, so once a new leader has published, an earlier one cannot.
//
// A leader serves only while it holds a lease, which each acknowledged message renews. Its successor
// first waits for that lease to run out, unless it was given up.
//
// Beside JetStream's port, the nodes have a link of their own on the next. Over it they greet each
// other, copy logs, and forward requests to the leader. A node's place is its index in the list of peers.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"parlor/eventstore"
)

// Folder is where, in the data folder, JetStream keeps its files.
const Folder = "cluster"

// Roles is what the program does on a node. It is in one role at a time, and in none while its log is replaced.
type Roles interface {
	// Joined is called when the node has the cluster's history and JetStream runs.
	Joined()
	// Follow begins to read the log.
	Follow(log *eventstore.Reader) (stop func() error)
	// Lead begins to write to the store, and returns once requests can be served.
	Lead(ctx context.Context, store *eventstore.Store) (stop func() error, err error)
	// Streams is how many clients follow a game at this node.
	Streams() int
}

// Node is this process's part in a cluster.
type Node struct {
	cfg      Config
	log      *slog.Logger
	place    int
	identity *identity
	client   *http.Client
	// routes are what other nodes may ask of this one.
	routes *http.ServeMux
	roles  Roles
	peers  *peers

	// storeMu is held by other goroutines while they read the store, and by Run while it replaces it.
	storeMu sync.RWMutex
	store   *eventstore.Store
	// mark is that of the last commit on this node's disk. It has no history until the node has joined.
	mark atomic.Pointer[eventstore.Mark]
	// term is set while this node serves as the leader.
	term atomic.Pointer[term]
	// current is set while the log keeps up with the stream.
	current atomic.Bool
	stream  atomic.Pointer[stream]
	// cloning lets one other node copy the log at a time.
	cloning sync.Mutex

	// retiring is closed when the node should lead no more.
	retiring chan struct{}
	retire   func()
	// leadMu is held from a claim to the end of its term.
	leadMu sync.Mutex
}

// New checks the configuration. It touches neither the disk nor the network.
func New(cfg Config) (*Node, error) {
	if err := cfg.check(); err != nil {
		return nil, err
	}
	if cfg.TrimAfter == 0 {
		cfg.TrimAfter = time.Minute
	}
	id, err := newIdentity(cfg.Secret)
	if err != nil {
		return nil, err
	}
	n := &Node{
		cfg:      cfg,
		log:      cfg.Log,
		place:    slices.Index(cfg.Peers, cfg.Addr),
		identity: id,
		client:   newClient(id),
		routes:   http.NewServeMux(),
		peers:    newPeers(cfg.Peers),
		retiring: make(chan struct{}),
	}
	n.retire = sync.OnceFunc(func() { close(n.retiring) })
	n.mark.Store(&eventstore.Mark{})
	n.routes.HandleFunc("POST /greeting", n.answerGreeting)
	n.routes.HandleFunc("POST /clone", n.sendClone)
	return n, nil
}

func (n *Node) quorum() int { return len(n.cfg.Peers)/2 + 1 }

// Open opens the log. It refuses one that the running nodes would refuse.
func (n *Node) Open(ctx context.Context) error {
	store, err := eventstore.OpenReplica(n.cfg.Dir)
	if err != nil {
		return err
	}
	n.store = store
	if err := n.removeClones(); err != nil {
		return err
	}
	mark, err := store.Mark(ctx)
	if err != nil {
		return err
	}
	// A log that comes without this node's own files of JetStream must join like any other.
	if _, err := os.Stat(n.streamDir(mark)); err == nil {
		n.mark.Store(&mark)
	}
	return n.Check(ctx)
}

func (n *Node) streamDir(mark eventstore.Mark) string {
	return filepath.Join(n.cfg.Dir, Folder, fmt.Sprintf("%s-%d", mark.History, n.place+1))
}

// Close releases the log. Run must have returned.
func (n *Node) Close() error {
	n.client.CloseIdleConnections()
	n.storeMu.Lock()
	defer n.storeMu.Unlock()
	if n.store == nil {
		return nil
	}
	return n.store.Close()
}

// Run joins the cluster, and then follows and leads until ctx ends. An error is one that waiting cannot mend.
func (n *Node) Run(ctx context.Context) error {
	work, cancel := context.WithCancel(ctx)
	var greeters sync.WaitGroup
	defer greeters.Wait()
	defer cancel()
	for _, place := range n.Others() {
		greeters.Go(func() { n.keepGreeting(work, place) })
	}
	for {
		err := n.beMember(work)
		if ctx.Err() != nil {
			return nil
		}
		if !errors.Is(err, errMajorityLost) {
			return err
		}
		n.log.Warn("founding the cluster anew from the longest log, which may lack the last moves", "reason", err)
		if err := n.leave(); err != nil {
			return err
		}
	}
}

// beMember returns why it has ended.
func (n *Node) beMember(ctx context.Context) error {
	ctx, end := context.WithCancelCause(ctx)
	var watching sync.WaitGroup
	watching.Go(func() { end(n.awaitLostMajority(ctx)) })
	end(n.followAndLead(ctx, end))
	watching.Wait()
	return context.Cause(ctx)
}

func (n *Node) followAndLead(ctx context.Context, fail func(error)) error {
	if n.mark.Load().History == "" {
		if err := n.join(ctx); err != nil {
			return err
		}
	}
	s, err := n.startStream(fail)
	if err != nil {
		return err
	}
	defer s.close()
	n.stream.Store(s)
	defer n.stream.Store(nil)
	defer n.current.Store(false)
	n.roles.Joined()
	f := &follower{node: n, stream: s, warnings: rate.Sometimes{Interval: time.Minute}}
	for ctx.Err() == nil {
		if err := f.takeTurn(ctx); err != nil {
			return err
		}
	}
	return nil
}

// CatchUp waits briefly until this node's log has all that the others have now, so that a folder
// is complete after a clean stop.
func (n *Node) CatchUp(ctx context.Context) {
	const limit = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	furthest, _ := furthestMember(n.greetAgreeing(ctx))
	for n.current.Load() && n.mark.Load().Number < furthest.Commit && ctx.Err() == nil {
		sleep(ctx, readEvery)
	}
}

// InProcessConn connects to the embedded NATS server, once the node has joined.
func (n *Node) InProcessConn() (net.Conn, error) {
	s := n.stream.Load()
	if s == nil {
		return nil, errors.New("this node has not joined its cluster")
	}
	return s.server.InProcessConn()
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

// reloadMark follows a commit that may have failed, since only the log knows how far that came.
func (n *Node) reloadMark(ctx context.Context) error {
	mark, err := n.store.Mark(context.WithoutCancel(ctx))
	if err != nil {
		return err
	}
	n.mark.Store(&mark)
	return nil
}
