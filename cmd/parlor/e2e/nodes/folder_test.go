package nodes_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/eventstore"
)

// folderWith returns the data of a single server that has one match.
func folderWith(t *testing.T, name string) (string, apptest.Match) {
	t.Helper()
	s := serveAlone(t, t.TempDir())
	m := s.NewMatch(obj{"name": name})
	s.Stop()
	return s.Options.Data, m
}

func TestAServerBecomesAClusterWhoseNodesAreReplacedAndServedAlone(t *testing.T) {
	t.Parallel()
	nodes := prepareNodes(t)
	dir, m := folderWith(t, "From one machine")
	nodes[1].options.Data = dir
	for _, n := range nodes {
		n.membership.TrimAfter = 200 * time.Millisecond
	}
	startAll(nodes...)
	nodes[2].Get(m.API(""), "").OK("From one machine")
	leader, second, third := byRole(nodes)

	// It is away until the stream has been trimmed past it.
	third.stop()
	second.Join(m, "Ada")
	trims := strings.Count(leader.logs.String(), "trimmed the stream")
	apptest.Eventually(t, "a trim", func() bool { return strings.Count(leader.logs.String(), "trimmed the stream") > trims+10 })
	copies := strings.Count(third.logs.String(), "copied the log")
	startAll(third)
	if strings.Count(third.logs.String(), "copied the log") == copies {
		t.Error("a node behind the trim did not copy the log")
	}

	// The leader dies, and an empty machine with another address takes its place.
	leader.stop()
	peers := slices.Clone(leader.membership.Peers)
	place := slices.Index(peers, leader.membership.Addr)
	peers[place] = apptest.FreeAddress(t)
	leader.membership.Addr = peers[place]
	leader.options.Data = t.TempDir()
	for _, n := range []*node{leader, second, third} {
		n.stop()
		n.membership.Peers = peers
		n.start()
		second.Join(m, "Guest")
	}
	for _, n := range nodes {
		n.AwaitHealth()
	}
	third.stop()
	leader.Join(m, "Bo")
	startAll(third)

	for _, n := range nodes {
		n.stop()
	}
	for _, n := range nodes {
		s := serveAlone(t, n.options.Data)
		s.Get(m.API(""), "").OK(`"players":5`)
		s.Verify()
	}
}

func TestTwoEmptyMachinesJoinASurvivor(t *testing.T) {
	t.Parallel()
	nodes := prepareNodes(t)
	startAll(nodes...)
	leader, second, survivor := byRole(nodes)
	m := leader.NewMatch(obj{"name": "Survives"})
	survivor.stop()
	for _, n := range []*node{leader, second} {
		n.stop()
		n.options.Data = t.TempDir()
	}
	startAll(nodes...)
	second.Join(m, "Ada")
	leader.Get(m.API(""), "").OK("Survives", `"players":1`)
}

func TestAHistoryThatDiffersIsRefusedByNameAndKept(t *testing.T) {
	t.Parallel()
	nodes := prepareNodes(t)
	ours, m := folderWith(t, "Ours")
	theirs, _ := folderWith(t, "Theirs")
	before := tipOf(t, theirs)
	nodes[0].options.Data = ours
	nodes[1].options.Data = theirs
	nodes[0].start()
	nodes[2].start()
	nodes[1].requireRefusal("different history", nodes[0].membership.Addr, nodes[1].membership.Addr)
	nodes[0].awaitLog("node " + nodes[1].membership.Addr + " has a different history")
	if tipOf(t, theirs) != before {
		t.Error("the refused log has changed")
	}

	nodes[1].options.Data = t.TempDir()
	nodes[1].membership.Secret = "this is some other cluster's secret"
	nodes[1].start()
	nodes[0].awaitLog("another PARLOR_CLUSTER_SECRET")
	nodes[1].stop()
	nodes[1].membership.Secret = apptest.ClusterSecret
	startAll(nodes[1])

	// A node that has been served alone has a history of its own. Its backup from before is a prefix.
	_, second, stray := byRole(nodes)
	backup := t.TempDir()
	if _, err := eventstore.Backup(t.Context(), stray.options.Data, backup); err != nil {
		t.Fatal(err)
	}
	stray.AwaitHealth()
	stray.stop()
	alone := serveAlone(t, stray.options.Data)
	own := alone.NewMatch(obj{"name": "Made alone"})
	alone.Stop()
	second.Join(m, "Ada")
	stray.requireRefusal("different history", stray.membership.Addr)
	alone.Start()
	alone.Get(own.API(""), "").OK("Made alone")

	stray.options.Data = backup
	startAll(stray)
	stray.stop()
	serveAlone(t, backup).Get(m.API(""), "").OK(`"players":1`)
}
