package cluster

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"time"
)

var errNoLeader = errors.New("no node leads")

// Leader returns the place of the node that leads, as far as this one knows.
func (n *Node) Leader() (place int, known bool) {
	if n.Leading() {
		return n.place, true
	}
	place = int(n.peers.leader.Load())
	return place, place != nobody
}

// AwaitLeader reports whether some node leads. It waits out a hand-over, but not an election.
func (n *Node) AwaitLeader(ctx context.Context) bool {
	const limit = 2 * time.Second
	if _, known := n.Leader(); known {
		return true
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for {
		news := n.peers.news()
		if _, known := n.Leader(); known {
			return true
		}
		if n.CutOff() {
			return false
		}
		select {
		case <-news:
		case <-ctx.Done():
			return false
		}
	}
}

// DialLeader connects to the leader's site, whatever address it is given. The connection breaks
// when that node stops answering, so that no request waits for a frozen one.
func (n *Node) DialLeader(ctx context.Context, network, _ string) (net.Conn, error) {
	place, known := n.Leader()
	if !known {
		return nil, errNoLeader
	}
	contact := n.peers.contact(place)
	dialer := tls.Dialer{NetDialer: &net.Dialer{Timeout: dialLimit}, Config: n.identity.config(siteName)}
	conn, err := dialer.DialContext(ctx, network, linkAddr(n.cfg.Peers[place]))
	if err != nil {
		return nil, err
	}
	socket := conn.(*tls.Conn).NetConn()
	stop := context.AfterFunc(contact, func() { _ = socket.Close() }) // Its user sees the error.
	return &watchedConn{Conn: conn, stop: stop}, nil
}

type watchedConn struct {
	net.Conn
	stop func() bool
}

func (c *watchedConn) Close() error {
	c.stop()
	return c.Conn.Close()
}

// Leading reports whether this node leads, and no other can have begun to.
func (n *Node) Leading() bool {
	t := n.term.Load()
	return t != nil && t.holdsLease()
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
