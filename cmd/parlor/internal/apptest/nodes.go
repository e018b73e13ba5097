package apptest

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"parlor/http/config"
)

// ClusterSecret is the secret of every test cluster.
const ClusterSecret = "the-secret-of-clusters-in-tests"

// PrepareNode is PrepareProcess for a node of a cluster.
func PrepareNode(t testing.TB, addr string, peers []string, args ...string) *Process {
	t.Helper()
	p := PrepareProcess(t, t.TempDir(), append([]string{"--cluster-addr", addr, "--cluster-peers", strings.Join(peers, ",")}, args...)...)
	p.Env = append(p.Env, "PARLOR_CLUSTER_SECRET="+ClusterSecret)
	return p
}

// NewNodes starts three processes as a cluster, and does not wait for it to form.
func NewNodes(t testing.TB, args ...string) []*Process {
	t.Helper()
	peers := []string{FreeAddress(t), FreeAddress(t), FreeAddress(t)}
	var nodes []*Process
	for _, addr := range peers {
		p := PrepareNode(t, addr, peers, args...)
		p.Start()
		nodes = append(nodes, p)
	}
	return nodes
}

// Healthy reports whether /healthz says so.
func (c *Client) Healthy() bool {
	r, err := c.Try(http.MethodGet, "/healthz", "", nil)
	return err == nil && r.Status == http.StatusOK
}

// AwaitHealth returns once the server or node is healthy.
func (c *Client) AwaitHealth() {
	c.T.Helper()
	Eventually(c.T, c.URL+" to be healthy", c.Healthy)
}

// Leader waits for a cluster to have a leader, and returns its place among the peers.
func (c *Client) Leader() int {
	c.T.Helper()
	leader := -1
	Eventually(c.T, "a leader", func() bool {
		r, err := c.Try(http.MethodGet, "/api/status", AdminToken, nil)
		if err == nil && r.Status == http.StatusOK {
			leader = slices.IndexFunc(Decode[config.Installation](r).Cluster, func(n config.Node) bool { return n.Leader })
		}
		return leader >= 0
	})
	return leader
}
