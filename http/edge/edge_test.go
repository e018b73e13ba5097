package edge

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"testing"
)

func TestTopicsAndTheirPaths(t *testing.T) {
	const id = "01ARZ3NDEKTSV4RRFFQ69G5FAV"
	for dir, want := range map[string]struct{ topic, path string }{
		"/api/matches/" + id + "/": {id, "/api/matches/" + id + "/"},
		"/api/democracy/":          {"democracy", "/api/democracy/"},
		"/api/matches/democracy/":  {"democracy", "/api/democracy/"},
		"/api/" + id + "/":         {},
		"/api/ducks/":              {},
		"/api/matches/ducks/":      {},
		"/api/accounts/":           {},
		"/api/matches/*/":          {},
		"/democracy/":              {},
		"/":                        {},
	} {
		if topic := topicAt(dir); topic != want.topic || topic != "" && pathOf(topic) != want.path {
			t.Errorf("%s has the topic %q, at %s", dir, topic, pathOf(topic))
		}
	}
}

// okTransport answers every request without a network.
type okTransport struct{}

func (okTransport) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(`{"ok":true}`))}, nil
}

// BenchmarkProxy compares the proxy's own work with and without its pool of buffers.
func BenchmarkProxy(b *testing.B) {
	for name, pool := range map[string]httputil.BufferPool{"pooled": &bufferPool{}, "unpooled": nil} {
		b.Run(name, func(b *testing.B) {
			proxy := &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: okTransport{}, BufferPool: pool}
			request := httptest.NewRequest(http.MethodPost, "/", nil)
			for b.Loop() {
				proxy.ServeHTTP(httptest.NewRecorder(), request)
			}
		})
	}
}
