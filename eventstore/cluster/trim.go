package cluster

import "time"

// maxTrimEvery is the longest between two trims of the stream.
const maxTrimEvery = 10 * time.Second

// trimPoint is a sequence of the stream before which there are only commits up to a number.
type trimPoint struct {
	sequence uint64
	number   int64
	at       time.Time
}

// keepTrimming drops what every log has synced, and what a quorum has once the others have had their time.
func (t *term) keepTrimming() {
	n := t.node
	var points []trimPoint
	for t.ctx.Err() == nil {
		// The message at a point stays, so that the stream always says how far the history goes.
		points = append(points, t.lastPoint())
		sleep(t.ctx, min(maxTrimEvery, n.cfg.TrimAfter))
		others := n.peers.agreeing()
		due := 0
		for due < len(points) && n.mayTrim(points[due], others) {
			due++
		}
		if due == 0 {
			continue
		}
		if err := t.stream.trim(t.ctx, points[due-1].sequence); err != nil {
			n.log.Debug("cannot trim the stream", "error", err)
		} else {
			n.log.Debug("trimmed the stream", "throughCommit", points[due-1].number)
		}
		points = points[due:]
	}
}

func (t *term) lastPoint() trimPoint {
	t.mu.Lock()
	defer t.mu.Unlock()
	return trimPoint{sequence: t.published, number: t.mark.Number, at: time.Now()}
}

// mayTrim is given the other nodes that answer.
func (n *Node) mayTrim(p trimPoint, others []greeting) bool {
	synced := 0
	if n.mark.Load().Number >= p.number {
		synced++
	}
	for _, g := range others {
		if g.History != "" && g.Commit >= p.number {
			synced++
		}
	}
	switch {
	case synced == len(n.cfg.Peers):
		return true
	case synced < n.quorum():
		return false
	case synced <= len(others):
		// A node that is here may be copying a log, and will need all that was committed meanwhile.
		return time.Since(p.at) >= cloneLimit+n.cfg.TrimAfter
	}
	return time.Since(p.at) >= n.cfg.TrimAfter
}
