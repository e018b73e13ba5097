package hub_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"parlor/domain"
	"parlor/http/hub"
	"parlor/http/listen"
	"parlor/projections/live"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// site is a hub with one topic, whose every frame is a new beat.
type site struct {
	*hub.Hub
	version  atomic.Int64
	watching atomic.Int64
	client   *http.Client
	url      string
}

func frameOf(version int64, padding int) live.Frame {
	data := fmt.Appendf(nil, `{"version":%d,"padding":%q}`, version, strings.Repeat("x", padding))
	return live.Frame{Mark: domain.Mark{Topic: "game", Version: version, Beat: strconv.FormatInt(version, 10)}, Data: data}
}

func newSite(cfg hub.Config) *site {
	s := &site{}
	s.version.Store(1)
	cfg.Source = func(_ context.Context, topic string) (live.Frame, error) {
		if topic != "game" {
			return live.Frame{}, errors.New("no such topic")
		}
		return frameOf(s.version.Load(), 0), nil
	}
	cfg.Watch = func(string) func() {
		s.watching.Add(1)
		return func() { s.watching.Add(-1) }
	}
	s.Hub = hub.New(cfg)
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := s.Stream(w, r, r.URL.Path[1:]); err != nil {
		http.Error(w, err.Error(), http.StatusTeapot)
	}
}

func (s *site) publish(padding int) int64 {
	version := s.version.Add(1)
	s.Publish(frameOf(version, padding))
	return version
}

// onEveryPath runs a test over hijacked sockets with and without TLS, and over the
// portable path with each version of HTTP.
func onEveryPath(t *testing.T, cfg hub.Config, test func(*testing.T, *site)) {
	for _, path := range []string{"plain", "tls", "http2", "portable"} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			s := newSite(cfg)
			// This server lends its certificate and its client. It has no Listener of ours, so it hijacks nothing.
			portable := httptest.NewUnstartedServer(s)
			portable.EnableHTTP2 = path == "http2"
			portable.StartTLS()
			defer portable.Close()
			config := portable.TLS
			scheme := "https://"
			if path == "plain" {
				config = nil
				scheme = "http://"
			}
			server := httptest.NewUnstartedServer(s)
			listener := listen.New(server.Listener, listen.Budget{Connections: 1000}, config)
			listener.Guard(server.Config, s.Reclaim)
			go func() { _ = server.Config.Serve(listener) }()
			defer server.Config.Close()
			defer s.Close()
			s.client = portable.Client()
			s.url = scheme + listener.Addr().String()
			if path == "portable" {
				s.url = portable.URL
			}
			test(t, s)
		})
	}
}

type stream struct {
	*bufio.Reader
	io.Closer
	status int
}

func (s *site) open(t *testing.T, path string) stream {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	t.Cleanup(cancel)
	req, _ := http.NewRequestWithContext(ctx, http.MethodGet, s.url+path, nil)
	req.Header.Set("Last-Event-ID", "not a number")
	res, err := s.client.Do(req) //nolint:bodyclose // The stream holds it.
	if err != nil {
		t.Error(err)
		return stream{Reader: bufio.NewReader(strings.NewReader("")), Closer: io.NopCloser(nil)}
	}
	return stream{bufio.NewReader(res.Body), res.Body, res.StatusCode}
}

// reach reads whole events up to a version, and checks that none goes back.
func (s stream) reach(t *testing.T, target int64) bool {
	t.Helper()
	for last := int64(0); last < target; {
		var event [3]string
		for i := range event {
			event[i], _ = s.ReadString('\n')
		}
		id, _ := strconv.ParseInt(strings.TrimSpace(strings.TrimPrefix(event[0], "id: ")), 10, 64)
		if id < max(1, last) || !strings.HasPrefix(event[1], fmt.Sprintf(`data: {"version":%d,`, id)) || !strings.HasSuffix(event[1], "}\n") || event[2] != "\n" {
			t.Errorf("after version %d came %.60q", last, event)
			return false
		}
		last = id
	}
	return true
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting for", what)
		}
	}
}

func TestClientsArrivingAmidFramesMissNothingAndAreForgotten(t *testing.T) {
	onEveryPath(t, hub.Config{}, func(t *testing.T, s *site) {
		const clients, last = 140, 60
		var all sync.WaitGroup
		for i := range clients {
			all.Go(func() {
				st := s.open(t, "/game?stream=other")
				defer st.Close()
				st.reach(t, last)
			})
			if i%2 == 0 && s.version.Load() < last {
				s.publish(0)
				time.Sleep(time.Millisecond)
			}
		}
		all.Wait()
		eventually(t, "the topic to be dropped", func() bool { return s.Streams() == 0 && !s.Wants("game") && s.watching.Load() == 0 })
	})
}

func TestAClientThatStopsReadingDelaysNobodyAndCatchesUp(t *testing.T) {
	onEveryPath(t, hub.Config{}, func(t *testing.T, s *site) {
		stalled := s.open(t, "/game")
		healthy := s.open(t, "/game")
		defer stalled.Close()
		defer healthy.Close()
		// Far more than sockets, HTTP/2's window and the library's queues can hold.
		for range 200 {
			if !healthy.reach(t, s.publish(64<<10)) {
				return
			}
		}
		newcomer := s.open(t, "/game")
		defer newcomer.Close()
		newcomer.reach(t, s.version.Load())
		stalled.reach(t, s.version.Load())
	})
}

func TestRefusalsLeaveNothingBehind(t *testing.T) {
	onEveryPath(t, hub.Config{MaxStreams: 1}, func(t *testing.T, s *site) {
		for _, c := range []struct {
			path   string
			status int
		}{{"/other", http.StatusTeapot}, {"/game", http.StatusOK}, {"/game", http.StatusTeapot}} {
			st := s.open(t, c.path)
			defer st.Close()
			if st.status != c.status {
				t.Errorf("%s: status %d, want %d", c.path, st.status, c.status)
			}
		}
		if s.Streams() != 1 || s.Wants("other") {
			t.Errorf("%d streams, and other is wanted: %t", s.Streams(), s.Wants("other"))
		}
	})
}

// pipes is a listener without a network, which lets a test's clock run ahead.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (p pipes) Close() error {
	close(p)
	return nil
}
func (pipes) Addr() net.Addr { return &net.UnixAddr{} }

func TestAStreamLivesForHoursAndAStalledOneIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newSite(hub.Config{})
		listener := make(pipes)
		server := &http.Server{Handler: s, ReadTimeout: time.Minute, WriteTimeout: time.Minute, IdleTimeout: time.Minute}
		go func() { _ = server.Serve(listener) }()
		defer server.Close()
		defer s.Close()
		dial := func() net.Conn {
			near, far := net.Pipe()
			listener <- far
			_, _ = io.WriteString(near, "GET /game HTTP/1.1\r\nHost: parlor\r\n\r\n")
			return near
		}
		stalled := dial()
		healthy := dial()
		defer stalled.Close()
		defer healthy.Close()
		res, err := http.ReadResponse(bufio.NewReader(healthy), nil) //nolint:bodyclose // Closing the pipe ends it.
		if err != nil {
			t.Fatal(err)
		}
		st := stream{Reader: bufio.NewReader(res.Body)}
		began := time.Now()
		for range 1 + 3*time.Hour/hub.DefaultHeartbeat {
			if !st.reach(t, 1) {
				return
			}
		}
		if lived := time.Since(began); lived != 3*time.Hour || s.Streams() != 1 {
			t.Errorf("after %v there are %d streams", lived, s.Streams())
		}
	})
}
