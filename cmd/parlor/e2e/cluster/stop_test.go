//go:build unix

package cluster_test

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
)

func TestSIGTERMFinishesTheRequestInFlight(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	origin := apptest.NewProcess(t, "--nats", b.addr)
	edge := newEdgeProcess(t, origin.URL, b.addr)
	m := origin.NewMatch(obj{"name": "Friday"})
	for _, p := range []*apptest.Process{edge, origin} {
		watching := p.Stream(m.API("/stream"))
		conn, err := net.Dial("tcp", p.Addr)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		// The server asks for the body once its handler is running.
		body, replies := `{"name":"At `+p.Addr[len(p.Addr)-5:]+`"}`, bufio.NewReader(conn)
		_, _ = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n",
			strings.TrimPrefix(m.JoinAll, origin.URL), p.Addr, len(body))
		expect := func(status int) {
			t.Helper()
			if res, err := http.ReadResponse(replies, nil); err != nil || res.Body.Close() != nil || res.StatusCode != status {
				t.Fatalf("want status %d: %v, %v", status, res, err)
			}
		}
		expect(http.StatusContinue)
		p.Signal(syscall.SIGTERM)
		if _, err := io.Copy(io.Discard, watching.Lines); err != nil {
			t.Fatalf("the stream did not end cleanly: %v", err)
		}
		_, _ = io.WriteString(conn, body)
		expect(http.StatusOK)
		if status := p.Wait(); status != 0 {
			t.Fatalf("exit status %d", status)
		}
	}
	if _, err := os.Stat(filepath.Join(origin.Data, "log.db-wal")); err == nil {
		t.Error("the write-ahead log was not folded in")
	}
	origin.Start()
	origin.Get(m.API(""), "").OK(`"players":2`)
}
