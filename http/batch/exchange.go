package batch

import (
	"net/http"
	"net/url"
	"strings"
)

// Recorder is the http.ResponseWriter of a request that came in a batch.
type Recorder struct {
	header http.Header
	status int
	body   []byte

	request   Pending
	inTurn    bool
	postponed bool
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

// InTurn reports whether the rest of the batch waits for this handler.
func (r *Recorder) InTurn() bool { return r.inTurn }

// Postpone discards whatever the handler writes. The request is answered through the result.
func (r *Recorder) Postpone() Pending {
	r.postponed = true
	return r.request
}

// Pending is a request that has no reply yet. It needs exactly one call of either
// method, from any goroutine. Neither waits.
type Pending struct {
	batch   *incoming
	index   int
	encoded string
}

// Answer gives the request its reply.
func (p Pending) Answer(reply Encoded) { p.batch.addReply(p.index, reply) }

// Serve has a handler answer the request, in a goroutine of its own.
func (p Pending) Serve(handler http.Handler) { go newExchange().serve(p, handler) }

// exchange has the memory of a request and its reply, and can serve one after another.
type exchange struct {
	request  http.Request
	header   http.Header
	body     requestBody
	recorder Recorder
	target   string
	parsed   *url.URL
}

type requestBody struct{ strings.Reader }

func (*requestBody) Close() error { return nil }

func newExchange() *exchange {
	return &exchange{header: http.Header{}, recorder: Recorder{header: http.Header{}}}
}

func (e *exchange) serve(p Pending, handler http.Handler) {
	w := &e.recorder
	clear(w.header)
	w.status = http.StatusOK
	w.body = w.body[:0]
	w.request = p
	w.postponed = false
	if e.decode(p) {
		handler.ServeHTTP(w, &e.request)
	} else {
		w.status = StatusSendAlone
	}
	if !w.postponed {
		p.Answer(Encode(w.status, w.header, w.body))
	}
}

// decode fills in the request, and reports whether it could be read.
func (e *exchange) decode(p Pending) bool {
	r := fieldReader{rest: p.encoded}
	e.request = *p.batch.template
	e.request.RequestURI = r.block()
	e.request.Host = r.block()
	e.body.Reset(r.block())
	e.request.Body = &e.body
	e.request.ContentLength = e.body.Size()
	clear(e.header)
	r.readHeader(e.header)
	e.request.Header = e.header
	return !r.failed && e.parseTarget()
}

// parseTarget sets the request's URL. Most of a batch have the same one as the request before.
func (e *exchange) parseTarget() bool {
	if e.parsed == nil || e.target != e.request.RequestURI {
		e.target = e.request.RequestURI
		e.parsed, _ = url.ParseRequestURI(e.target) // It is nil after an error.
	}
	e.request.URL = e.parsed
	return e.parsed != nil
}
