package batch

import (
	"errors"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// flushEvery is the longest that a reply waits for the slower ones of its batch.
const flushEvery = 20 * time.Millisecond

// Server answers batches. No handler may panic, change a URL, or keep its arguments.
//
// A goroutine for each request would cost more than the rest of a move: see the benchmark batches
// of parlor-bench. So one goroutine serves a batch's requests in turn.
type Server struct {
	// Handler must not wait for anything. If it has to, it calls Recorder.Postpone.
	Handler http.Handler
	// Busy answers in its place while MaxUnanswered requests have no reply yet.
	Busy          http.Handler
	MaxUnanswered int64

	unanswered atomic.Int64
}

// Serve answers a batch, and sends the replies as they become ready. The requests seem to come
// from the batch's own peer. After an error nothing was done, and nothing was sent.
func (s *Server) Serve(w http.ResponseWriter, r *http.Request) error {
	requests, err := readRequests(http.MaxBytesReader(w, r.Body, MaxBytes))
	if err != nil {
		return err
	}
	b := newIncoming(s, r, len(requests))
	e := newExchange()
	e.recorder.inTurn = true
	for index, encoded := range requests {
		handler := s.Handler
		if s.unanswered.Add(1) > s.MaxUnanswered {
			handler = s.Busy
		}
		e.serve(Pending{batch: b, index: index, encoded: encoded}, handler)
	}
	b.sendReplies(w)
	return nil
}

func readRequests(body io.Reader) ([]string, error) {
	blocks := newBlockReader(body)
	var requests []string
	for len(requests) <= MaxRequests {
		request, err := blocks.next()
		if errors.Is(err, io.EOF) && len(requests) > 0 {
			return requests, nil
		}
		if err != nil {
			break
		}
		requests = append(requests, request)
	}
	return nil, ErrMalformed
}

// incoming is one batch at the origin.
type incoming struct {
	server *Server
	// template has what its requests share.
	template *http.Request
	// done is closed once every request has its reply.
	done chan struct{}

	mu     sync.Mutex
	left   int
	unsent []byte
}

func newIncoming(server *Server, outer *http.Request, requests int) *incoming {
	template := &http.Request{
		Method:     http.MethodPost,
		Proto:      outer.Proto,
		ProtoMajor: outer.ProtoMajor,
		ProtoMinor: outer.ProtoMinor,
		RemoteAddr: outer.RemoteAddr,
		TLS:        outer.TLS,
	}
	return &incoming{
		server:   server,
		template: template.WithContext(outer.Context()),
		left:     requests,
		done:     make(chan struct{}),
	}
}

func (b *incoming) addReply(index int, reply Encoded) {
	const usualBytes = 56 // of one reply, so that the buffer seldom grows
	b.server.unanswered.Add(-1)
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.unsent == nil {
		b.unsent = make([]byte, 0, b.left*usualBytes)
	}
	b.unsent = appendReply(b.unsent, index, reply)
	b.left--
	if b.left == 0 {
		close(b.done)
	}
}

func (b *incoming) takeUnsent() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	unsent := b.unsent
	b.unsent = nil
	return unsent
}

// sendReplies returns once every request is answered, even if the edge has gone, so that a server that stops waits for them.
func (b *incoming) sendReplies(w http.ResponseWriter) {
	w.Header().Set("Content-Type", mediaType)
	w.Header().Set("X-Accel-Buffering", "no") // Or nginx would hold every reply until the last.
	ticker := time.NewTicker(flushEvery)
	defer ticker.Stop()
	for {
		select {
		case <-b.done:
			_, _ = w.Write(b.takeUnsent()) //nolint:gosec // It goes to an edge, and is no page.
			return
		case <-ticker.C:
			if unsent := b.takeUnsent(); len(unsent) > 0 {
				_, _ = w.Write(unsent) //nolint:gosec // As above.
				_ = http.NewResponseController(w).Flush()
			}
		}
	}
}
