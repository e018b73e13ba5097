package batch

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// flushEvery is the longest that a reply waits for the slower ones of its batch.
const flushEvery = 20 * time.Millisecond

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

// Serve has a handler answer each request in a batch's body, all at once, and sends the replies as they become
// ready. The requests seem to come from the batch's own peer. The handler must not panic, nor keep its
// arguments. After an error nothing was done, and nothing was sent.
func Serve(w http.ResponseWriter, outer *http.Request, body []byte, handler http.Handler) error {
	requests, err := split(body)
	if err != nil {
		return err
	}
	template := &http.Request{
		Method:     http.MethodPost,
		Proto:      outer.Proto,
		ProtoMajor: outer.ProtoMajor,
		ProtoMinor: outer.ProtoMinor,
		RemoteAddr: outer.RemoteAddr,
		TLS:        outer.TLS,
	}
	b := &serving{
		template: template.WithContext(outer.Context()),
		handler:  handler,
		left:     len(requests),
		done:     make(chan struct{}),
	}
	for index, request := range requests {
		go b.serve(index, request)
	}
	b.sendReplies(w)
	return nil
}

func split(body []byte) ([]string, error) {
	var requests []string
	r := reader{rest: string(body)}
	for r.rest != "" && len(requests) <= MaxRequests {
		requests = append(requests, r.block())
	}
	if r.failed || len(requests) == 0 || len(requests) > MaxRequests {
		return nil, ErrMalformed
	}
	return requests, nil
}

// serving is one batch at the origin.
type serving struct {
	template *http.Request
	handler  http.Handler
	// done is closed once every request has its reply.
	done chan struct{}

	mu     sync.Mutex
	left   int
	unsent []byte
}

// exchange is the memory of one request and its reply. Reusing it keeps the collector
// from walking a large match again and again: see the million benchmark of parlor-bench.
type exchange struct {
	request  http.Request
	header   http.Header
	body     strings.Reader
	recorder Recorder
}

var exchanges = sync.Pool{New: func() any {
	return &exchange{header: http.Header{}, recorder: Recorder{header: http.Header{}}}
}}

func (b *serving) serve(index int, encoded string) {
	x := exchanges.Get().(*exchange)
	defer exchanges.Put(x)
	if x.reset(b.template, encoded) {
		b.handler.ServeHTTP(&x.recorder, &x.request)
	} else {
		x.recorder.status = StatusSendAlone
	}
	b.addReply(index, &x.recorder)
}

// reset makes the exchange that of a new request, and reports whether that could be read.
func (x *exchange) reset(template *http.Request, encoded string) bool {
	clear(x.header)
	clear(x.recorder.header)
	x.recorder.status = http.StatusOK
	x.recorder.body = x.recorder.body[:0]

	// Without the copy, an id that the engine keeps would keep the whole batch in memory.
	r := reader{rest: strings.Clone(encoded)}
	x.request = *template
	x.request.RequestURI = r.block()
	x.request.Host = r.block()
	x.body.Reset(r.block())
	x.request.Body = io.NopCloser(&x.body)
	x.request.ContentLength = x.body.Size()
	r.readHeader(x.header)
	x.request.Header = x.header
	target, err := url.ParseRequestURI(x.request.RequestURI)
	x.request.URL = target
	return err == nil && !r.failed
}

func (b *serving) addReply(index int, reply *Recorder) {
	b.mu.Lock()
	defer b.mu.Unlock()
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
			_, _ = w.Write(b.takeUnsent())
			return
		case <-ticker.C:
			if unsent := b.takeUnsent(); len(unsent) > 0 {
				_, _ = w.Write(unsent)
				_ = http.NewResponseController(w).Flush()
			}
		}
	}
}
