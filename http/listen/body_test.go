package listen

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"
)

const stalledPost = " HTTP/1.1\r\nHost: x\r\nContent-Length: 10\r\n\r\nhalf."

func (l *Listener) receivingNow() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.receiving.Len()
}

func readBody(_ http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/unread" {
		_, _ = io.Copy(io.Discard, r.Body)
	}
}

func TestAStalledBodyIsShed(t *testing.T) {
	for _, path := range []string{"/read", "/unread"} {
		t.Run(path, func(t *testing.T) {
			handled := make(chan struct{}, 2)
			server, l := guarded(t, 1, func(w http.ResponseWriter, r *http.Request) {
				handled <- struct{}{}
				readBody(w, r)
			})
			l.bodyGrace = 0
			server.Start()
			stalled := dial(t, l)
			_, _ = io.WriteString(stalled, "POST "+path+stalledPost)
			<-handled
			eventually(t, func() bool {
				status, _, _ := dial(t, l).get("/")
				return status == http.StatusOK
			})
			stalled.wasClosed()
		})
	}
}

func TestABodyIsKeptWithinItsGraceAndOnceItIsWhole(t *testing.T) {
	answer := make(chan struct{})
	defer close(answer)
	server, l := guarded(t, 1, func(w http.ResponseWriter, r *http.Request) {
		readBody(w, r)
		<-answer
	})
	l.bodyGrace = time.Hour
	server.Start()
	slow := dial(t, l)
	_, _ = io.WriteString(slow, "POST /"+stalledPost)
	eventually(t, func() bool { return l.receivingNow() == 1 })
	if status, _, _ := dial(t, l).get("/"); status != http.StatusServiceUnavailable {
		t.Errorf("a newcomer got %d", status)
	}
	_, _ = io.WriteString(slow, "rest.")
	eventually(t, func() bool { return l.receivingNow() == 0 })
}

func TestAStalledBodyIsNoticedInEveryProtocol(t *testing.T) {
	eachProtocol(t, func(t *testing.T, start func(*httptest.Server)) {
		server, l := guarded(t, 1, readBody)
		start(server)
		body, sender := io.Pipe()
		defer sender.Close()
		go func() {
			req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL, body)
			if res, err := server.Client().Do(req); err == nil {
				res.Body.Close()
			}
		}()
		_, _ = io.WriteString(sender, "half.")
		eventually(t, func() bool { return l.receivingNow() == 1 })
		sender.Close()
		eventually(t, func() bool { return l.receivingNow() == 0 })
	})
}

func TestOnePeersUnfinishedBodiesAreBoundedWhileConnectionsAreFree(t *testing.T) {
	for _, path := range []string{"/read", "/unread"} {
		t.Run(path, func(t *testing.T) {
			server, l := guarded(t, 100, readBody)
			l.maxPeerBytes = 2 * requestBytes
			server.Start()
			oldest := dial(t, l)
			_, _ = io.WriteString(oldest, "POST "+path+stalledPost)
			eventually(t, func() bool { return l.receivingNow() == 1 })
			for range 5 {
				_, _ = io.WriteString(dial(t, l), "POST "+path+stalledPost)
			}
			eventually(t, func() bool { return l.Counts().Shed == 4 })
			oldest.wasClosed()
		})
	}
}

func TestAWholeBodyLeavesNothingCharged(t *testing.T) {
	eachProtocol(t, func(t *testing.T, start func(*httptest.Server)) {
		server, l := guarded(t, 10, readBody)
		start(server)
		for _, path := range []string{"/read", "/unread"} {
			res, err := server.Client().Post(server.URL+path, "", strings.NewReader(strings.Repeat("x", 5*bodyStep)))
			if err != nil {
				t.Fatal(err)
			}
			res.Body.Close()
		}
		eventually(t, func() bool {
			l.mu.Lock()
			defer l.mu.Unlock()
			return len(l.peerBytes) == 0
		})
	})
}
