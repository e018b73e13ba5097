//go:build unix

package main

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
)

func TestSIGTERMFinishesTheRequestInHand(t *testing.T) {
	t.Parallel()
	b := newBroker(t)
	origin := newProcess(t, "--nats", b.addr)
	edge := newEdgeProcess(t, origin.url, b.addr)
	m := origin.newMatch(obj{"name": "Friday"})
	for _, p := range []*process{edge, origin} {
		watching := p.stream(m.api("/stream"))
		conn, err := net.Dial("tcp", p.addr)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		// The server asks for the body once its handler is running.
		body, replies := `{"name":"At `+p.addr[len(p.addr)-5:]+`"}`, bufio.NewReader(conn)
		_, _ = fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n",
			strings.TrimPrefix(m.JoinAll, origin.url), p.addr, len(body))
		expect := func(status int) {
			t.Helper()
			if res, err := http.ReadResponse(replies, nil); err != nil || res.Body.Close() != nil || res.StatusCode != status {
				t.Fatalf("want status %d: %v, %v", status, res, err)
			}
		}
		expect(http.StatusContinue)
		p.signal(syscall.SIGTERM)
		if _, err := io.Copy(io.Discard, watching.lines); err != nil {
			t.Fatalf("the stream did not end cleanly: %v", err)
		}
		_, _ = io.WriteString(conn, body)
		expect(http.StatusOK)
		if status := p.wait(); status != 0 {
			t.Fatalf("exit status %d", status)
		}
	}
	if _, err := os.Stat(filepath.Join(origin.data, "log.db-wal")); err == nil {
		t.Error("the write-ahead log was not folded in")
	}
	origin.start()
	origin.get(m.api(""), "").ok(`"players":2`)
}
