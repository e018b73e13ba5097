package batch

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

const maxUnanswered = 2 * MaxRequests

// newOrigin serves batches with a handler, and counts them.
func newOrigin(t *testing.T, handler http.HandlerFunc) (Client, *atomic.Int64) {
	t.Helper()
	batches := &atomic.Int64{}
	postpone := func(w http.ResponseWriter, _ *http.Request) { w.(*Recorder).Postpone().Serve(handler) }
	busy := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }
	origin := &Server{Handler: http.HandlerFunc(postpone), Busy: http.HandlerFunc(busy), MaxUnanswered: maxUnanswered}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		batches.Add(1)
		if origin.Serve(w, r) != nil {
			w.WriteHeader(http.StatusBadRequest)
		}
	}))
	t.Cleanup(server.Close)
	return Client{Origin: server.URL, Transport: server.Client().Transport}, batches
}

func TestEachRequestOfACrowdGetsItsOwnReply(t *testing.T) {
	t.Parallel()
	const crowd = maxUnanswered
	var arrived sync.WaitGroup
	arrived.Add(crowd)
	client, batches := newOrigin(t, func(w http.ResponseWriter, r *http.Request) {
		arrived.Done()
		arrived.Wait() // No batch may wait for the replies to another.
		body, _ := io.ReadAll(r.Body)
		w.Header()["Set-Cookie"] = r.Header["Cookie"]
		w.WriteHeader(http.StatusConflict)
		_, _ = fmt.Fprint(w, r.Host, r.URL.Path, r.URL.Query().Get("n"), len(body))
	})
	queue := NewQueue(client)
	var sending sync.WaitGroup
	for i := range crowd {
		sending.Go(func() {
			n := strconv.Itoa(i)
			reply, err := queue.Do(t.Context(), &Request{
				Target: "/a%20b?n=" + n,
				Host:   "pond",
				Header: []Field{{"Cookie", "a=" + n}, {"Cookie", "b=2"}},
				Body:   make([]byte, i),
			})
			header := http.Header{"Set-Cookie": {"replaced"}}
			reply.CopyHeader(header)
			got := fmt.Sprint(err, reply.Status, header["Set-Cookie"], reply.Body)
			if want := fmt.Sprintf("<nil> 409 [a=%d b=2]pond/a b%[1]d%[1]d", i); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
	sending.Wait()
	if batches.Load() > crowd/2 {
		t.Errorf("%d requests took %d exchanges", crowd, batches.Load())
	}
}

func TestASlowOrUnreadableRequestHoldsUpNoOtherOfItsBatch(t *testing.T) {
	t.Parallel()
	release := make(chan struct{})
	client, _ := newOrigin(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			<-release
		}
	})
	var body []byte
	for _, target := range []string{"/slow", "%zz", "/quick"} {
		body = (&Request{Target: target}).Append(body)
	}
	statuses := map[int]int{}
	err := client.Send(t.Context(), body, 3, func(index int, reply Reply) {
		statuses[index] = reply.Status
		if len(statuses) == 2 {
			close(release)
		}
	})
	if got := fmt.Sprint(statuses, err); got != "map[0:200 1:421 2:200] <nil>" {
		t.Error(got)
	}
}

func TestRequestsPastTheLimitAreRefusedUntilOthersAreAnswered(t *testing.T) {
	t.Parallel()
	var arrived, sending sync.WaitGroup
	arrived.Add(maxUnanswered)
	release := make(chan struct{})
	client, _ := newOrigin(t, func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/slow" {
			arrived.Done()
			<-release
		}
	})
	queue := NewQueue(client)
	send := func(target string, want int) {
		if reply, err := queue.Do(t.Context(), &Request{Target: target}); err != nil || reply.Status != want {
			t.Errorf("%s got %d and %v, want %d", target, reply.Status, err, want)
		}
	}
	for range maxUnanswered {
		sending.Go(func() { send("/slow", http.StatusOK) })
	}
	arrived.Wait()
	send("/quick", http.StatusServiceUnavailable)
	close(release)
	sending.Wait()
	send("/quick", http.StatusOK)
}

func TestNothingOfAMalformedBatchIsDone(t *testing.T) {
	t.Parallel()
	client, _ := newOrigin(t, func(http.ResponseWriter, *http.Request) { t.Error("a request was served") })
	one := string((&Request{Target: "/"}).Append(nil))
	for _, body := range []string{"", one + one[:1], one + one[:3], one + "\xff\xff\xff\xff\xff\xff", strings.Repeat(one, MaxRequests+1)} {
		if err := client.Send(t.Context(), []byte(body), 1, nil); !errors.Is(err, ErrRefused) {
			t.Errorf("%.20q gave %v", body, err)
		}
	}
}

func TestRepliesThatAreCutOffOrWrongAreAnError(t *testing.T) {
	t.Parallel()
	reply := func(index, status int) string { return string(appendReply(nil, index, Encode(status, nil, nil))) }
	for _, second := range []string{"", reply(1, 200)[:2], reply(0, 200), reply(2, 200), reply(1, 7)} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", mediaType)
			_, _ = io.WriteString(w, reply(0, 200)+second)
		}))
		delivered := 0
		client := Client{Origin: server.URL, Transport: server.Client().Transport}
		err := client.Send(t.Context(), nil, 2, func(int, Reply) { delivered++ })
		server.Close()
		// ErrRefused would have the edge send again what may have been done.
		if delivered != 1 || err == nil || errors.Is(err, ErrRefused) {
			t.Errorf("%q gave %d replies and %v", second, delivered, err)
		}
	}
}
