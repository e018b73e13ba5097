package cluster

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"parlor/eventstore"
)

const secret = "a secret for these tests alone"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// freeAddrs returns three addresses that are free, each with the port after it.
func freeAddrs() []string {
	isFree := func(addr string) bool {
		l, err := net.Listen("tcp", addr)
		return err == nil && l.Close() == nil
	}
	var addrs []string
	for len(addrs) < 3 {
		addr := fmt.Sprint("127.0.0.1:", 30_000+2*rand.IntN(1000))
		if !slices.Contains(addrs, addr) && isFree(addr) && isFree(linkAddr(addr)) {
			addrs = append(addrs, addr)
		}
	}
	return addrs
}

// idleRoles leaves the store to the test.
type idleRoles struct{}

func (idleRoles) Joined()                                {}
func (idleRoles) Streams() int                           { return 0 }
func (idleRoles) Follow(*eventstore.Reader) func() error { return func() error { return nil } }
func (idleRoles) Lead(context.Context, *eventstore.Store) (func() error, error) {
	return func() error { return nil }, nil
}

func newNode(t *testing.T, addr string, peers []string, events ...string) *Node {
	t.Helper()
	n, err := New(Config{Addr: addr, Peers: peers, Secret: secret, Dir: t.TempDir(), Events: events, Log: slog.New(slog.DiscardHandler)})
	check(t, err)
	t.Cleanup(func() { check(t, n.Close()) })
	return n
}

func serveLink(t *testing.T, n *Node) {
	t.Helper()
	check(t, n.Open(t.Context()))
	listener, err := n.Listen(t.Context())
	check(t, err)
	server := &http.Server{
		Handler:           n.Handler(idleRoles{}, http.NotFoundHandler()),
		ReadHeaderTimeout: time.Minute,
		ErrorLog:          slog.NewLogLogger(slog.DiscardHandler, slog.LevelDebug),
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _ = server.Close() })
}

