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
// other, copy logs, and forward requests to the leader.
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
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"parlor/eventstore"
)

// Folder is where, in the data folder, JetStream keeps its files.
const Folder = "cluster"

// MinSecretLength is in bytes.
const MinSecretLength = 16

// Config is what a node runs on.
type Config struct {
	// Addr is one of Peers. A node is known by its place in that list, so that a new machine can take it.
	Addr   string
	Peers  []string
	Secret string
	// Dir is the data folder.
	Dir     string
	Version string
	// Events are the types of event that this build knows. All nodes must know the same.
	Events []string
	// Settings are the flags that should be the same on all nodes, by name.
	Settings map[string]string
	// TrimAfter is how long the stream keeps a commit for a node that is away. The default is a minute.
	TrimAfter time.Duration
	Log       *slog.Logger
}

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

func (cfg *Config) check() error {
	if len(cfg.Secret) < MinSecretLength {
		return fmt.Errorf("a cluster needs a secret of %d characters or more in PARLOR_CLUSTER_SECRET, the same on every node", MinSecretLength)
	}
	if len(cfg.Peers) != 3 && len(cfg.Peers) != 5 {
		return fmt.Errorf("--cluster-peers must list three or five nodes, this one included, and not %d", len(cfg.Peers))
	}
	taken := map[string]string{}
	for _, addr := range cfg.Peers {
		if _, _, err := splitAddr(addr); err != nil {
			return err
		}
		for _, used := range []string{addr, linkAddr(addr)} {
			if other := taken[used]; other != "" {
				return fmt.Errorf("%s and %s in --cluster-peers overlap: a node uses its port and the next", other, addr)
			}
			taken[used] = addr
		}
	}
	if !slices.Contains(cfg.Peers, cfg.Addr) {
		return fmt.Errorf("--cluster-addr %q must be one of --cluster-peers, written the same way", cfg.Addr)
	}
	return nil
}

func splitAddr(addr string) (host string, port int, _ error) {
	const lastPort = 65534
	host, digits, _ := net.SplitHostPort(addr) // Both are empty after an error.
	port, err := strconv.Atoi(digits)
	if err != nil || host == "" || net.ParseIP(host).IsUnspecified() || port < 1 || port > lastPort {
		return "", 0, fmt.Errorf("%q in --cluster-peers is not an address that other nodes can reach: write it like 10.0.0.1:7000", addr)
	}
	return host, port, nil
}

// linkAddr is the port after a node's address, which must have been checked.
func linkAddr(addr string) string {
	host, port, _ := splitAddr(addr)
	return net.JoinHostPort(host, strconv.Itoa(port+1))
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

// Retire hands the lead to another node, if this one has it, and never takes it again.
func (n *Node) Retire() {
	n.retire()
	n.leadMu.Lock()
	defer n.leadMu.Unlock()
	if s := n.stream.Load(); s != nil {
		s.stepDown()
	}
}

func (n *Node) isRetiring() bool {
	select {
	case <-n.retiring:
		return true
	default:
		return false
	}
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

// Leading reports whether this node leads, and no other can have begun to.
func (n *Node) Leading() bool {
	t := n.term.Load()
	return t != nil && t.holdsLease()
}

// Healthy reports whether this node can have a move stored, and holds a current copy of the log.
func (n *Node) Healthy() bool {
	return n.Leading() || n.current.Load() && n.peers.leader.Load() != nobody
}

// CutOff reports whether this node hears too few others to make a quorum.
func (n *Node) CutOff() bool { return 1+len(n.peers.agreeing()) < n.quorum() }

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
