package crash_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"parlor/cmd/internal/child"
	"parlor/cmd/parlor/internal/apptest"
)

// wiredNode is a node whose links to the others run through the test.
type wiredNode struct {
	*apptest.Process
	cutOff *atomic.Bool
}

// newWiredNodes prepares three nodes. Each knows the others by the addresses of wires.
func newWiredNodes(t *testing.T, args ...string) []wiredNode {
	const size = 3
	nodes := make([]wiredNode, size)
	ports := make([]int, size)
	for i := range nodes {
		nodes[i].cutOff = new(atomic.Bool)
		ports[i] = freePortPair(t)
		// NATS tells a node of others by their port and the address that their connections come from. That
		// would lead around the wires, so nodes listen on 127.0.0.2, and such a call ends here.
		accept(t, ports[i], func(net.Conn) {})
	}
	addrAt := func(port int) string { return fmt.Sprint("127.0.0.2:", port) }
	for from := range nodes {
		peers := make([]string, size)
		for to := range nodes {
			if to == from {
				peers[to] = addrAt(ports[to])
				continue
			}
			port := freePortPair(t)
			peers[to] = fmt.Sprint("127.0.0.1:", port)
			isCut := func() bool { return nodes[from].cutOff.Load() || nodes[to].cutOff.Load() }
			for next := range 2 {
				accept(t, port+next, func(c net.Conn) { carry(t.Context(), c, addrAt(ports[to]+next), isCut) })
			}
		}
		nodes[from].Process = apptest.PrepareNode(t, peers[from], peers, args...)
	}
	return nodes
}

func freePortPair(t *testing.T) int {
	port, err := child.FreePortPair()
	if err != nil {
		t.Fatal(err)
	}
	return port
}

func accept(t *testing.T, port int, handle func(net.Conn)) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for {
			c, err := listener.Accept()
			if err != nil {
				return
			}
			go func() {
				defer c.Close()
				handle(c)
			}()
		}
	}()
}

// carry holds everything back while a wire is cut, and delivers it late, as TCP does.
func carry(ctx context.Context, from net.Conn, addr string, isCut func() bool) {
	awaitRepair := func() {
		for isCut() && ctx.Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
	}
	awaitRepair()
	to, err := net.Dial("tcp", addr)
	if err != nil {
		return
	}
	defer to.Close()
	done := make(chan struct{}, 2)
	pump := func(dst io.Writer, src io.Reader) {
		_, _ = io.Copy(heldWriter{to: dst, wait: awaitRepair}, src) // Either end may close.
		awaitRepair()
		done <- struct{}{}
	}
	go pump(to, from)
	go pump(from, to)
	<-done
}

type heldWriter struct {
	to   io.Writer
	wait func()
}

func (w heldWriter) Write(p []byte) (int, error) {
	w.wait()
	return w.to.Write(p)
}
