package batch

import (
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

const (
	// flushEvery is the longest that a reply waits for the slower ones of its batch.
	flushEvery = 20 * time.Millisecond
	// workerLife is how long a worker stays without a request.
	workerLife = time.Second
)

// Recorder is the http.ResponseWriter of a request that came in a batch.
type Recorder struct {
	header http.Header
	status int
	body   []byte
}

// Header implements http.ResponseWriter.
func (r *Recorder) Header() http.Header { return r.header }

// WriteHeader implements http.ResponseWriter.
func (r *Recorder) WriteHeader(status int) { r.status = status }

// Write implements http.ResponseWriter.
func (r *Recorder) Write(p []byte) (int, error) {
	r.body = append(r.body, p...)
	return len(p), nil
}

// Server answers batches. It has nothing to close.
type Server struct {
	handler http.Handler
	// idle hands a request to a worker that has none.
	idle chan task
}

// NewServer returns a server whose handler answers each request. It must not panic, nor keep its arguments.
func NewServer(handler http.Handler) *Server { return &Server{handler: handler, idle: make(chan task)} }

// task is one request of a batch.
type task struct {
	batch   *serving
	index   int
	encoded string
}

// Serve runs all the requests of a batch at once, and sends the replies as they become ready. The
// requests seem to come from the batch's own peer. After an error nothing was done, and nothing was sent.
func (s *Server) Serve(w http.ResponseWriter, r *http.Request) error {
	requests, err := readRequests(http.MaxBytesReader(w, r.Body, MaxBytes))
	if err != nil {
		return err
	}
	b := newServing(r, len(requests))
	for index, request := range requests {
		t := task{batch: b, index: index, encoded: request}
		select {
		case s.idle <- t:
		default:
			go s.work(t)
		}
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

// work serves one request after another. A new goroutine for each would grow its stack
// each time, and leave more garbage: see the benchmark batches of parlor-bench.
func (s *Server) work(first task) {
	w := worker{handler: s.handler, header: http.Header{}, recorder: Recorder{header: http.Header{}}}
	w.serve(first)
	ticker := time.NewTicker(workerLife)
	defer ticker.Stop()
	served := true
	for {
		select {
		case t := <-s.idle:
			w.serve(t)
			served = true
		case <-ticker.C:
			if !served {
				return
			}
			served = false
		}
	}
}

// worker has the memory of one request and its reply.
type worker struct {
	handler  http.Handler
	request  http.Request
	header   http.Header
	body     requestBody
	recorder Recorder
}

type requestBody struct{ strings.Reader }

func (*requestBody) Close() error { return nil }

func (w *worker) serve(t task) {
	clear(w.recorder.header)
	w.recorder.status = http.StatusOK
	w.recorder.body = w.recorder.body[:0]
	if w.decode(t) {
		w.handler.ServeHTTP(&w.recorder, &w.request)
	} else {
		w.recorder.status = StatusSendAlone
	}
	t.batch.addReply(t.index, &w.recorder)
}

// decode fills in the request, and reports whether it could be read.
func (w *worker) decode(t task) bool {
	r := reader{rest: t.encoded}
	w.request = *t.batch.template
	w.request.RequestURI = r.block()
	w.request.Host = r.block()
	w.body.Reset(r.block())
	w.request.Body = &w.body
	w.request.ContentLength = w.body.Size()
	clear(w.header)
	r.readHeader(w.header)
	w.request.Header = w.header
	target, err := url.ParseRequestURI(w.request.RequestURI)
	w.request.URL = target
	return err == nil && !r.failed
}

// serving is one batch at the origin.
type serving struct {
	// template has what its requests share.
	template *http.Request
	// done is closed once every request has its reply.
	done chan struct{}

	mu     sync.Mutex
	left   int
	unsent []byte
}

func newServing(outer *http.Request, requests int) *serving {
	template := &http.Request{
		Method:     http.MethodPost,
		Proto:      outer.Proto,
		ProtoMajor: outer.ProtoMajor,
		ProtoMinor: outer.ProtoMinor,
		RemoteAddr: outer.RemoteAddr,
		TLS:        outer.TLS,
	}
	return &serving{template: template.WithContext(outer.Context()), left: requests, done: make(chan struct{})}
}

func (b *serving) addReply(index int, reply *Recorder) {
	const usualBytes = 56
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

func (b *serving) takeUnsent() []byte {
	b.mu.Lock()
	defer b.mu.Unlock()
	unsent := b.unsent
	b.unsent = nil
	return unsent
}

// sendReplies returns once every request is answered, even if the edge has gone, so that a server that stops waits for them.
func (b *serving) sendReplies(w http.ResponseWriter) {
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
