package cluster

import (
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"time"

	"parlor/cmd/parlor/internal/app"
	"parlor/http/edge"
	"parlor/templates"
)

// A request from another node counts as coming from linkPeer, which is a trusted proxy.
// The address is reserved for discarding traffic, so no real connection has it.
var (
	linkPrefix = netip.MustParsePrefix("100::1/128")
	linkPeer   = netip.AddrPortFrom(linkPrefix.Addr(), 1).String()
)

// origin is the ordinary server, for one term.
type origin struct {
	*app.App
	inFlight atomic.Int64
}

// stop lets the requests in flight finish, but not for long, since nobody leads meanwhile.
func (o *origin) stop() error {
	const limit = 300 * time.Millisecond
	o.Engine.StopClock()
	began := time.Now()
	for o.inFlight.Load() > 0 && time.Since(began) < limit {
		time.Sleep(5 * time.Millisecond)
	}
	return o.Stop()
}

// ServeHTTP answers the public. Streams stay with the edge even on the leader, so that they outlast its term.
func (n *node) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimSuffix(r.URL.Path, "/")
	if strings.HasPrefix(path, templates.AssetURL("")) {
		n.edge.ServeHTTP(w, r)
		return
	}
	unhealthy := path == "/healthz" && !n.Healthy()
	if unhealthy || !n.AwaitLeader(r.Context()) {
		edge.RefuseUnreachable(w, r)
		return
	}
	if !strings.HasSuffix(path, "/stream") && n.serveAsLeader(w, r) {
		return
	}
	n.edge.ServeHTTP(w, r)
}

// serveAsLeader reports whether it has answered. One look at the lease is enough: whatever the
// request reads afterwards was current at that moment or later.
func (n *node) serveAsLeader(w http.ResponseWriter, r *http.Request) bool {
	o := n.origin.Load()
	if o == nil {
		return false
	}
	o.inFlight.Add(1)
	defer o.inFlight.Add(-1)
	// The second look is for a goroutine that has stood still until another term began.
	if !n.Leading() || n.origin.Load() != o {
		return false
	}
	o.Site.ServeHTTP(w, r)
	return true
}

// linkHandler answers the requests that other nodes forward.
type linkHandler struct{ node *node }

func (h linkHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.RemoteAddr = linkPeer
	if h.node.serveAsLeader(w, r) {
		return
	}
	// The sender has yet to hear of a new leader. This request is passed on, and its next will dial afresh.
	w.Header().Set("Connection", "close")
	h.node.ServeHTTP(w, r)
}
