package edge

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httputil"
	"sync"

	"parlor/domain"
	"parlor/http/batch"
	"parlor/http/internal/web"
)

// smallBody is the largest body that is read whole before the origin is asked. Every
// move fits, so a phone on a bad line ties up no connection to the origin.
const smallBody = 16 << 10

func isUpload(r *http.Request) bool { return r.ContentLength < 0 || r.ContentLength > smallBody }

var errCutShort = domain.Refuse(domain.Invalid, "api.bodyCutShort")

// upload is a client's body. It marks its read errors, so that they are not blamed on
// the origin.
type upload struct{ io.ReadCloser }

func (u upload) Read(p []byte) (int, error) {
	n, err := u.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = errCutShort
	}
	return n, err
}

func (e *Edge) newProxy() http.Handler {
	through := func(transport http.RoundTripper) http.Handler {
		return &httputil.ReverseProxy{
			Rewrite:        e.rewrite,
			Transport:      transport,
			BufferPool:     &bufferPool{},
			ErrorLog:       slog.NewLogLogger(e.cfg.Log.Handler(), slog.LevelDebug),
			ErrorHandler:   e.proxyFailed,
			ModifyResponse: e.batched.learn,
		}
	}
	requests := through(e.origin.requests)
	uploads := through(e.origin.uploads)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isUpload(r) {
			r = r.WithContext(r.Context())
			r.Body = upload{r.Body}
			uploads.ServeHTTP(w, r)
			return
		}
		body := make([]byte, r.ContentLength)
		if _, err := io.ReadFull(r.Body, body); err != nil {
			refuse(w, r, errCutShort)
			return
		}
		if e.batched.has(r) && e.sendInBatch(w, r, body) {
			return
		}
		r = r.WithContext(r.Context())
		r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		requests.ServeHTTP(w, r)
	})
}

func (e *Edge) proxyFailed(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() == nil && !errors.Is(err, errCutShort) {
		e.origin.warnUnreachable(err)
	}
	refuse(w, r, err)
}

func (e *Edge) rewrite(p *httputil.ProxyRequest) {
	in := p.In
	out := p.Out
	out.URL.Scheme = e.cfg.Origin.Scheme
	out.URL.Host = e.cfg.Origin.Host
	out.URL.RawQuery = in.URL.RawQuery
	if out.Body != nil && in.GetBody != nil {
		out.Body, _ = in.GetBody() // The handler has read the original into memory.
	}
	out.Header.Del("Expect")
	out.Header.Add(web.EdgeHeader, e.origin.edgeID)
	for _, field := range e.appendForwarded(nil, in) {
		out.Header.Set(field.Name, field.Value)
	}
}

// appendForwarded adds the fields that tell the origin who asked and how. They name the client
// alone, and not the proxies in between, so the origin need trust nobody but its edges.
func (e *Edge) appendForwarded(fields []batch.Field, r *http.Request) []batch.Field {
	proxies := e.cfg.TrustedProxies
	fields = append(fields,
		batch.Field{Name: "X-Forwarded-For", Value: proxies.Client(r).String()},
		batch.Field{Name: "X-Forwarded-Proto", Value: proxies.Scheme(r)},
	)
	if host := proxies.Forwarded(r, "X-Forwarded-Host"); host != "" {
		fields = append(fields, batch.Field{Name: "X-Forwarded-Host", Value: host})
	}
	return fields
}

// bufferPool spares each proxied response an allocation of 32 KiB: see BenchmarkProxy.
type bufferPool struct{ pool sync.Pool }

type buffer = [8 << 10]byte

func (b *bufferPool) Get() []byte {
	if kept, ok := b.pool.Get().(*buffer); ok {
		return kept[:]
	}
	return new(buffer)[:]
}

func (b *bufferPool) Put(used []byte) { b.pool.Put((*buffer)(used)) }
