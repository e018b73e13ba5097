package cluster

// Status is one node as this one sees it.
type Status struct {
	Addr    string
	Version string
	Up      bool
	Leader  bool
	// Lag is how many commits its log was behind the furthest, when it was last heard.
	Lag     int64
	Streams int
	// Problem says why the node is refused, or which of its flags differ.
	Problem string
}

// Nodes describes every node, in the order of the peers.
func (n *Node) Nodes() []Status {
	leader, _ := n.Leader()
	nodes := make([]Status, len(n.cfg.Peers))
	commits := make([]int64, len(nodes))
	var furthest int64
	for place, addr := range n.cfg.Peers {
		p := n.peers.at(place)
		if place == n.place {
			own := greeting{Version: n.cfg.Version, Commit: n.mark.Load().Number, Streams: n.roles.Streams()}
			p = peer{up: true, last: own}
		}
		nodes[place] = Status{Addr: addr, Version: p.last.Version, Up: p.up, Leader: place == leader}
		if p.up {
			nodes[place].Streams = p.last.Streams
		}
		if p.objection != nil {
			nodes[place].Problem = p.objection.Error()
		} else if flags := n.differingFlags(p.last); flags != "" {
			nodes[place].Problem = "Its flags differ: " + flags
		}
		commits[place] = p.last.Commit
		furthest = max(furthest, p.last.Commit)
	}
	for place := range nodes {
		nodes[place].Lag = furthest - commits[place]
	}
	return nodes
}

// Healthy reports whether this node can have a move stored, and holds a current copy of the log.
func (n *Node) Healthy() bool {
	return n.Leading() || n.current.Load() && n.peers.leader.Load() != nobody
}

// CutOff reports whether this node hears too few others to make a quorum.
func (n *Node) CutOff() bool { return 1+len(n.peers.agreeing()) < n.quorum() }