func newCluster(t *testing.T) []*Node {
	t.Helper()
	if testing.Short() {
		t.Skip("a cluster takes seconds to form")
	}
	peers := freeAddrs()
	var nodes []*Node
	for _, addr := range peers {
		nodes = append(nodes, newNode(t, addr, peers))
		serveLink(t, nodes[len(nodes)-1])
	}
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	for _, n := range nodes {
		running.Go(func() {
			if err := n.Run(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	return nodes
}

func awaitLeader(t *testing.T, nodes []*Node) *Node {
	t.Helper()
	at := -1
	eventually(t, "a leader", func() bool {
		at = slices.IndexFunc(nodes, (*Node).Leading)
		return at >= 0
	})
	return nodes[at]
}

func note(version int64, text string) *eventstore.Batch {
	record := eventstore.Record{Stream: "notes", Version: version, Type: "Noted", At: time.Now(), Data: []byte("{}"), Texts: []byte(text)}
	return &eventstore.Batch{Events: []eventstore.Entry{{Record: record}}}
}

func TestALargeCommitAppliesWholeAndADeposedLeaderCannotCommit(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	nodes := newCluster(t)
	first := awaitLeader(t, nodes)
	large := strings.Repeat("marzipan", partBytes/2)
	_, err := first.store.Commit(ctx, note(1, large))
	check(t, err)

	// The leader gets half way through its next commit, and has lost its term without knowing.
	lost := first.term.Load()
	lost.mu.Lock()
	err = lost.publish(message{kind: kindPart, number: 2, data: []byte("half a commit")})
	stale := newTerm(ctx, first, lost.stream, lost.published)
	lost.end(errTermOver)
	lost.mu.Unlock()
	check(t, err)
	first.Retire()
	second := awaitLeader(t, nodes)

	_, err = stale.Replicate([]byte("a fork"))
	if refusal, ok := errors.AsType[*jetstream.APIError](err); !ok || refusal.ErrorCode != jetstream.JSErrCodeStreamWrongLastSequence || stale.holdsLease() {
		t.Fatalf("a deposed leader's commit ends with %v", err)
	}
	if _, err := lost.Replicate([]byte("a fork")); err == nil {
		t.Fatal("a term has committed after its end")
	}
	_, err = second.store.Commit(ctx, note(2, "the second"))
	check(t, err)

	for _, n := range nodes {
		eventually(t, "both commits", func() bool { return n.mark.Load().Number == 2 })
		for i, want := range []string{large, "the second"} {
			if got, err := n.store.At(ctx, int64(i+1)); err != nil || string(got.Texts) != want {
				t.Errorf("event %d of %s has %.20q: %v", i+1, n.cfg.Addr, got.Texts, err)
			}
		}
		check(t, filepath.WalkDir(filepath.Join(n.cfg.Dir, Folder), func(path string, _ os.DirEntry, _ error) error {
			if data, _ := os.ReadFile(path); bytes.Contains(data, []byte("marzipan")) {
				t.Errorf("%s has a text in the clear", path)
			}
			return nil
		}))
	}
}

func TestALeaseRunsOut(t *testing.T) {
	t.Parallel()
	peers := freeAddrs()
	held := newTerm(t.Context(), newNode(t, peers[0], peers), nil, 0)
	held.renewed.Store(new(time.Now().Add(time.Hour)))
	if !held.holdsLease() {
		t.Error("a fresh lease is not held")
	}
	held.renewed.Store(new(time.Now().Add(-leaseLength)))
	if held.holdsLease() {
		t.Error("an old lease is held")
	}
}

func TestASuccessorWaitsOutTheLease(t *testing.T) {
	t.Parallel()
	const wait = leaseLength + leaseMargin
	start := time.Now()
	var watch leaseWatch
	for _, c := range []struct {
		about    string
		kind     byte
		sequence uint64
		seen     time.Duration
		ends     time.Time
	}{
		{"the first message that is seen", kindLease, 1, 0, start.Add(wait)},
		{"one that is seen late", kindLastPart, 2, time.Minute, start.Add(wait)},
		{"the next", kindLease, 3, time.Hour, start.Add(time.Minute + wait)},
		{"one after a gap", kindLease, 9, 2 * time.Hour, start.Add(2*time.Hour + wait)},
		{"a release", kindRelease, 10, 3 * time.Hour, time.Time{}},
	} {
		watch.note(message{kind: c.kind}, c.sequence, start.Add(c.seen))
		if !watch.ends.Equal(c.ends) {
			t.Errorf("after %s, the lease ends at %v", c.about, watch.ends.Sub(start))
		}
	}
}

func TestALogThatHasACommitCannotDecryptIt(t *testing.T) {
	t.Parallel()
	before := eventstore.Mark{Key: make([]byte, keySize)}
	sealed, err := seal(before, []byte("Ada"))
	check(t, err)
	if _, err := unseal(markAfter(before, sealed), sealed); err == nil {
		t.Error("the next key opens it")
	}
}

func TestNodesThatDifferRefuseEachOtherByName(t *testing.T) {
	t.Parallel()
	peers := freeAddrs()
	running := newNode(t, peers[0], peers, "Joined")
	serveLink(t, running)
	requireRefusal := func(err error, texts ...string) {
		t.Helper()
		for _, text := range texts {
			if !strings.Contains(fmt.Sprint(err), text) {
				t.Errorf("no %q in %v", text, err)
			}
		}
	}
	check(t, newNode(t, peers[1], peers, "Joined").Check(t.Context()))
	requireRefusal(newNode(t, peers[1], peers, "Joined", "Waved").Check(t.Context()), peers[0], "another set of events", "stop them all")
	requireRefusal(newNode(t, peers[1], []string{peers[1], peers[0], peers[2]}, "Joined").Check(t.Context()), peers[0], "the same order")

	other, err := newNode(t, peers[1], peers, "Joined").ownGreeting(t.Context())
	check(t, err)
	running.mark.Store(&eventstore.Mark{History: "ours"})
	other.History = "theirs"
	requireRefusal(running.objection(1, other), peers[1], "different history")
	other.Format++
	requireRefusal(running.objection(1, other), peers[1], "log format", "stop them all")

	stranger := http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: running.identity.roots, ServerName: nodeName}}}
	if reply, err := stranger.Post("https://"+linkAddr(peers[0])+"/clone", "", strings.NewReader("{}")); err == nil {
		t.Errorf("a client without the secret gets %s (%v)", reply.Status, reply.Body.Close())
	}
}

func TestABadConfigurationIsRefused(t *testing.T) {
	t.Parallel()
	for want, cfg := range map[string]Config{
		"PARLOR_CLUSTER_SECRET": {Addr: "a:1", Peers: []string{"a:1", "b:1", "c:1"}, Secret: "short"},
		"three or five":         {Addr: "a:1", Peers: []string{"a:1", "b:1"}, Secret: secret},
		"must be one of":        {Addr: "d:1", Peers: []string{"a:1", "b:1", "c:1"}, Secret: secret},
		"a:1 and a:2":           {Addr: "a:1", Peers: []string{"a:1", "a:2", "c:1"}, Secret: secret},
		"c:1 and c:1":           {Addr: "a:1", Peers: []string{"a:1", "c:1", "c:1"}, Secret: secret},
		`"b" in`:                {Addr: "a:1", Peers: []string{"a:1", "b", "c:1"}, Secret: secret},
		`"0.0.0.0:1" in`:        {Addr: "a:1", Peers: []string{"a:1", "0.0.0.0:1", "c:1"}, Secret: secret},
	} {
		if _, err := New(cfg); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("want %q, and got %v", want, err)
		}
	}
}

func TestTheStreamKeepsWhatAQuorumLacksOrACopyWillNeed(t *testing.T) {
	t.Parallel()
	peers := freeAddrs()
	n := newNode(t, peers[0], peers)
	n.mark.Store(&eventstore.Mark{History: "ours", Number: 7})
	current := greeting{History: "ours", Commit: 7}
	behind := greeting{History: "ours", Commit: 6}
	for name, c := range map[string]struct {
		others []greeting
		age    time.Duration
		want   bool
	}{
		"all have it":             {[]greeting{current, current}, 0, true},
		"only the leader has it":  {[]greeting{behind, behind}, time.Hour, false},
		"one has just gone":       {[]greeting{current}, 0, false},
		"one has long gone":       {[]greeting{current}, 2 * time.Minute, true},
		"an empty one is copying": {[]greeting{current, {}}, 2 * time.Minute, false},
		"one is stuck":            {[]greeting{current, behind}, time.Hour, true},
	} {
		if got := n.mayTrim(trimPoint{number: 7, at: time.Now().Add(-c.age)}, c.others); got != c.want {
			t.Errorf("%s: may trim is %v", name, got)
		}
	}
}
