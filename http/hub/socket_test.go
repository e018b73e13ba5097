//go:build unix

package hub_test

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"parlor/http/hub"
	"parlor/http/listen"
)

func servePlain(t *testing.T, budget listen.Budget) (*site, string) {
	t.Parallel()
	s := newSite(hub.Config{MaxStreams: budget.Streams})
	server := httptest.NewUnstartedServer(s)
	listener := listen.New(server.Listener, budget, nil)
	listener.Guard(server.Config, s.Reclaim)
	server.Listener = listener
	server.Start()
	t.Cleanup(server.Close)
	t.Cleanup(s.Close)
	return s, listener.Addr().String()
}

func request(t *testing.T, addr, protocol string) (net.Conn, *http.Response) {
	t.Helper()
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(time.Minute))
	_, _ = io.WriteString(conn, "GET /game "+protocol+"\r\nHost: parlor\r\n\r\n")
	res, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		t.Fatal(err)
	}
	return conn, res
}

//nolint:bodyclose // Closing the connection ends the body.
func TestAHallThatReopensItsStreamsIsNotRefused(t *testing.T) {
	const hall = 37
	for name, budget := range map[string]listen.Budget{
		"streams run out":     {Connections: 500, Streams: 40},
		"connections run out": {Connections: 40, Streams: 500},
	} {
		t.Run(name, func(t *testing.T) {
			_, addr := servePlain(t, budget)
			phones := make([]net.Conn, hall)
			for i := range 3 * hall {
				if old := phones[i%hall]; old != nil {
					old.Close()
				}
				var res *http.Response
				phones[i%hall], res = request(t, addr, "HTTP/1.1")
				if res.StatusCode != http.StatusOK {
					t.Fatalf("stream %d got status %d", i, res.StatusCode)
				}
			}
		})
	}
}

// bufferingReader reads a body as Python's requests does: a chunk as it
// comes, and anything else only once 512 bytes have arrived.
type bufferingReader struct{ *http.Response }

func (b bufferingReader) Read(p []byte) (int, error) {
	if len(b.TransferEncoding) > 0 {
		return b.Body.Read(p)
	}
	return io.ReadFull(b.Body, p[:min(len(p), 512)])
}

//nolint:bodyclose // Closing the connection ends the body.
func TestAStreamIsChunkedExceptForHTTP10(t *testing.T) {
	s, addr := servePlain(t, listen.Budget{Connections: 8, Streams: 8})
	_, current := request(t, addr, "HTTP/1.1")
	_, old := request(t, addr, "HTTP/1.0")
	if got := current.Header.Get("Content-Type"); got != "text/event-stream; charset=utf-8" || len(old.TransferEncoding) > 0 {
		t.Fatalf("the type is %q, and HTTP/1.0 is sent %v", got, old.TransferEncoding)
	}
	streams := []stream{{Reader: bufio.NewReader(bufferingReader{current})}, {Reader: bufio.NewReader(old.Body)}}
	for version := int64(1); version < 4; version = s.publish(0) {
		for _, st := range streams {
			st.reach(t, version)
		}
	}
	s.Drop("game")
	for _, st := range streams {
		if rest, err := io.ReadAll(st); err != nil || len(rest) > 0 && !strings.HasSuffix(string(rest), "\n\n") {
			t.Errorf("the stream ended with %q, %v", rest, err)
		}
	}
}
