package edge

import (
	"errors"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	"parlor/http/batch"
	"parlor/http/internal/web"
)

// maxBatchedRoutes is far more than an origin has.
const maxBatchedRoutes = 256

// batchedRoutes are the paths that the origin has said may be batched, as in /api/matches/:id/choice.
type batchedRoutes struct {
	mu       sync.RWMutex
	patterns []string
}

// learn takes the origin's word out of a response, which goes on to a visitor.
func (b *batchedRoutes) learn(res *http.Response) error {
	pattern := res.Header.Get(batch.RouteHeader)
	if pattern == "" {
		return nil
	}
	res.Header.Del(batch.RouteHeader)
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.patterns) < maxBatchedRoutes && !slices.Contains(b.patterns, pattern) {
		b.patterns = append(b.patterns, pattern)
	}
	return nil
}

func (b *batchedRoutes) forget() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.patterns = nil
}

func (b *batchedRoutes) has(r *http.Request) bool {
	if r.Method != http.MethodPost {
		return false
	}
	b.mu.RLock()
	defer b.mu.RUnlock()
	return slices.ContainsFunc(b.patterns, func(pattern string) bool { return fits(r.URL.Path, pattern) })
}

func fits(path, pattern string) bool {
	for {
		got, pathRest, pathGoesOn := strings.Cut(path, "/")
		want, patternRest, patternGoesOn := strings.Cut(pattern, "/")
		isParameter := strings.HasPrefix(want, ":") && got != ""
		if got != want && !isParameter || pathGoesOn != patternGoesOn {
			return false
		}
		if !pathGoesOn {
			return true
		}
		path = pathRest
		pattern = patternRest
	}
}

// asksForBatch reports whether a visitor names the route of batches, in any spelling that a proxy might tidy.
func asksForBatch(r *http.Request) bool { return strings.EqualFold(path.Clean(r.URL.Path), batch.Path) }

// sendInBatch answers a request, or reports that nothing was done and that it must go alone.
func (e *Edge) sendInBatch(w http.ResponseWriter, r *http.Request, body []byte) (answered bool) {
	const usualFields = 24
	request := batch.Request{
		Target: r.URL.RequestURI(),
		Host:   r.Host,
		Header: e.appendForwarded(make([]batch.Field, 0, usualFields), r),
		Body:   body,
	}
	for name, values := range r.Header {
		if strings.HasPrefix(name, "X-Forwarded-") {
			continue
		}
		for _, value := range values {
			request.Header = append(request.Header, batch.Field{Name: name, Value: value})
		}
	}
	reply, err := e.origin.batches.Do(r.Context(), &request)
	switch {
	case errors.Is(err, batch.ErrRefused):
		e.batched.forget()
		return false
	case err != nil:
		e.proxyFailed(w, r, err)
	case reply.Status == batch.StatusSendAlone:
		return false
	default:
		web.SetSafetyHeaders(w.Header())
		reply.CopyHeader(w.Header())
		w.WriteHeader(reply.Status)
		_, _ = io.WriteString(w, reply.Body) // A client that has gone needs no answer.
	}
	return true
}
