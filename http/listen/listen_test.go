package listen

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"time"

	"parlor/domain"
)

const patience = 20 * time.Second

func TestBudget(t *testing.T) {
	for _, c := range []struct {
		descriptors, wanted, outgoing int
		want                          Budget
		problem                       string
	}{
		{descriptors: 20_000, want: Budget{19_744, 18_720}},
		{descriptors: 20_000, outgoing: 512, want: Budget{19_232, 18_208}},
		{descriptors: 1024, want: Budget{768, 576}},
		{descriptors: 256, want: Budget{128, 96}},
		{descriptors: 1 << 20, want: Budget{101_024, 100_000}},
		{descriptors: 1 << 20, wanted: 500_000, want: Budget{500_000, 498_976}},
		{descriptors: 1024, wanted: 5000, problem: "raise it to 5256"},
		{descriptors: 64, problem: "limit of 64 open files"},
		{descriptors: 1024, wanted: -1, problem: "at least 8"},
	} {
		got, err := budgetWithin(c.descriptors, c.wanted, c.outgoing)
		if got != c.want || (err != nil) != (c.problem != "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%+v: got %+v, %v", c, got, err)
		}
	}
}

// guarded returns a server that has yet to be started.
func guarded(t *testing.T, connections int, handler http.HandlerFunc) (*httptest.Server, *Listener) {
	t.Parallel()
	server := httptest.NewUnstartedServer(handler)
	l := New(server.Listener, Budget{Connections: connections}, nil)
	l.Guard(server.Config, func() {})
	server.Listener = l
	t.Cleanup(server.Close)
	return server, l
}

type visitor struct {
	net.Conn
	t *testing.T
}

func dial(t *testing.T, l *Listener) visitor {
	c, err := net.Dial("tcp", l.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { c.Close() })
	_ = c.SetDeadline(time.Now().Add(patience))
	return visitor{c, t}
}

func (v visitor) get(path string) (status int, header http.Header, body []byte) {
	v.t.Helper()
	_, _ = io.WriteString(v, "GET "+path+" HTTP/1.1\r\nHost: x\r\n\r\n")
	res, err := http.ReadResponse(bufio.NewReader(v), nil)
	if err != nil {
		v.t.Fatal(err)
	}
	defer res.Body.Close()
	body, _ = io.ReadAll(res.Body)
	return res.StatusCode, res.Header, body
}

func (v visitor) served(path string) visitor {
	v.t.Helper()
	if status, _, body := v.get(path); status != http.StatusOK {
		v.t.Fatalf("status %d: %s", status, body)
	}
	return v
}

func (v visitor) wasClosed() {
	v.t.Helper()
	if _, err := v.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		v.t.Fatalf("the connection was not closed: %v", err)
	}
}

func eventually(t *testing.T, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting")
		}
	}
}

func (l *Listener) idling() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.idle.Len()
}

func TestTheLongestIdleIsShed(t *testing.T) {
	server, l := guarded(t, 2, func(http.ResponseWriter, *http.Request) {})
	server.Start()
	first := dial(t, l).served("/")
	eventually(t, func() bool { return l.idling() == 1 })
	second := dial(t, l).served("/")
	dial(t, l).served("/")
	first.wasClosed()
	second.served("/")
	if got := l.Counts(); got != (Counts{Open: 2, Shed: 1}) {
		t.Fatalf("%+v", got)
	}
}

func TestAFullServerRefusesAndRecovers(t *testing.T) {
	streams := make(chan net.Conn, 2)
	server, l := guarded(t, 2, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/stream" {
			c, _ := Hijack(w, r)
			_, _ = io.WriteString(c, "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n")
			streams <- c
		}
	})
	server.Start()
	dial(t, l).served("/stream")
	dial(t, l).served("/stream")
	for range 2 * maxOverflow {
		status, header, body := dial(t, l).get("/")
		var reply struct{ Error domain.Refusal }
		if err := json.Unmarshal(body, &reply); err != nil || status != 503 || header.Get("Retry-After") == "" || reply.Error.Code != domain.Unavailable {
			t.Fatalf("status %d, %v: %s", status, header, body)
		}
	}
	stream := <-streams
	if _, direct := stream.(syscall.Conn); !direct {
		t.Error("a hijacked connection must give the hub its socket")
	}
	stream.Close()
	stream.Close()
	dial(t, l).served("/")
	if got := l.Counts(); got != (Counts{Open: 2, Refused: 2 * maxOverflow}) {
		t.Fatalf("%+v", got)
	}
}

func TestSilentConnectionsCannotKeepOthersOut(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits in real time")
	}
	server, l := guarded(t, 1, func(http.ResponseWriter, *http.Request) {})
	server.Start()
	var silent []visitor
	for range 1 + maxOverflow {
		silent = append(silent, dial(t, l))
	}
	dial(t, l).served("/")
	for _, v := range silent {
		v.wasClosed()
	}
}

func eachProtocol(t *testing.T, test func(*testing.T, func(*httptest.Server))) {
	t.Run("plain", func(t *testing.T) { test(t, (*httptest.Server).Start) })
	t.Run("TLS", func(t *testing.T) { test(t, (*httptest.Server).StartTLS) })
	t.Run("HTTP2", func(t *testing.T) {
		test(t, func(s *httptest.Server) {
			s.EnableHTTP2 = true
			s.StartTLS()
		})
	})
}

func open(t *testing.T, server *httptest.Server) io.Reader {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, server.URL, nil)
	res, err := server.Client().Do(req) //nolint:bodyclose // Cancelling closes it.
	if err != nil {
		t.Fatal(err)
	}
	return res.Body
}

func TestAClientThatStopsReadingIsDropped(t *testing.T) {
	eachProtocol(t, func(t *testing.T, start func(*httptest.Server)) {
		failed := make(chan error, 1)
		server, l := guarded(t, 8, func(w http.ResponseWriter, _ *http.Request) {
			_, err := w.Write(make([]byte, 64<<20))
			failed <- err
		})
		l.stallLimit = 500 * time.Millisecond
		start(server)
		open(t, server)
		select {
		case err := <-failed:
			if err == nil {
				t.Fatal("the write succeeded")
			}
		case <-time.After(patience / 2):
			t.Fatal("the handler is still waiting")
		}
	})
}

func TestAQuietResponseOutlivesTheLimit(t *testing.T) {
	const limit = 500 * time.Millisecond
	eachProtocol(t, func(t *testing.T, start func(*httptest.Server)) {
		server, l := guarded(t, 8, func(w http.ResponseWriter, _ *http.Request) {
			for _, word := range []string{"one ", "two "} {
				_, _ = io.WriteString(w, word)
				w.(http.Flusher).Flush()
				time.Sleep(limit + limit/5)
			}
		})
		l.stallLimit = limit
		start(server)
		if body, err := io.ReadAll(open(t, server)); err != nil || string(body) != "one two " {
			t.Fatalf("got %q, %v", body, err)
		}
	})
}
