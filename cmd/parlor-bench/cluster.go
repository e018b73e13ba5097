package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"parlor/cmd/internal/child"
	"parlor/cmd/internal/load"
	"parlor/http/config"
)

const (
	clusterSize = 3
	// clusterToken is both the secret and the operator's token of a cluster on loopback.
	clusterToken = "a cluster that is only measured" //nolint:gosec // It guards nothing.
	// clusterPatience bounds every wait for a cluster.
	clusterPatience = time.Minute
)

// nodes is a cluster of three.
type nodes struct {
	bench   *bench
	peers   []string
	servers []*server
}

func (b *bench) startNodes(ctx context.Context) (*nodes, error) {
	n := &nodes{bench: b}
	for range clusterSize {
		port, err := child.FreePortPair()
		if err != nil {
			return nil, err
		}
		s, err := b.launch(func(string, string) (*child.Process, error) { return nil, nil }) //nolint:nilnil // It starts below.
		if err != nil {
			return nil, err
		}
		n.peers = append(n.peers, fmt.Sprint("127.0.0.1:", port))
		n.servers = append(n.servers, s)
	}
	// No node is healthy before all of them run.
	group, ctx := errgroup.WithContext(ctx)
	for place := range n.servers {
		group.Go(func() error { return n.start(ctx, place) })
	}
	if err := group.Wait(); err != nil {
		n.stop()
		return nil, err
	}
	return n, nil
}

func (n *nodes) start(ctx context.Context, place int) (err error) {
	ctx, cancel := context.WithTimeout(ctx, clusterPatience)
	defer cancel()
	s := n.servers[place]
	s.Process, err = child.Parlor(ctx, fmt.Sprint("node ", place+1), "", n.bench.parlor,
		"serve", "--data", s.dir, "--admin-token", clusterToken,
		"--cluster-addr", n.peers[place], "--cluster-peers", strings.Join(n.peers, ","), "--cluster-secret", clusterToken)
	return err
}

func (n *nodes) stop() {
	for _, s := range n.servers {
		s.stop()
	}
}

func (n *nodes) visitor(place int) *visitor {
	return newVisitor(n.servers[place%clusterSize].Site, net.IPv4(127, 0, 0, 1))
}

func (n *nodes) leader(ctx context.Context) (int, error) {
	reply, err := n.visitor(0).send(ctx, http.MethodGet, "/api/status", clusterToken, nil)
	if err != nil {
		return 0, err
	}
	var status config.Installation
	if err := json.Unmarshal(reply, &status); err != nil {
		return 0, err
	}
	place := slices.IndexFunc(status.Cluster, func(node config.Node) bool { return node.Leader })
	if place < 0 {
		return 0, errors.New("no node leads")
	}
	return place, nil
}

func (b *bench) cluster(ctx context.Context) ([]line, error) {
	var one, spread, atLeader samples
	choose := func(into *samples, servers ...*server) error {
		var sites []*url.URL
		for _, s := range servers {
			sites = append(sites, s.Site)
		}
		requests := &choiceLoad{tokens: make([][playersEach]string, b.connections)}
		return withCallersOver(ctx, sites, b.connections, func(callers []caller) error {
			return requests.parlor(ctx, sites[0], callers, into)
		})
	}
	alone := func() error {
		s, err := b.startParlor(ctx)
		if err != nil {
			return err
		}
		defer s.stop()
		return choose(&one, s)
	}
	together := func() error {
		n, err := b.startNodes(ctx)
		if err != nil {
			return err
		}
		defer n.stop()
		if err := choose(&spread, n.servers...); err != nil {
			return err
		}
		leader, err := n.leader(ctx)
		if err != nil {
			return err
		}
		return choose(&atLeader, n.servers[leader])
	}
	if err := b.alternate(alone, together); err != nil {
		return nil, err
	}
	measure := fmt.Sprintf("Durable choices a second over three nodes, %d connections", b.connections)
	return []line{
		compare(measure, spread, "one server", one).atLeast(0.4),
		compare("  all sent to the leader", atLeader, "one server", one).atLeast(0.4),
	}, nil
}

// loss is one way to lose a node, and how long play may then stand still.
type loss struct {
	name string
	// offset is the node's place, counted from the leader's.
	offset int
	cause  func(*child.Process)
	limit  time.Duration
	ms     samples
}

func (b *bench) failover(ctx context.Context) ([]line, error) {
	n, err := b.startNodes(ctx)
	if err != nil {
		return nil, err
	}
	defer n.stop()
	losses := []*loss{
		{name: "killing the leader", cause: (*child.Process).Kill, limit: 15 * time.Second},
		{name: "killing a follower", offset: 1, cause: (*child.Process).Kill, limit: 15 * time.Second},
		{name: "stopping the leader", cause: (*child.Process).Stop, limit: 2 * time.Second},
		{name: "stopping a follower", offset: 1, cause: (*child.Process).Stop, limit: 2 * time.Second},
	}
	var measurements []func() error
	for _, l := range losses {
		measurements = append(measurements, func() error { return n.suffer(ctx, l) })
	}
	if err := b.alternate(measurements...); err != nil {
		return nil, err
	}
	var lines []line
	for _, l := range losses {
		met := slices.Max(l.ms) <= milliseconds(l.limit)
		lines = append(lines, report("Longest wait of a move after "+l.name+", ms", l.ms...).must(fmt.Sprint("each within ", l.limit), met))
	}
	return lines, nil
}

// suffer has players move at both other nodes while one is lost, and then brings that one back.
func (n *nodes) suffer(ctx context.Context, l *loss) error {
	ctx, cancel := context.WithTimeout(ctx, 2*clusterPatience)
	defer cancel()
	leader, err := n.leader(ctx)
	if err != nil {
		return err
	}
	victim := (leader + l.offset) % clusterSize
	var players [clusterSize - 1]*patientPlayer
	for i := range players {
		players[i], err = newPatientPlayer(ctx, n.visitor(victim+1+i))
		if err != nil {
			return err
		}
	}
	lost := make(chan struct{})
	var group errgroup.Group
	for _, p := range players {
		group.Go(func() error { return p.playPast(ctx, lost) })
	}
	l.cause(n.servers[victim].Process)
	close(lost)
	if err := group.Wait(); err != nil {
		return err
	}
	l.ms.add(milliseconds(max(players[0].longest, players[1].longest)))
	return n.start(ctx, victim)
}

// patientPlayer repeats each move until it is stored.
type patientPlayer struct {
	*visitor
	match   load.Match
	longest time.Duration
}

func newPatientPlayer(ctx context.Context, v *visitor) (*patientPlayer, error) {
	m, err := v.create(ctx, `{"name":"Keynote","roundSeconds":120}`)
	if err != nil {
		return nil, err
	}
	return &patientPlayer{visitor: v, match: m}, nil
}

// playPast plays until a move that was begun after the loss is stored. Its moves are joins, of which each is a new event.
func (p *patientPlayer) playPast(ctx context.Context, lost <-chan struct{}) error {
	const pause = 20 * time.Millisecond
	isLast := false
	for !isLast {
		select {
		case <-lost:
			isLast = true
		default:
		}
		began := time.Now()
		for {
			_, err := p.send(ctx, http.MethodPost, p.match.JoinAll, "", []byte(`{"name":"Player"}`))
			if err == nil {
				break
			}
			if ctx.Err() != nil {
				return err
			}
			time.Sleep(pause)
		}
		p.longest = max(p.longest, time.Since(began))
		time.Sleep(pause)
	}
	return nil
}
