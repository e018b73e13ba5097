package listen

import (
	"bufio"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

func (l *Listener) restingNow() (n int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for e := l.idle.Front(); e != nil; e = e.Next() {
		if e.Value.(*conn).resting {
			n++
		}
	}
	return n
}

// serveResting starts a server that answers with the path, and whether it came by TLS.
func serveResting(t *testing.T, secure bool, idle time.Duration) (*Listener, *http.Server, visitor) {
	t.Parallel()
	lender := httptest.NewTLSServer(nil)
	t.Cleanup(lender.Close)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, "%s %s %t", r.Method, r.URL.Path[:2], r.TLS != nil) //nolint:gosec // Only the test reads it.
	}))
	var config *tls.Config
	if secure {
		config = lender.TLS
	}
	l := New(server.Listener, Budget{Connections: 8}, config)
	server.Config.IdleTimeout = idle
	l.Guard(server.Config, func() {})
	go func() { _ = server.Config.Serve(l) }()
	t.Cleanup(func() { server.Config.Close() })
	v := dial(t, l)
	if secure {
		trusting := lender.Client().Transport.(*http.Transport).TLSClientConfig.Clone()
		trusting.ServerName = "127.0.0.1"
		v.Conn = tls.Client(v.Conn, trusting)
	}
	return l, server.Config, v
}

func TestAnIdleConnectionRestsAndLosesNothing(t *testing.T) {
	for _, secure := range []bool{false, true} {
		t.Run(fmt.Sprint("TLS ", secure), func(t *testing.T) {
			l, server, v := serveResting(t, secure, time.Minute)
			replies := bufio.NewReader(v)
			expect := func(sent, path string) {
				t.Helper()
				_, _ = io.WriteString(v, sent)
				res, err := http.ReadResponse(replies, nil)
				if err != nil {
					t.Fatal(err)
				}
				defer res.Body.Close()
				if body, _ := io.ReadAll(res.Body); string(body) != fmt.Sprint("GET ", path, " ", secure) {
					t.Fatalf("got %q for %s", body, path)
				}
			}
			const end = " HTTP/1.1\r\nHost: x\r\n\r\n"
			for range 2 {
				expect("GET /a"+end, "/a")
				eventually(t, func() bool { return l.restingNow() == 1 })
			}
			// Neither the first bytes of a request nor a slow header is taken for idleness.
			for _, split := range []int{2, 9} {
				next := "GET /c" + end
				expect("GET /b"+end+next[:split], "/b")
				time.Sleep(2 * restAfter)
				expect(next[split:], "/c")
			}
			eventually(t, func() bool { return l.restingNow() == 1 })
			if open := l.Counts().Open; open != 1 {
				t.Errorf("%d connections are counted", open)
			}
			server.Close()
			v.wasClosed()
			eventually(t, func() bool { return l.Counts().Open == 0 })
		})
	}
}

func TestARestEndsAtTheServersIdleTimeout(t *testing.T) {
	l, _, v := serveResting(t, false, 2*restAfter)
	v.served("/a").wasClosed()
	eventually(t, func() bool { return l.Counts().Open == 0 })
}
