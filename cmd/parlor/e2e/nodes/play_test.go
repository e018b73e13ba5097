package nodes_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/server"

	"parlor/cmd/parlor/internal/app"
	"parlor/cmd/parlor/internal/app/cluster"
	"parlor/cmd/parlor/internal/app/tokenfile"
	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain"
)

func TestAnyNodeAnswersAndPlayOutlastsTheLeaderAndTheQuorum(t *testing.T) {
	t.Parallel()
	nodes := prepareNodes(t)
	for _, n := range nodes {
		n.options.MetricsAddr = "127.0.0.1:0"
	}
	giveDuties(nodes)
	nodes[2].options.Contact = "Somebody else"
	startAll(nodes...)
	nodes[0].awaitLog("--contact")
	leader, second, third := byRole(nodes)

	second.Get("/admin", apptest.AdminToken).OK(leader.membership.Addr, "Leads", "Follows")
	isLeader := fmt.Sprintf("parlor_cluster_leader{node=%q} 1", leader.membership.Addr)
	apptest.NewClient(t, leader.app.MetricsURL).Get("/metrics", "").OK(isLeader, "parlor_commit_seconds", "parlor_cluster_node_up", "parlor_cluster_lag_commits")
	apptest.NewClient(t, third.app.MetricsURL).Get("/metrics", "").OK(isLeader).Lacks("parlor_commit_seconds")
	// A forwarded request cannot reach what nodes ask of each other.
	second.Post("/clone", "", obj{}).Is(http.StatusNotFound)

	create := func(n *node) apptest.Match {
		body := obj{"name": "Keynote", "roundSeconds": 120, "resultSeconds": 0}
		return apptest.Decode[apptest.Match](n.Post("/api/newMatch", "", body, "Idempotency-Key", "the-same-key-at-every-node"))
	}
	m := create(second)
	if !strings.HasPrefix(m.JoinAll, second.URL) {
		t.Errorf("a link from %s is %s", second.URL, m.JoinAll)
	}
	onLeader := leader.Stream(m.API("/stream"))
	onThird := third.Stream(m.API("/stream"))
	seats := append(leader.Join(m, "Ada"), third.Join(m, "Bo", "Cy")...)
	second.Post(m.API("/start"), m.Token, nil).OK()
	third.PlayRound(m, 1, seats, "paper")
	onLeader.Until(`"chosen":1`)

	leader.stop()
	if again := create(third); again.ID != m.ID {
		t.Errorf("a repeat made %s beside %s", again.ID, m.ID)
	}
	second.PlayRound(m, 1, seats, "", "rock")
	onThird.Until(`"chosen":2`)

	second.stop()
	apptest.Eventually(t, "the last node to be unhealthy", func() bool { return !third.Healthy() })
	alone := apptest.NewClient(t, third.URL)
	alone.Post(m.API("/choice"), seats[2].Token, obj{"round": 1, "choice": "rock"}).Is(http.StatusServiceUnavailable)
	alone.Get(m.API(""), "").Is(http.StatusServiceUnavailable)
	for _, err := onThird.Next(); err == nil; _, err = onThird.Next() {
		continue
	}

	leader.start()
	leader.Get(m.API(""), "").OK(`"chosen":2`, `"round":1`)
	third.PlayRound(m, 1, seats, "", "", "rock")
	leader.Get(m.API(""), seats[0].Token).OK(`"status":"winner"`)

	startAll(second)
	requireDutiesOnce(t, nodes, "Keynote")
}

func TestALargeListReachesEveryNodeAndAnErasureEveryFile(t *testing.T) {
	t.Parallel()
	nodes := prepareNodes(t)
	startAll(nodes...)
	leader, second, absent := byRole(nodes)
	table := apptest.Ducks.Open(second.Client, nil, "Zenobia Quillfeather", "Bo")
	var guests strings.Builder
	for i := range 10_000 { // So many are staged.
		fmt.Fprintf(&guests, "marchbanks%d@example.org\n", i)
	}
	second.Post(table.API("/guests"), table.Token, guests.String()).OK()
	table.Start().PlayToEnd()
	texts := []string{"Zenobia Quillfeather", "marchbanks"}
	for _, n := range nodes {
		apptest.Eventually(t, "the texts to arrive", func() bool { return len(apptest.TextsOnDisk(t, n.options.Data, texts...)) == len(texts) })
	}

	absent.stop()
	second.Post(table.API("/erase"), table.Token, nil).OK()
	awaitErasure := func(n *node) {
		apptest.Eventually(t, "the erasure", func() bool { return len(apptest.TextsOnDisk(t, n.options.Data, texts...)) == 0 })
	}
	awaitErasure(leader)
	awaitErasure(second)
	absent.start()
	awaitErasure(absent)
	if strings.Count(absent.logs.String(), "copied the log") > 1 {
		t.Error("a node that was away for a moment did not catch up from the stream")
	}
}

func TestAnEdgeStandsInFrontOfAFollower(t *testing.T) {
	t.Parallel()
	nodes := prepareNodes(t)
	broker, err := server.NewServer(&server.Options{Host: "127.0.0.1", Port: server.RANDOM_PORT, NoSigs: true})
	if err != nil {
		t.Fatal(err)
	}
	broker.Start()
	t.Cleanup(broker.Shutdown)
	if !broker.ReadyForConnections(apptest.Patience) {
		t.Fatal("NATS did not start")
	}
	relay := cluster.NATS{URL: broker.ClientURL()}
	for _, n := range nodes {
		n.options.Relay = relay
		apptest.TrustLoopback(&n.options)
	}
	startAll(nodes...)
	leader, second, _ := byRole(nodes)
	options := app.Options{Addr: "127.0.0.1:0", Origin: &url.URL{Scheme: "http", Host: second.options.Addr}}
	edge, err := cluster.StartEdge(t.Context(), options, relay, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = edge.Stop() })
	front := &node{Client: apptest.NewClient(t, edge.URL)}
	front.Send = front.sendUntilAnswered

	table := apptest.Ducks.Open(front.Client, obj{"roundSeconds": 120}).Start()
	stream := front.Stream(table.API("/stream"))
	leader.stop()
	table.PlayToEnd()
	stream.Until(`"phase":"finished"`)
}

func TestTheOperatorGetsALinkFromAnyNode(t *testing.T) {
	t.Parallel()
	nodes := prepareNodes(t)
	for _, n := range nodes {
		n.options.AdminToken = ""
	}
	startAll(nodes...)
	for i, n := range nodes {
		token := fmt.Sprint("the-token-that-was-asked-at-node-", i)
		if err := tokenfile.Request(n.options.Data, domain.KeyOf(token)); err != nil {
			t.Fatal(err)
		}
		reply, err := tokenfile.Await(t.Context(), n.options.Data, domain.KeyOf(token))
		if err != nil || reply.Refusal != "" {
			t.Fatal(reply, err)
		}
		nodes[(i+1)%3].Get("/api/status", token).OK()
	}
}
