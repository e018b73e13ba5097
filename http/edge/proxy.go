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
			Rewrite:    e.rewrite,
			Transport:  transport,
			BufferPool: &bufferPool{},
			ErrorLog:   slog.NewLogLogger(e.cfg.Log.Handler(), slog.LevelDebug),
			ErrorHandler: func(w http.ResponseWriter, r *http.Request, err error) {
				if r.Context().Err() == nil && !errors.Is(err, errCutShort) {
					e.origin.warnUnreachable(err)
				}
				refuse(w, r, err)
			},
		}
	}
	requests := through(e.origin.requests)
	uploads := through(e.origin.uploads)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(r.Context())
		if isUpload(r) {
			r.Body = upload{r.Body}
			uploads.ServeHTTP(w, r)
			return
		}
		body := make([]byte, r.ContentLength)
		if _, err := io.ReadFull(r.Body, body); err != nil {
			refuse(w, r, errCutShort)
			return
		}
		r.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		requests.ServeHTTP(w, r)
	})
}

// rewrite tells the origin who asked and how. It names the client alone, and not
// the proxies in between, so the origin need trust nobody but its edges.
func (e *Edge) rewrite(p *httputil.ProxyRequest) {
	in := p.In
	out := p.Out
	proxies := e.cfg.TrustedProxies
	out.URL.Scheme = e.cfg.Origin.Scheme
	out.URL.Host = e.cfg.Origin.Host
	out.URL.RawQuery = in.URL.RawQuery
	if out.Body != nil && in.GetBody != nil {
		out.Body, _ = in.GetBody() // The handler has read the original into memory.
	}
	out.Header.Del("Expect")
	out.Header.Add(edgeHeader, e.origin.edgeID)
	out.Header.Set("X-Forwarded-For", proxies.Client(in).String())
	if host := proxies.Forwarded(in, "X-Forwarded-Host"); host != "" {
		out.Header.Set("X-Forwarded-Host", host)
	}
	out.Header.Set("X-Forwarded-Proto", proxies.Scheme(in))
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
