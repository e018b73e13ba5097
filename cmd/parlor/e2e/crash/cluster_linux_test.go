package crash_test

import (
	"context"
	"crypto/rand"
	"flag"
	"maps"
	random "math/rand/v2"
	"net/http"
	"net/url"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/domain/ducks"
)

var nodeFaults = flag.Int("node-faults", 3, "how often TestNodesFailUnderLoad kills, freezes or cuts off a node")

// blackoutEvery is after how many faults all nodes are killed at once.
const blackoutEvery = 10

type nodeFault struct {
	name  string
	begin func(wiredNode)
	end   func(wiredNode)
}

var nodeFaultKinds = []nodeFault{
	{"kill", func(n wiredNode) { n.Kill() }, func(n wiredNode) { n.Start() }},
	{"freeze", func(n wiredNode) { n.Signal(syscall.SIGSTOP) }, func(n wiredNode) { n.Signal(syscall.SIGCONT) }},
	{"cut off", func(n wiredNode) { n.cutOff.Store(true) }, func(n wiredNode) { n.cutOff.Store(false) }},
}

// clusterCrowd sends each try of a request to another node.
type clusterCrowd struct {
	*crowd
	nodes []*apptest.Client
	// resumed is when the latest move that has been acknowledged was sent.
	resumed atomic.Pointer[time.Time]
}

func (c *clusterCrowd) anyNode() *apptest.Client { return c.nodes[random.IntN(len(c.nodes))] }

func (c *clusterCrowd) sendUntilAnswered(method, path, token string, body any, headers ...string) apptest.Response {
	link, _ := url.Parse(path) // A join link names one node.
	headers = append(headers, "Idempotency-Key", rand.Text())
	for c.ctx.Err() == nil {
		time.Sleep(random.N(60 * time.Millisecond)) // This leaves the nodes some CPU.
		sent := time.Now()
		r, err := c.anyNode().Try(method, link.RequestURI(), token, body, headers...)
		if err != nil || r.Status == http.StatusServiceUnavailable {
			c.cut.Add(1)
			continue
		}
		if r.Status != http.StatusOK {
			c.T.Errorf("%s %v: status %d: %s", r.Request, body, r.Status, r.Body)
			break
		}
		if method == http.MethodPost {
			c.resumed.Store(&sent)
		}
		return r
	}
	runtime.Goexit()
	return apptest.Response{}
}

// awaitPlay returns how long it took until a move that was sent from now on was acknowledged.
func (c *clusterCrowd) awaitPlay(after string) time.Duration {
	began := time.Now()
	apptest.Eventually(c.T, "play to go on after "+after, func() bool { return c.resumed.Load().After(began) || c.T.Failed() })
	return time.Since(began)
}

// The moments of the faults depend on the scheduler, so no seed could repeat them.
func TestNodesFailUnderLoad(t *testing.T) {
	t.Parallel()
	nodes := newWiredNodes(t, "--zone", zoneAtNoon())
	ctx, cancel := context.WithCancel(t.Context())
	c := &clusterCrowd{crowd: &crowd{Client: apptest.NewClient(t, ""), ctx: ctx, acknowledged: map[string]bool{}}}
	c.Send = c.sendUntilAnswered
	c.resumed.Store(&time.Time{})
	for _, n := range nodes {
		n.Start()
		impatient := apptest.NewClient(t, n.URL)
		impatient.HTTP.Timeout = 2 * time.Second
		c.nodes = append(c.nodes, impatient)
	}
	awaitHealth := func() {
		for _, n := range nodes {
			n.AwaitHealth()
		}
	}
	awaitHealth()
	voter := c.RegisterVoters("Ada")[0]
	names := &register{t: t, match: c.NewMatch(obj{"name": firstName, "roundSeconds": ducks.MaxRoundSeconds}), began: time.Now()}
	c.note("match", names.match.ID)

	var playing sync.WaitGroup
	var enough atomic.Bool
	defer playing.Wait()
	defer cancel()
	clients := []func(){func() { c.playDemocracy(voter) }, names.newFollower(ctx, c.anyNode), names.newFollower(ctx, c.anyNode)}
	for _, node := range c.nodes {
		// Those that stay with one node keep asking a leader that has been deposed.
		clients = append(clients, c.playDucks, c.playUndercover, func() { names.write(node) }, func() { names.read(node) })
	}
	for _, act := range clients {
		playing.Go(func() {
			for !enough.Load() && !t.Failed() && ctx.Err() == nil {
				act()
				time.Sleep(random.N(300 * time.Millisecond))
			}
		})
	}

	var longest time.Duration
	ofLeader := 0
	kinds := slices.Clone(nodeFaultKinds)
	for i := 0; i < *nodeFaults && !t.Failed(); i++ {
		if i%len(kinds) == 0 {
			random.Shuffle(len(kinds), func(a, b int) { kinds[a], kinds[b] = kinds[b], kinds[a] })
		}
		fault := kinds[i%len(kinds)]
		// Each kind meets the leader and lasts until play goes on, before chance takes over.
		isFirst := i < len(kinds)
		leader := nodes[0].Leader()
		victim := random.IntN(len(nodes))
		if isFirst {
			victim = leader
		}
		if victim == leader {
			ofLeader++
		}
		time.Sleep(random.N(time.Second))
		fault.begin(nodes[victim])
		var outage time.Duration
		if isFirst || random.IntN(4) > 0 {
			outage = c.awaitPlay(fault.name)
		}
		time.Sleep(random.N(2 * time.Second))
		fault.end(nodes[victim])
		longest = max(longest, outage)
		repaired := time.Now()
		awaitHealth()
		c.awaitPlay("the repair")
		t.Logf("%d: %s node %d while node %d led; waited %v for play, and %v for all to be healthy",
			i+1, fault.name, victim, leader, outage.Round(time.Millisecond), time.Since(repaired).Round(time.Millisecond))
		if i%blackoutEvery == blackoutEvery-1 {
			for _, n := range nodes {
				n.Kill()
			}
			for _, n := range nodes {
				n.Start()
			}
			t.Logf("killed all nodes; waited %v for play", c.awaitPlay("a blackout").Round(time.Millisecond))
			awaitHealth()
		}
	}
	enough.Store(true)
	playing.Wait()
	if t.Failed() {
		return
	}

	t.Logf("%d faults, %d of the leader, cut off %d requests; %d moves were acknowledged; the longest outage was %v",
		*nodeFaults, ofLeader, c.cut.Load(), len(c.acknowledged), longest.Round(time.Millisecond))
	names.requireLinearizable()
	awaitHealth()
	for _, n := range nodes {
		n.Stop()
	}
	acknowledged := c.acknowledged
	for _, n := range nodes {
		apptest.VerifyBinary(t, n.Data)
		c.acknowledged = maps.Clone(acknowledged)
		c.checkAgainst(n.Data)
	}
}
